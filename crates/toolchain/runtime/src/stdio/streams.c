/* Streams, a byte at a time.
 *
 * A standard stream is known by its address, and its state lies in separate variables. A program that never calls
 * ungetc, feof or freopen never writes, or never reads, their variable; the optimiser then leaves getchar as one
 * instruction. Any other stream is in opened.c, and so is a standard one once it has moved. */

#include "stdio/streams.h"
#include "terminal/input.h"

#include <errno.h>
#include <unistd.h>

#include "files/descriptors.h"
#include "primitives.h"
#include "stdio/opened.h"

static FILE input_stream, output_stream, error_stream;
FILE *stdin = &input_stream, *stdout = &output_stream, *stderr = &error_stream;

static bool input_has_moved, output_has_moved, error_has_moved;
static struct opened_stream moved_input, moved_output, moved_error;

static bool input_has_ended;
/* The byte that scanf read too far, plus one, or 0. It comes before those of ungetc, which few programs need. */
static unsigned held_back;
static bool has_pushed_back;
static unsigned pushed_back_count;
static unsigned char pushed_back[MOST_PUSHED_BACK];

static void move_stream(int descriptor) {
  if (descriptor == STDIN_FILENO && !input_has_moved) {
    input_has_moved = true;
    start_stream(&moved_input, descriptor, O_RDONLY);
  } else if (descriptor == STDOUT_FILENO && !output_has_moved) {
    output_has_moved = true;
    start_stream(&moved_output, descriptor, O_WRONLY);
  } else if (descriptor == STDERR_FILENO && !error_has_moved) {
    error_has_moved = true;
    start_stream(&moved_error, descriptor, O_WRONLY);
    moved_error.buffering = _IONBF;
  }
}

static void check_stream(FILE *stream) {
  if (!stream) __topdeck_abort("a null pointer was given as a FILE");
}

static unsigned number_of_stream(FILE *stream) {
  check_stream(stream);
  return stream == &input_stream ? 0 : stream == &output_stream ? 1 : 2;
}

static bool is_other_stream(FILE *stream) {
  return has_opened_streams && stream != &input_stream && stream != &output_stream && stream != &error_stream;
}

static struct opened_stream *as_opened(FILE *stream) {
  if (input_has_moved && stream == &input_stream) return &moved_input;
  if (output_has_moved && stream == &output_stream) return &moved_output;
  if (error_has_moved && stream == &error_stream) return &moved_error;
  return is_other_stream(stream) ? (struct opened_stream *)stream : NULL;
}

static FILE *head_of(FILE *stream) {
  check_stream(stream);
  struct opened_stream *opened = as_opened(stream);
  return opened ? &opened->head : stream;
}

static int fail_stream(FILE *stream, int number) {
  head_of(stream)->has_failed = true;
  errno = number;
  return EOF;
}

static int read_host_input(void) {
  if (held_back) {
    int c = (int)held_back - 1;
    held_back = 0;
    return c;
  }
  if (has_pushed_back) {
    if (--pushed_back_count == 0) has_pushed_back = false;
    return pushed_back[pushed_back_count];
  }
  int wait = input_has_modes() ? await_input_byte() : 1;
  if (wait <= 0) return wait < 0 ? fail_stream(&input_stream, errno) : EOF;
  int c = __topdeck_input_a();
  if (c == EOF) input_has_ended = true;
  return c;
}

static int read_stream(FILE *stream) {
  if (stream == &input_stream) return input_has_moved ? read_opened(&moved_input.head) : read_host_input();
  return has_opened_streams ? read_opened(stream) : fail_stream(stream, EBADF);
}

static int write_stream(int c, FILE *stream) {
  if (stream == &output_stream) {
    if (output_has_moved) return write_opened(c, &moved_output.head);
    __topdeck_output((unsigned)c);
  } else if (stream == &error_stream) {
    if (error_has_moved) return write_opened(c, &moved_error.head);
    __topdeck_output_error((unsigned)c);
  } else {
    return has_opened_streams ? write_opened(c, stream) : fail_stream(stream, EBADF);
  }
  return (unsigned char)c;
}

/* A program may also assign to stdin or stdout, as glibc allows. */
static int read_input(void) {
  return input_has_moved || stdin != &input_stream ? read_stream(stdin) : read_host_input();
}

static int write_output(int c) {
  if (output_has_moved || stdout != &output_stream) return write_stream(c, stdout);
  __topdeck_output((unsigned)c);
  return (unsigned char)c;
}

/* The back end calls this for each byte of constant text, where stdout may move. */
void __topdeck_print_literal(int c) { write_output(c); }

