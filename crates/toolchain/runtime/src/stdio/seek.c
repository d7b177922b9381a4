/* Positions in a stream. */

#include <unistd.h>

#include "files/descriptors.h"
#include "primitives.h"
#include "stdio/opened.h"

static int64_t tell_stream(FILE *stream) {
  struct opened_stream *opened = as_opened(stream);
  return opened ? tell_opened(opened) : tell_standard(number_of_stream(stream));
}

static int seek_stream(FILE *stream, int64_t offset, int origin) {
  struct opened_stream *opened = as_opened(stream);
  return (opened ? seek_opened(opened, offset, origin) : seek_standard(number_of_stream(stream), offset, origin)) < 0
             ? -1
             : 0;
}

long ftell(FILE *stream) { return as_long_position(tell_stream(stream)); }
off_t ftello(FILE *stream) { return as_long_position(tell_stream(stream)); }
off64_t ftello64(FILE *stream) { return tell_stream(stream); }

int fseek(FILE *stream, long offset, int origin) { return seek_stream(stream, offset, origin); }
int fseeko(FILE *stream, off_t offset, int origin) { return seek_stream(stream, offset, origin); }
int fseeko64(FILE *stream, off64_t offset, int origin) { return seek_stream(stream, offset, origin); }

int fgetpos(FILE *restrict stream, fpos_t *restrict position) {
  int64_t here = tell_stream(stream);
  if (here < 0) return -1;
  *position = here;
  return 0;
}

int fsetpos(FILE *stream, const fpos_t *position) { return seek_stream(stream, *position, SEEK_SET); }

/* It cannot report a failure, and a second pass over a pipe would quietly find nothing. On a terminal, programs call it
 * to clear the end of the input. */
void rewind(FILE *stream) {
  if (standard_stream_of(fileno(stream)) == STDIN_FILENO && __topdeck_ask_stream_kind(STDIN_FILENO) == STREAM_PIPE)
    __topdeck_abort("a pipe cannot be rewound: give the input as a file, with <");
  seek_stream(stream, 0, SEEK_SET);
  clearerr(stream);
}
