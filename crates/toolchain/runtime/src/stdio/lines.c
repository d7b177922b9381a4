/* Reading and writing strings, lines and blocks. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "stdio/opened.h"
#include "stdlib/errors.h"

/* A shorter block takes fewer steps a byte at a time. */
enum { SHORTEST_BLOCK = 16 };

static int write_string(const char *text, FILE *stream) {
  for (; *text; text++)
    if (write_stream((unsigned char)*text, stream) == EOF) return EOF;
  return 1;
}

int fputs(const char *restrict text, FILE *restrict stream) { return write_string(text, stream); }

int puts(const char *text) {
  int count = 1;
  for (; *text; text++, count++) write_output((unsigned char)*text);
  return write_output('\n') == EOF ? EOF : count;
}

void perror(const char *prefix) {
  if (prefix && *prefix) {
    write_string(prefix, stderr);
    write_string(": ", stderr);
  }
  write_string(error_text(errno), stderr);
  write_stream('\n', stderr);
}

size_t fwrite(const void *restrict block, size_t size, size_t count, FILE *restrict stream) {
  const unsigned char *bytes = block;
  struct opened_stream *opened = as_opened(stream);
  if (opened && size * count >= SHORTEST_BLOCK) return write_opened_block(opened, bytes, size * count) / size;
  for (size_t i = 0; i < size * count; i++)
    if (write_stream(bytes[i], stream) == EOF) return opened ? i / size : 0;
  return size ? count : 0;
}

size_t fread(void *restrict block, size_t size, size_t count, FILE *restrict stream) {
  unsigned char *bytes = block;
  struct opened_stream *opened = as_opened(stream);
  if (opened && size * count >= SHORTEST_BLOCK) return read_opened_block(opened, bytes, size * count) / size;
  size_t length = 0;
  for (int c; length < size * count && (c = read_stream(stream)) != EOF;) bytes[length++] = (unsigned char)c;
  return size ? length / size : 0;
}

char *fgets(char *restrict line, int size, FILE *restrict stream) {
  if (size <= 0) return NULL;
  int length = 0, c = 0;
  while (length < size - 1 && c != '\n' && (c = read_stream(stream)) != EOF) line[length++] = (char)c;
  if (length == 0 && c == EOF) return NULL;
  line[length] = '\0';
  return line;
}

char *gets(char *line) {
  char *end = line;
  int c;
  while ((c = read_input()) != EOF && c != '\n') *end++ = (char)c;
  if (end == line && c == EOF) return NULL;
  *end = '\0';
  return line;
}

static ssize_t read_growing(char **line, size_t *capacity, int delimiter, FILE *stream) {
  if (!*line) *capacity = 0;
  size_t length = 0;
  for (int c = EOF; c != (unsigned char)delimiter && (c = read_stream(stream)) != EOF;) {
    if (length + 2 > *capacity) {
      size_t larger = *capacity > 1 ? 2 * *capacity : 120;
      char *moved = realloc(*line, larger);
      if (!moved) return -1;
      *line = moved;
      *capacity = larger;
    }
    (*line)[length++] = (char)c;
  }
  if (length == 0) return -1;
  (*line)[length] = '\0';
  return (ssize_t)length;
}

ssize_t getdelim(char **restrict line, size_t *restrict capacity, int delimiter, FILE *restrict stream) {
  return read_growing(line, capacity, delimiter, stream);
}

ssize_t getline(char **restrict line, size_t *restrict capacity, FILE *restrict stream) {
  return read_growing(line, capacity, '\n', stream);
}

int getw(FILE *stream) {
  int word;
  return fread(&word, sizeof word, 1, stream) ? word : EOF;
}

int putw(int word, FILE *stream) { return fwrite(&word, sizeof word, 1, stream) ? 0 : EOF; }

int fputs_unlocked(const char *restrict text, FILE *restrict stream) { return write_string(text, stream); }
char *fgets_unlocked(char *restrict line, int size, FILE *restrict stream) { return fgets(line, size, stream); }

size_t fread_unlocked(void *restrict block, size_t size, size_t count, FILE *restrict stream) {
  return fread(block, size, count, stream);
}

size_t fwrite_unlocked(const void *restrict block, size_t size, size_t count, FILE *restrict stream) {
  return fwrite(block, size, count, stream);
}
