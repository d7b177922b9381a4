/* The contents of the files in memory. */

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "files/host.h"
#include "files/memory.h"

/* Where LLVM knew the position to be a word's, it would add it to the address as it is. The back end could then not
 * tell that, and would give each byte a cell. */
__attribute__((noinline)) static uint64_t *word_at(const struct node *node, size_t position) {
  return &node->words[position / 8];
}

static size_t readable_size(const struct open_file *file) {
  return file->can_write ? file->node->size : file->node->flushed_size;
}

static unsigned read_node(struct open_file *file) {
  size_t position = file->position;
  if (position >= readable_size(file)) return file->node->is_folder ? NO_BYTE + EISDIR : NO_BYTE;
  file->position = position + 1;
  return (unsigned char)(*word_at(file->node, position) >> position % 8 * 8);
}

static size_t read_node_words(struct open_file *file, unsigned char *bytes, size_t size) {
  size_t position = file->position, end = readable_size(file);
  if (position % 8 || position >= end) return 0;
  size_t count = at_most(size, end - position) / 8;
  const uint64_t *words = word_at(file->node, position);
  for (size_t i = 0; i < count; i++, bytes += 8) unpack_word(bytes, words[i]);
  file->position += 8 * count;
  return 8 * count;
}

static void set_node_byte(struct node *node, size_t position, unsigned char byte) {
  uint64_t *word = word_at(node, position);
  unsigned shift = position % 8 * 8;
  *word += ((uint64_t)byte << shift) - ((uint64_t)(unsigned char)(*word >> shift) << shift);
}

/* Adds zeros. */
static int extend_node(struct node *node, size_t size) {
  if (size > node->capacity) {
    if (size > MOST_NODE_BYTES) return EFBIG;
    uint64_t *words = calloc(size / 4 + 1, sizeof *words);
    if (!words) return ENOSPC;
    for (size_t i = 0; i * 8 < node->size; i++) words[i] = node->words[i];
    if (node->owns_words) free(node->words);
    node->words = words;
    node->owns_words = true;
    node->capacity = (size / 4 + 1) * 8;
  }
  while (node->size < size) {
    if (node->size % 8) {
      set_node_byte(node, node->size++, 0);
    } else {
      *word_at(node, node->size) = 0;
      node->size = at_most(node->size + 8, size);
    }
  }
  return 0;
}

/* A choice between two loads would become one load from either structure, and the two would lose their layouts. */
static size_t position_to_write(struct open_file *file) {
  if (file->appends) file->position = file->node->size;
  return file->position;
}

static int write_node(struct open_file *file, unsigned char byte) {
  struct node *node = file->node;
  size_t position = position_to_write(file);
  if (position == node->size && position < node->capacity) {
    node->size++;
  } else if (position >= node->size) {
    int status = extend_node(node, position + 1);
    if (status) return status;
  }
  set_node_byte(node, position, byte);
  file->position = position + 1;
  return 0;
}

/* It leaves holes and growth to write_node. */
static size_t write_node_words(struct open_file *file, const unsigned char *bytes, size_t size) {
  struct node *node = file->node;
  size_t position = position_to_write(file);
  if (position % 8 || position > node->size || position == node->capacity) return 0;
  size_t count = at_most(size, node->capacity - position) / 8;
  uint64_t *words = word_at(node, position);
  for (size_t i = 0; i < count; i++, bytes += 8) words[i] = pack_word(bytes, 8);
  file->position = position + 8 * count;
  if (file->position > node->size) node->size = file->position;
  return 8 * count;
}

static void flush_node(struct open_file *file) {
  if (file->can_write) file->node->flushed_size = file->node->size;
}

static int resize_node(struct node *node, size_t size) {
  int status = extend_node(node, size);
  if (!status) node->size = node->flushed_size = size;
  return status;
}

static int copy_node_to_host(const struct node *node, unsigned handle) {
  for (size_t position = 0; position < node->size; position += HOST_BLOCK) {
    size_t length = at_most(node->size - position, HOST_BLOCK);
    const uint64_t *words = word_at(node, position);
    begin_request(HOST_WRITE, handle);
    send_number(length);
    for (size_t i = 0; i * 8 < length; i++) send_number(words[i]);
    int status = call_host();
    if (status) return status;
  }
  begin_request(HOST_SEEK, handle);
  send_number(SEEK_SET);
  send_number(0);
  return call_host();
}
