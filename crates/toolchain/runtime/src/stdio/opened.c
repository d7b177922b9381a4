/* Reading and writing streams on descriptors. */

#include "stdio/opened.h"

#include <errno.h>
#include <stdlib.h>

#include "files/buffers.h"
#include "files/host.h"
#include "files/mapping.h"

static struct opened_stream *opened_streams;
static bool has_unread_opened;

static void set_directions(struct opened_stream *stream, int flags) {
  stream->can_read = (flags & O_ACCMODE) != O_WRONLY;
  stream->can_write = (flags & O_ACCMODE) != O_RDONLY;
}

static void start_stream(struct opened_stream *stream, int descriptor, int flags) {
  has_opened_streams = true;
  stream->descriptor = descriptor;
  set_directions(stream, flags);
  stream->next = opened_streams;
  opened_streams = stream;
}

static struct opened_stream *new_stream(int descriptor, int flags) {
  struct opened_stream *stream = calloc(1, sizeof *stream);
  if (!stream) return NULL;
  start_stream(stream, descriptor, flags);
  return stream;
}

static void forget_handles(void) {
  if (!has_opened_streams) return;
  for (struct opened_stream *stream = opened_streams; stream; stream = stream->next)
    stream->head.reader = stream->head.writer = 0;
}

/* Null if its descriptor has been closed. */
static struct open_file *file_of_stream(struct opened_stream *stream) {
  return has_buffer_files && stream->buffer_file ? stream->buffer_file : file_in_table(stream->descriptor);
}

static unsigned unread_in(struct opened_stream *stream) { return has_unread_opened ? stream->pushed_back_count : 0; }

/* `byte` is what read_byte gave in place of one. */
__attribute__((noinline)) static int end_reading(struct opened_stream *stream, unsigned byte) {
  stream->head.reader = 0;
  if (byte > NO_BYTE) return fail_stream(&stream->head, (int)(byte - NO_BYTE));
  stream->has_ended = true;
  return EOF;
}

__attribute__((noinline)) static int read_slowly(FILE *head) {
  struct opened_stream *stream = as_opened(head);
  if (stream && unread_in(stream)) return stream->pushed_back[--stream->pushed_back_count];
  struct open_file *file = stream && stream->can_read ? file_of_stream(stream) : NULL;
  if (!file || !file->can_read) return fail_stream(head, EBADF);
  if (stream->has_ended) return EOF;
  if (has_shared_mappings) {
    unsigned char byte;
    return read_opened_block(stream, &byte, 1) ? byte : EOF;
  }
  if (file->kind == HOST_FILE) stream->head.reader = file->handle;
  unsigned byte = read_byte(file);
  return byte < NO_BYTE ? (int)byte : end_reading(stream, byte);
}

static int read_opened(FILE *stream) {
  if (!stream || !stream->reader) return read_slowly(stream);
  uint64_t byte = __topdeck_ask_read_byte(stream->reader);
  return byte < NO_BYTE ? (int)byte : end_reading((struct opened_stream *)stream, (unsigned)byte);
}

static int unread_opened(int c, struct opened_stream *stream) {
  if (c == EOF) return EOF;
  if (!stream->pushed_back) stream->pushed_back = calloc(MOST_PUSHED_BACK, 1);
  if (!stream->pushed_back || stream->pushed_back_count == MOST_PUSHED_BACK)
    __topdeck_abort("ungetc has no room for another character");
  has_unread_opened = true;
  stream->head.reader = stream->head.writer = 0;
  stream->has_ended = false;
  return stream->pushed_back[stream->pushed_back_count++] = (unsigned char)c;
}

static size_t read_opened_block(struct opened_stream *stream, unsigned char *bytes, size_t size) {
  size_t length = 0;
  while (length < size && unread_in(stream)) bytes[length++] = stream->pushed_back[--stream->pushed_back_count];
  struct open_file *file = stream->can_read ? file_of_stream(stream) : NULL;
  while (length < size && !stream->has_ended) {
    ssize_t part = read_file(file, bytes + length, size - length, true);
    if (part < 0) return stream->head.has_failed = true, length;
    if (part == 0) end_reading(stream, NO_BYTE);
    length += (size_t)part;
  }
  return length;
}

