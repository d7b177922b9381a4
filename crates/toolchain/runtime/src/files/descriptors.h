/* Open files, and the descriptors that name them. Unless it says otherwise, a function here gives an errno or 0.
 *
 * Each `has_` flag is set only by the functions that make such a thing. In a program that calls none of them, the
 * optimiser drops all that the flag guards. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* Many of these functions ignore a parameter, and leave it unnamed. */
#pragma clang diagnostic ignored "-Wc2x-extensions"

enum file_kind {
  STANDARD_FILE,
  HOST_FILE,
  MEMORY_FILE,
  BUFFER_FILE,
  NULL_DEVICE,
  ZERO_DEVICE,
  FULL_DEVICE,
  RANDOM_DEVICE
};

struct open_file {
  enum file_kind kind;
  /* The host's handle, or the number of a standard stream. */
  unsigned handle;
  unsigned references;
  bool can_read, can_write, appends, never_waits;
  /* For a file in memory, or a buffer. */
  size_t position;
  /* What flock was last given, for a file in memory. */
  unsigned char lock;
  /* A folder of the host's may have one too, if it is also embedded. */
  struct node *node;
  struct buffer *buffer;
};

enum { MOST_DESCRIPTORS = 1024, PAGE_BYTES = 4096 };
/* What a read of one byte gives at the end. After a failure it gives this plus the errno. */
enum { NO_BYTE = 256 };

/* Until this is set, descriptors 0 to 2 are the standard streams and there are no others. */
static bool has_descriptors;
static bool has_opened_files, has_buffer_files;

/* Null if the descriptor is not open. */
static struct open_file *file_of(int descriptor);
/* The same, where has_descriptors is known to be set. It does not bring in the table. */
static struct open_file *file_in_table(int descriptor);
/* 0, 1 or 2 if it is that stream of the host's, 3 if it is anything else, and -1 if it is not open. */
static int standard_stream_of(int descriptor);
/* The lowest from `least` that is not open, or -1. */
static int free_descriptor(int least);
static void set_descriptor(int descriptor, struct open_file *file, bool closes_on_exec);
static int close_descriptor(int descriptor);
/* Closes `to`, and makes it name the same file as `from`. */
static void copy_descriptor(int from, int to, bool closes_on_exec);

/* Null if memory is short. `flags` are those of open. */
static struct open_file *new_open_file(enum file_kind kind, int flags);
static int release_file(struct open_file *file);
static int set_appends(struct open_file *file, bool appends);
/* As openat, it gives a descriptor, or -1 and sets errno. The host does not explain a failure until it is asked to. */
static int open_path(int folder, const char *path, int flags, mode_t mode);
static int open_and_explain(int folder, const char *path, int flags, mode_t mode);
static mode_t without_masked(mode_t mode);

/* The names in /dev. The first three are the standard descriptors, and the next four are in the order of their kinds.
 */
enum { DEVICE_NULL = 3, DEVICE_URANDOM = 7, DEVICE_TTY, NO_DEVICE };
static unsigned device_of(const char *path);
static enum file_kind kind_of_device(unsigned device);

static unsigned read_byte(struct open_file *file);
static int write_byte(struct open_file *file, unsigned char byte);
/* These give a length or a position, or -1 and set errno. Only a stream may have the host read ahead. */
static ssize_t read_file(struct open_file *file, unsigned char *bytes, size_t size, bool reads_ahead);
static ssize_t write_file(struct open_file *file, const unsigned char *bytes, size_t size);
/* The same two, without regard to mappings. */
static ssize_t read_unmapped(struct open_file *file, unsigned char *bytes, size_t size, bool reads_ahead);
static ssize_t write_unmapped(struct open_file *file, const unsigned char *bytes, size_t size);
static int64_t seek_file(struct open_file *file, int64_t offset, int origin);
static ssize_t read_file_at(struct open_file *file, unsigned char *bytes, size_t size, int64_t position);
/* What was written may be held back until this. */
static int flush_file(struct open_file *file);

/* The body of a variadic function whose last parameter is `last`. */
#define RETURN_WITH_REST(last, function, ...) \
  __builtin_va_list rest;                     \
  __builtin_va_start(rest, last);             \
  int result = function(__VA_ARGS__, rest);   \
  __builtin_va_end(rest);                     \
  return result

/* A word holds eight bytes, the first lowest. */
static inline void unpack_word(unsigned char *bytes, uint64_t word) {
  for (int i = 0; i < 8; i++, word /= 256) bytes[i] = (unsigned char)word;
}

static inline uint64_t pack_word(const unsigned char *bytes, size_t size) {
  uint64_t word = 0;
  while (size--) word = word * 256 + bytes[size];
  return word;
}

static inline size_t at_most(size_t size, size_t most) { return size < most ? size : most; }
/* For the functions whose off_t is a long. */
static long as_long_position(int64_t position);

/* The host's three streams, whatever descriptors name them. */
static ssize_t read_standard(unsigned char *bytes, size_t size);
static void write_standard(unsigned stream, unsigned char byte);
static int64_t tell_standard(unsigned stream);
static int64_t seek_standard(unsigned stream, int64_t offset, int origin);
