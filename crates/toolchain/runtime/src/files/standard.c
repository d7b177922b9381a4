/* The host's three streams as files. The host moves standard input if that is a file; a pipe or a terminal has no
 * position. */

#include <errno.h>
#include <unistd.h>

#include "files/descriptors.h"
#include "files/host.h"
#include "stdio/streams.h"
#include "terminal/input.h"

/* Waits for one byte, and then takes all that are ready. With no host to say how many those are, it fills the block,
 * but a terminal still gives a line. */
static ssize_t read_standard(unsigned char *bytes, size_t size) {
  if (input_has_modes() && !unread_count()) return read_with_modes(bytes, size);
  size_t length = 0;
  for (size_t ready = size != 0; ready;) {
    int c = read_host_input();
    if (c == EOF) break;
    bytes[length++] = (unsigned char)c;
    if (c == '\n' && __topdeck_ask_stream_kind(STDIN_FILENO) == STREAM_TERMINAL) break;
    if (--ready == 0 && length < size) ready = (size_t)__topdeck_ask_input_ready(size - length);
  }
  return (ssize_t)length;
}

static void write_standard(unsigned stream, unsigned char byte) {
  if (stream == STDERR_FILENO) __topdeck_output_error(byte);
  else __topdeck_output(byte);
}

static bool has_position(unsigned stream) {
  unsigned long long kind = __topdeck_ask_stream_kind(stream);
  if (kind == STREAM_TERMINAL || kind == STREAM_PIPE) return false;
  if (stream != STDIN_FILENO) __topdeck_abort("the output cannot tell or change its position");
  if (kind != STREAM_FILE) __topdeck_abort("the input can tell or change its position only as a file, on the CPU");
  return true;
}

static int64_t input_length(void) { return (int64_t)__topdeck_ask_input_length(0); }
static int64_t input_position(void) { return (int64_t)__topdeck_ask_input_position(0) - unread_count(); }

static int64_t tell_standard(unsigned stream) { return has_position(stream) ? input_position() : conclude(ESPIPE); }

static int64_t seek_standard(unsigned stream, int64_t offset, int origin) {
  if (origin != SEEK_SET && origin != SEEK_CUR && origin != SEEK_END) return conclude(EINVAL);
  if (!has_position(stream)) return conclude(ESPIPE);
  int64_t base = origin == SEEK_SET ? 0 : origin == SEEK_CUR ? input_position() : input_length(), position;
  if (__builtin_add_overflow(base, offset, &position) || position < 0) return conclude(EINVAL);
  __topdeck_tell_seek_input((uint64_t)position);
  restart_input();
  return position;
}