/* The position that the program sees lies before what it has pushed back. */
static void drop_unread(struct opened_stream *stream, struct open_file *file) {
  if (!unread_in(stream) || file->kind == STANDARD_FILE) return;
  seek_file(file, -(int64_t)stream->pushed_back_count, SEEK_CUR);
  stream->pushed_back_count = 0;
}

static struct open_file *file_to_write(struct opened_stream *stream) {
  struct open_file *file = stream && stream->can_write ? file_of_stream(stream) : NULL;
  if (!file || !file->can_write) return NULL;
  drop_unread(stream, file);
  return file;
}

static size_t write_opened_block(struct opened_stream *stream, const unsigned char *bytes, size_t size) {
  struct open_file *file = file_to_write(stream);
  size_t length = 0;
  while (length < size) {
    ssize_t part = write_file(file, bytes + length, size - length);
    if (part < 0) return stream->head.has_failed = true, length;
    length += (size_t)part;
  }
  return stream->buffering != _IOFBF && flush_opened(stream) ? 0 : length;
}

__attribute__((noinline)) static int write_slowly(unsigned char byte, FILE *head) {
  struct opened_stream *stream = as_opened(head);
  struct open_file *file = file_to_write(stream);
  if (!file) return fail_stream(head, EBADF);
  if (has_shared_mappings) return write_opened_block(stream, &byte, 1) ? byte : EOF;
  if (file->kind == HOST_FILE && stream->buffering == _IOFBF) stream->head.writer = file->handle * 256;
  int status = write_byte(file, byte);
  if (!status && (stream->buffering == _IONBF || (stream->buffering == _IOLBF && byte == '\n')))
    status = flush_file(file);
  return status ? fail_stream(head, status) : byte;
}

static int write_opened(int c, FILE *stream) {
  unsigned char byte = (unsigned char)c;
  if (!stream || !stream->writer) return write_slowly(byte, stream);
  uint64_t status = __topdeck_ask_write_byte((uint64_t)stream->writer + byte);
  return status ? fail_stream(stream, (int)status) : byte;
}

static int64_t tell_opened(struct opened_stream *stream) {
  struct open_file *file = file_of_stream(stream);
  int64_t position = file && file->kind == STANDARD_FILE ? tell_standard(file->handle) : seek_file(file, 0, SEEK_CUR);
  return position < 0 ? -1 : position - unread_in(stream);
}

static int64_t seek_opened(struct opened_stream *stream, int64_t offset, int origin) {
  int64_t position =
      seek_file(file_of_stream(stream), origin == SEEK_CUR ? offset - unread_in(stream) : offset, origin);
  if (position < 0) return -1;
  stream->pushed_back_count = 0;
  stream->has_ended = false;
  return position;
}

static int set_opened_buffering(struct opened_stream *stream, int mode) {
  stream->buffering = mode;
  stream->head.writer = 0;
  return flush_opened(stream);
}

static int flush_opened(struct opened_stream *stream) {
  struct open_file *file = file_of_stream(stream);
  if (file) drop_unread(stream, file);
  int status = file ? flush_file(file) : EBADF;
  return status ? fail_stream(&stream->head, status) : 0;
}

static int flush_all_opened(void) {
  int result = 0;
  if (!has_opened_streams) return 0;
  for (struct opened_stream *stream = opened_streams; stream; stream = stream->next)
    if (stream->can_write && flush_opened(stream)) result = EOF;
  return result;
}

static int close_opened(struct opened_stream *stream, bool frees) {
  int status;
  if (has_buffer_files && stream->buffer_file) {
    struct buffer *buffer = stream->buffer_file->buffer;
    status = release_file(stream->buffer_file);
    free_buffer(buffer);
  } else {
    status = has_descriptors ? close_descriptor(stream->descriptor) : 0;
  }
  stream->can_read = stream->can_write = false;
  if (frees) {
    struct opened_stream **link = &opened_streams;
    while (*link != stream) link = &(*link)->next;
    *link = stream->next;
    if (has_unread_opened) free(stream->pushed_back);
    free(stream);
  }
  return conclude(status);
}
