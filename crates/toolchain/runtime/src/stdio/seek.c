/* Positions in a stream. The host moves standard input if that is a file; a pipe or a terminal has no position. */

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <unistd.h>

#include "primitives.h"
#include "stdio/streams.h"

static long long seek_fails(int number) {
  errno = number;
  return -1;
}

static bool has_position(int descriptor) {
  unsigned long long kind = __topdeck_ask_stream_kind((unsigned)descriptor);
  if (kind == STREAM_TERMINAL || kind == STREAM_PIPE) return false;
  if (descriptor != STDIN_FILENO) __topdeck_abort("the output cannot tell or change its position");
  if (kind != STREAM_FILE) __topdeck_abort("the input can tell or change its position only as a file, on the CPU");
  return true;
}

static long long input_length(void) { return (long long)__topdeck_ask_input_length(0); }
static long long input_position(void) { return (long long)__topdeck_ask_input_position(0) - unread_count(); }

static long long tell_position(int descriptor) {
  return has_position(descriptor) ? input_position() : seek_fails(ESPIPE);
}

/* Gives the new position. */
static long long seek_position(int descriptor, long long offset, int origin) {
  if (origin != SEEK_SET && origin != SEEK_CUR && origin != SEEK_END) return seek_fails(EINVAL);
  if (!has_position(descriptor)) return seek_fails(ESPIPE);
  long long base = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? input_position() : input_length(), position;
  if (__builtin_add_overflow(base, offset, &position) || position < 0) return seek_fails(EINVAL);
  __topdeck_tell_seek_input((unsigned long long)position);
  restart_input();
  return position;
}

static long as_long_position(long long position) {
  return (long)(position > LONG_MAX ? seek_fails(EOVERFLOW) : position);
}

long ftell(FILE *stream) { return as_long_position(tell_position(descriptor_of(stream))); }

int fseek(FILE *stream, long offset, int origin) {
  return seek_position(descriptor_of(stream), offset, origin) < 0 ? -1 : 0;
}

int fgetpos(FILE *restrict stream, fpos_t *restrict position) {
  long long here = tell_position(descriptor_of(stream));
  if (here < 0) return -1;
  *position = here;
  return 0;
}

int fsetpos(FILE *stream, const fpos_t *position) {
  return seek_position(descriptor_of(stream), *position, SEEK_SET) < 0 ? -1 : 0;
}

/* It cannot report a failure, and a second pass over a pipe would quietly find nothing. On a terminal, programs call it
 * to clear the end of the input. */
void rewind(FILE *stream) {
  if (stream == stdin && __topdeck_ask_stream_kind(STDIN_FILENO) == STREAM_PIPE)
    __topdeck_abort("a pipe cannot be rewound: give the input as a file, with <");
  seek_position(descriptor_of(stream), 0, SEEK_SET);
  clearerr(stream);
}

off_t lseek(int descriptor, off_t offset, int origin) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return (off_t)seek_fails(EBADF);
  return as_long_position(seek_position(descriptor, offset, origin));
}
