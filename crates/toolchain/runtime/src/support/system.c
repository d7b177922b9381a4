/* What programs ask of an operating system. There is none, so they see an empty environment, and whatever needs a
 * file or a shell fails as C allows. */

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "primitives.h"
#include "stdio/streams.h"

/* Most of these give the same answer whatever they are asked. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"

static int fail_with(int number) {
  errno = number;
  return -1;
}

static FILE *no_such_file(void) {
  errno = ENOENT;
  return NULL;
}

FILE *fopen(const char *restrict name, const char *restrict mode) { return no_such_file(); }

FILE *freopen(const char *restrict name, const char *restrict mode, FILE *restrict stream) {
  if (name) return no_such_file();
  if ((*mode == 'r') != (descriptor_of(stream) == STDIN_FILENO)) __topdeck_abort("freopen cannot turn a stream round");
  return stream;
}

FILE *tmpfile(void) { return no_such_file(); }
char *tmpnam(char *name) { return NULL; }
int remove(const char *name) { return fail_with(ENOENT); }
int rename(const char *from, const char *to) { return fail_with(ENOENT); }

char *getenv(const char *name) { return NULL; }
int system(const char *command) { return command ? fail_with(ENOSYS) : 0; }

#pragma clang diagnostic pop

int isatty(int descriptor) {
  bool is_open = descriptor >= 0 && descriptor <= STDERR_FILENO;
  if (is_open && __topdeck_ask_stream_kind((unsigned)descriptor) == STREAM_TERMINAL) return 1;
  errno = is_open ? ENOTTY : EBADF;
  return 0;
}

/* Waits for one byte, and then takes all that are ready. With no host to say how many those are, it fills the block,
 * but a terminal still gives a line. */
ssize_t read(int descriptor, void *block, size_t size) {
  if (descriptor != STDIN_FILENO) return fail_with(EBADF);
  unsigned char *bytes = block;
  size_t length = 0;
  for (size_t ready = size != 0; ready;) {
    int c = read_input();
    if (c == EOF) break;
    bytes[length++] = (unsigned char)c;
    if (c == '\n' && __topdeck_ask_stream_kind(STDIN_FILENO) == STREAM_TERMINAL) break;
    if (--ready == 0 && length < size) ready = (size_t)__topdeck_ask_input_ready(size - length);
  }
  return (ssize_t)length;
}

ssize_t write(int descriptor, const void *block, size_t size) {
  if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) return fail_with(EBADF);
  const unsigned char *bytes = block;
  for (size_t i = 0; i < size; i++) write_stream(bytes[i], descriptor == STDOUT_FILENO ? stdout : stderr);
  __topdeck_tell_flush(0);
  return (ssize_t)size;
}
