/* Streams on descriptors. Their buffers are the host's, which writes them out however the run ends. */

#pragma once

#include <fcntl.h>
#include <stdint.h>

#include "stdio/streams.h"

enum { MOST_PUSHED_BACK = 64 };

struct opened_stream {
  FILE head;
  struct opened_stream *next;
  /* Negative for fmemopen and open_memstream, whose file has no descriptor. */
  int descriptor;
  struct open_file *buffer_file;
  bool can_read, can_write, has_ended;
  /* As setvbuf takes it. */
  int buffering;
  unsigned pushed_back_count;
  /* Made when first needed. An array in its place would give each byte of the structure a cell. */
  unsigned char *pushed_back;
};

/* The flags of open for a mode of fopen. If there are none, it gives -1 and sets errno. */
static int flags_of_mode(const char *mode);
static void set_directions(struct opened_stream *stream, int flags);
/* Sets up a stream that is all zeros. */
static void start_stream(struct opened_stream *stream, int descriptor, int flags);
static struct opened_stream *new_stream(int descriptor, int flags);
/* If it cannot make a stream, it closes the descriptor. */
static FILE *adopt_descriptor(int descriptor, int flags);

/* These also take a standard stream that has not moved, if it is for the other direction. */
static int read_opened(FILE *stream);
static int write_opened(int c, FILE *stream);

static int unread_opened(int c, struct opened_stream *stream);
static size_t read_opened_block(struct opened_stream *stream, unsigned char *bytes, size_t size);
static size_t write_opened_block(struct opened_stream *stream, const unsigned char *bytes, size_t size);
/* These two give a position, or -1 and set errno. */
static int64_t tell_opened(struct opened_stream *stream);
static int64_t seek_opened(struct opened_stream *stream, int64_t offset, int origin);
static int set_opened_buffering(struct opened_stream *stream, int mode);
static int flush_opened(struct opened_stream *stream);
static int flush_all_opened(void);
static int close_opened(struct opened_stream *stream, bool frees);
