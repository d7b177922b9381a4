/* fmemopen and open_memstream. */

#include "files/buffers.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "stdio/opened.h"

static unsigned read_buffer(struct open_file *file) {
  return file->position < file->buffer->length ? file->buffer->bytes[file->position++] : NO_BYTE;
}

static int write_buffer(struct open_file *file, unsigned char byte) {
  struct buffer *buffer = file->buffer;
  if (file->appends) file->position = buffer->length;
  if (buffer->reported_bytes && file->position + 1 >= buffer->capacity) {
    size_t capacity = 2 * file->position + 2;
    unsigned char *moved = realloc(buffer->bytes, capacity);
    if (!moved) return ENOMEM;
    buffer->bytes = moved;
    while (buffer->capacity < capacity) moved[buffer->capacity++] = 0;
  }
  if (file->position >= buffer->capacity) return ENOSPC;
  buffer->bytes[file->position++] = byte;
  if (file->position > buffer->length) {
    buffer->length = file->position;
    if (buffer->length < buffer->capacity) buffer->bytes[buffer->length] = 0;
  }
  return 0;
}

static void flush_buffer(struct open_file *file) {
  struct buffer *buffer = file->buffer;
  if (buffer->reported_bytes) {
    *buffer->reported_bytes = (char *)buffer->bytes;
    *buffer->reported_length = file->position < buffer->length ? file->position : buffer->length;
  } else if (!file->can_read && buffer->length && buffer->length == buffer->capacity) {
    /* What is only written is a string, even if it is cut short. */
    buffer->bytes[buffer->length - 1] = 0;
  }
}

static size_t furthest_in_buffer(const struct buffer *buffer) {
  return buffer->reported_bytes ? SIZE_MAX / 4 : buffer->capacity;
}

static void free_buffer(struct buffer *buffer) {
  if (buffer->frees_bytes) free(buffer->bytes);
  free(buffer);
}

/* With no bytes given, it makes its own. */
static struct opened_stream *open_buffer(void *bytes, size_t capacity, int flags) {
  struct open_file *file = new_open_file(BUFFER_FILE, flags);
  struct buffer *buffer = calloc(1, sizeof *buffer);
  void *own = bytes ? NULL : calloc(capacity, 1);
  struct opened_stream *stream = file && buffer && (bytes || own) ? new_stream(-1, flags) : NULL;
  if (!stream) {
    free(own);
    free(buffer);
    free(file);
    return NULL;
  }
  has_buffer_files = true;
  buffer->bytes = bytes ? bytes : own;
  buffer->capacity = capacity;
  buffer->frees_bytes = !bytes;
  file->buffer = buffer;
  stream->buffer_file = file;
  return stream;
}

FILE *fmemopen(void *restrict bytes, size_t size, const char *restrict mode) {
  int flags = flags_of_mode(mode);
  struct opened_stream *stream = flags < 0 ? NULL : open_buffer(bytes, size, flags);
  if (!stream) return NULL;
  struct buffer *buffer = stream->buffer_file->buffer;
  if (*mode == 'r') buffer->length = size;
  if (*mode == 'w' && size) buffer->bytes[0] = 0;
  while (*mode == 'a' && buffer->length < size && buffer->bytes[buffer->length])
    stream->buffer_file->position = ++buffer->length;
  return &stream->head;
}

FILE *open_memstream(char **bytes, size_t *length) {
  struct opened_stream *stream = open_buffer(NULL, 1, O_WRONLY);
  if (!stream) return NULL;
  struct buffer *buffer = stream->buffer_file->buffer;
  buffer->frees_bytes = false;
  buffer->reported_bytes = bytes;
  buffer->reported_length = length;
  return &stream->head;
}
