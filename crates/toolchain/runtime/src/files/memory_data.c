/* The contents of the files in memory. */

#include <errno.h>
#include <stdlib.h>

#include "files/memory.h"

static unsigned read_node(struct open_file *file) {
  struct node *node = file->node;
  size_t position = file->position;
  if (position >= (file->can_write ? node->size : node->flushed_size))
    return node->is_folder ? NO_BYTE + EISDIR : NO_BYTE;
  file->position = position + 1;
  return (unsigned char)(node->words[position / 8] >> position % 8 * 8);
}

static void set_node_byte(struct node *node, size_t position, unsigned char byte) {
  uint64_t *word = &node->words[position / 8];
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
  while (node->size < size) set_node_byte(node, node->size++, 0);
  return 0;
}

static int write_node(struct open_file *file, unsigned char byte) {
  struct node *node = file->node;
  size_t position = file->appends ? node->size : file->position;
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

static void flush_node(struct open_file *file) {
  if (file->can_write) file->node->flushed_size = file->node->size;
}

static int resize_node(struct node *node, size_t size) {
  int status = extend_node(node, size);
  if (!status) node->size = node->flushed_size = size;
  return status;
}
