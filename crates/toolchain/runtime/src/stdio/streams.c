/* The three standard streams, a byte at a time.
 *
 * A stream is known by its address, and its state lies in separate variables. A program that never calls ungetc or
 * feof never writes, or never reads, their variable; the optimiser then leaves getchar as one instruction. */

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>

#include "primitives.h"
#include "stdio/streams.h"

struct _IO_FILE {
  bool has_failed;
};

static FILE input_stream, output_stream, error_stream;
FILE *const stdin = &input_stream, *const stdout = &output_stream, *const stderr = &error_stream;

static bool input_has_ended;
static bool has_pushed_back;
static unsigned pushed_back_count;
static unsigned char pushed_back[64];

static int descriptor_of(FILE *stream) {
  if (!stream) __topdeck_abort("a null pointer was given as a FILE");
  return stream == &input_stream ? 0 : stream == &output_stream ? 1 : 2;
}

static int wrong_direction(FILE *stream) {
  descriptor_of(stream);
  stream->has_failed = true;
  errno = EBADF;
  return EOF;
}

static int read_input(void) {
  if (has_pushed_back) {
    if (--pushed_back_count == 0) has_pushed_back = false;
    return pushed_back[pushed_back_count];
  }
  int c = __topdeck_input_a();
  if (c == EOF) input_has_ended = true;
  return c;
}

static int read_stream(FILE *stream) { return stream == &input_stream ? read_input() : wrong_direction(stream); }

static int write_stream(int c, FILE *stream) {
  if (stream == &output_stream) __topdeck_output((unsigned)c);
  else if (stream == &error_stream) __topdeck_output_error((unsigned)c);
  else return wrong_direction(stream);
  return (unsigned char)c;
}

int getchar(void) { return read_input(); }
int getchar_unlocked(void) { return read_input(); }
int getc(FILE *stream) { return read_stream(stream); }
int getc_unlocked(FILE *stream) { return read_stream(stream); }
int fgetc(FILE *stream) { return read_stream(stream); }

int putchar(int c) {
  __topdeck_output((unsigned)c);
  return (unsigned char)c;
}

int putchar_unlocked(int c) { return write_stream(c, &output_stream); }
int putc(int c, FILE *stream) { return write_stream(c, stream); }
int putc_unlocked(int c, FILE *stream) { return write_stream(c, stream); }
int fputc(int c, FILE *stream) { return write_stream(c, stream); }

static int unread_input(int c) {
  if (c == EOF) return EOF;
  has_pushed_back = true;
  input_has_ended = false;
  return pushed_back[pushed_back_count++] = (unsigned char)c;
}

static unsigned unread_count(void) { return has_pushed_back ? pushed_back_count : 0; }

static void restart_input(void) {
  has_pushed_back = input_has_ended = false;
  pushed_back_count = 0;
}

int ungetc(int c, FILE *stream) {
  if (pushed_back_count == sizeof pushed_back) __topdeck_abort("ungetc has no room for another character");
  return descriptor_of(stream) == 0 ? unread_input(c) : EOF;
}

int feof(FILE *stream) { return descriptor_of(stream) == 0 && input_has_ended; }
int fileno(FILE *stream) { return descriptor_of(stream); }

int ferror(FILE *stream) {
  descriptor_of(stream);
  return stream->has_failed;
}

void clearerr(FILE *stream) {
  if (descriptor_of(stream) == 0) input_has_ended = false;
  stream->has_failed = false;
}

/* The library has no buffers, but the host may have one. */
int fflush(FILE *stream) {
  if (stream != &input_stream) __topdeck_tell_flush(0);
  return 0;
}

int fclose(FILE *stream) {
  __topdeck_tell_close((unsigned)descriptor_of(stream));
  if (stream == &input_stream) restart_input();
  return 0;
}

static int set_buffering(FILE *stream, int mode) {
  if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF) return EOF;
  if (descriptor_of(stream) == 1 && mode != _IOFBF) __topdeck_tell_unbuffer(0);
  return 0;
}

void setbuf(FILE *restrict stream, char *restrict buffer) { set_buffering(stream, buffer ? _IOFBF : _IONBF); }

int setvbuf(FILE *restrict stream, char *restrict buffer, int mode, size_t size) {
  (void)buffer, (void)size;
  return set_buffering(stream, mode);
}
