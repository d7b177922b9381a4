/* The files of fmemopen and open_memstream, which lie in a block of the program's. */

#pragma once

#include "files/descriptors.h"

struct buffer {
  unsigned char *bytes;
  size_t length, capacity;
  bool frees_bytes;
  /* Where open_memstream reports its block, which grows. Null for fmemopen. */
  char **reported_bytes;
  size_t *reported_length;
};

static unsigned read_buffer(struct open_file *file);
static int write_buffer(struct open_file *file, unsigned char byte);
static void flush_buffer(struct open_file *file);
static size_t furthest_in_buffer(const struct buffer *buffer);
static void free_buffer(struct buffer *buffer);
