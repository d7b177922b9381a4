/* The files and folders that live in the deck's own memory: those that were embedded, temporary ones, and with no host
 * all that the program makes. The tree starts with /tmp and the working folder, /deck. Unless it says otherwise, a
 * function here gives an errno or 0. */

#pragma once

#include <time.h>

#include "files/descriptors.h"

struct node {
  struct node *parent, *first_child, *next;
  char *name;
  bool is_folder, owns_words;
  mode_t permissions;
  /* Its inode, and its place in its folder, which rises along the list. */
  unsigned number, place;
  /* One for its name, and one for each open file. */
  unsigned references;
  /* Eight bytes to a word take an eighth of the cells, and of an embedded file's cards two fifths. */
  uint64_t *words;
  /* In bytes. As if the rest were in a stream's buffer, other readers see only as far as the last flush. */
  size_t size, flushed_size, capacity;
  struct timespec modified;
};

enum { MOST_NODE_BYTES = 1 << 30, LONGEST_NAME = 255 };
/* The folders that the tree starts with. */
enum { ROOT_NUMBER = 1, TEMPORARY_NUMBER, START_NUMBER };

static bool has_embedded_files(void);
/* Whether the program has entered memory's /tmp, where the host has no say. */
static bool works_in_memory(void);

/* What the last look_up found. A path whose last name is missing has a folder and no node. */
static struct {
  struct node *folder, *node;
  const char *name;
  size_t name_length;
} looked_up;

/* `folder` is a descriptor or AT_FDCWD. */
static int look_up(int folder, const char *path);
/* The same, but a missing name is ENOENT. */
static int find_node(int folder, const char *path);
/* Makes the missing name that was looked up. */
static int make_node(bool is_folder, mode_t permissions);
/* One with no name yet, or null. */
static struct node *new_node(mode_t permissions);
static void release_node(struct node *node);

static int remove_node(int folder, const char *path, bool is_folder);
static int rename_node(int from_folder, const char *from, int to_folder, const char *to);
/* Keeps the working folders of memory and of the host together. If the host has entered, this reads its reply. */
static int enter_node(int folder, const char *path, bool has_host_entered);
/* Makes real the embedded folders that a new name is to lie in, if they are granted. */
static void make_parents_on_host(int folder, const char *path);
/* Stores what fits, with no 0 after it, and gives the whole length. */
static size_t path_of_node(const struct node *node, char *path, size_t room);

static unsigned read_node(struct open_file *file);
static int write_node(struct open_file *file, unsigned char byte);
/* These move as many whole words as can be, if the position is at the start of one, and give the number of bytes. */
static size_t read_node_words(struct open_file *file, unsigned char *bytes, size_t size);
static size_t write_node_words(struct open_file *file, const unsigned char *bytes, size_t size);
static void flush_node(struct open_file *file);
static int resize_node(struct node *node, size_t size);
/* Fills an empty file of the host's, and goes back to its start. */
static int copy_node_to_host(const struct node *node, unsigned handle);