int getchar(void) { return read_input(); }
int getchar_unlocked(void) { return read_input(); }
int getc(FILE *stream) { return read_stream(stream); }
int getc_unlocked(FILE *stream) { return read_stream(stream); }
int fgetc(FILE *stream) { return read_stream(stream); }
int fgetc_unlocked(FILE *stream) { return read_stream(stream); }

int putchar(int c) { return write_output(c); }
int putchar_unlocked(int c) { return write_output(c); }
int putc(int c, FILE *stream) { return write_stream(c, stream); }
int putc_unlocked(int c, FILE *stream) { return write_stream(c, stream); }
int fputc(int c, FILE *stream) { return write_stream(c, stream); }
int fputc_unlocked(int c, FILE *stream) { return write_stream(c, stream); }

static int unread_host_input(int c) {
  if (c == EOF) return EOF;
  if (held_back) pushed_back[pushed_back_count++] = (unsigned char)(held_back - 1);
  held_back = 0;
  has_pushed_back = true;
  input_has_ended = false;
  return pushed_back[pushed_back_count++] = (unsigned char)c;
}

static int unread_stream(int c, FILE *stream) {
  struct opened_stream *opened = as_opened(stream);
  if (opened) return unread_opened(c, opened);
  return number_of_stream(stream) == STDIN_FILENO ? unread_host_input(c) : EOF;
}

static void unread_input(int c) {
  if (input_has_moved || stdin != &input_stream) {
    unread_stream(c, stdin);
  } else {
    held_back = (unsigned)c + 1;
    if (c != EOF) input_has_ended = false;
  }
}

static unsigned unread_count(void) { return (has_pushed_back ? pushed_back_count : 0) + (held_back != 0); }

static void restart_input(void) {
  has_pushed_back = input_has_ended = false;
  pushed_back_count = held_back = 0;
}

int ungetc(int c, FILE *stream) {
  if (unread_count() >= MOST_PUSHED_BACK) __topdeck_abort("ungetc has no room for another character");
  return unread_stream(c, stream);
}

int feof(FILE *stream) {
  struct opened_stream *opened = as_opened(stream);
  return opened ? opened->has_ended : number_of_stream(stream) == STDIN_FILENO && input_has_ended;
}

int ferror(FILE *stream) { return head_of(stream)->has_failed; }

void clearerr(FILE *stream) {
  struct opened_stream *opened = as_opened(stream);
  if (opened) opened->has_ended = false;
  else if (number_of_stream(stream) == STDIN_FILENO) input_has_ended = false;
  head_of(stream)->has_failed = false;
}

int fileno(FILE *stream) {
  struct opened_stream *opened = as_opened(stream);
  if (opened && opened->descriptor < 0) errno = EBADF;
  return opened ? opened->descriptor : (int)number_of_stream(stream);
}

/* The library has no buffers, but the host does. */
int fflush(FILE *stream) {
  struct opened_stream *opened = as_opened(stream);
  if (opened) return flush_opened(opened);
  if (stream != &input_stream) __topdeck_tell_flush(0);
  return stream ? 0 : flush_all_opened();
}

int fclose(FILE *stream) {
  struct opened_stream *opened = as_opened(stream);
  if (opened) return close_opened(opened, is_other_stream(stream));
  unsigned number = number_of_stream(stream);
  if (stream == &input_stream) restart_input();
  /* The host's stream stays open while another descriptor may name it. */
  struct open_file *file = has_descriptors ? file_in_table((int)number) : NULL;
  if (file && file->references > 2) return flush_file(file);
  __topdeck_tell_close(number);
  return 0;
}

/* As with glibc, the streams are written out and can still be used. */
int fcloseall(void) { return fflush(NULL); }

static int set_buffering(FILE *stream, int mode) {
  if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF) return EOF;
  struct opened_stream *opened = as_opened(stream);
  if (opened) return set_opened_buffering(opened, mode);
  if (number_of_stream(stream) == STDOUT_FILENO && mode != _IOFBF) __topdeck_tell_unbuffer(0);
  return 0;
}

void setbuf(FILE *restrict stream, char *restrict buffer) { set_buffering(stream, buffer ? _IOFBF : _IONBF); }
void setbuffer(FILE *restrict stream, char *restrict buffer, size_t) {
  set_buffering(stream, buffer ? _IOFBF : _IONBF);
}
void setlinebuf(FILE *stream) { set_buffering(stream, _IOLBF); }
int setvbuf(FILE *restrict stream, char *restrict, int mode, size_t) { return set_buffering(stream, mode); }

/* With one thread, no stream needs a lock. */
void flockfile(FILE *) {}
void funlockfile(FILE *) {}
int ftrylockfile(FILE *) { return 0; }
int fflush_unlocked(FILE *stream) { return fflush(stream); }
int feof_unlocked(FILE *stream) { return feof(stream); }
int ferror_unlocked(FILE *stream) { return ferror(stream); }
