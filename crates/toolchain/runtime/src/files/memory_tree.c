/* The names of the files in memory. */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "files/host.h"
#include "files/memory.h"

/* The toolchain replaces these when files are embedded. Each path ends with a 0, and follows those of its folders. Each
 * file starts at a new word. */
__attribute__((weak)) const unsigned __topdeck_embedded_count;
__attribute__((weak)) const char __topdeck_embedded_paths[1];
__attribute__((weak)) const uint32_t __topdeck_embedded_sizes[1];
__attribute__((weak)) uint64_t __topdeck_embedded_words[1];
#define SIZE_OF_A_FOLDER UINT32_MAX

#define FIRST_FOLDER(its_name, its_number, its_permissions)                                    \
  .parent = &root_node, .name = its_name, .is_folder = true, .permissions = its_permissions, \
  .number = its_number, .place = its_number, .references = 2

static struct node root_node;
static struct node start_node = {FIRST_FOLDER("deck", START_NUMBER, 0755)};
static struct node temporary_node = {FIRST_FOLDER("tmp", TEMPORARY_NUMBER, 0777), .next = &start_node};
static struct node root_node = {FIRST_FOLDER("", ROOT_NUMBER, 0755), .first_child = &temporary_node};

static struct node *working_node = &start_node;
/* How far below that node the program works, in folders that only the host has. */
static unsigned working_depth;
static bool has_left_host;
static unsigned last_node_number = START_NUMBER;

static bool has_embedded_files(void) { return __topdeck_embedded_count; }
static bool works_in_memory(void) { return has_left_host; }

static bool has_looked_up_name(const struct node *node) {
  for (size_t i = 0; i < looked_up.name_length; i++)
    if (node->name[i] != looked_up.name[i]) return false;
  return !node->name[looked_up.name_length];
}

static struct node *node_in_folder(struct node *folder) {
  if (looked_up.name[0] == '.' && looked_up.name_length == 1) return folder;
  if (looked_up.name[0] == '.' && looked_up.name[1] == '.' && looked_up.name_length == 2) return folder->parent;
  struct node *child = folder->first_child;
  while (child && !has_looked_up_name(child)) child = child->next;
  return child;
}

static int walk_path(struct node *node, const char *path) {
  if (*path == '/') node = &root_node;
  while (*path) {
    if (node && !node->is_folder) return ENOTDIR;
    if (*path == '/') {
      path++;
      continue;
    }
    /* A folder that was removed has no parent, and takes no new names. */
    if (!node || !node->parent) return ENOENT;
    looked_up.folder = node;
    looked_up.name = path;
    while (*path && *path != '/') path++;
    looked_up.name_length = (size_t)(path - looked_up.name);
    if (looked_up.name_length > LONGEST_NAME) return ENAMETOOLONG;
    node = node_in_folder(node);
  }
  looked_up.node = node;
  return 0;
}

static void add_embedded_files(void) {
  const char *path = __topdeck_embedded_paths;
  uint64_t *words = __topdeck_embedded_words;
  for (unsigned i = 0; i < __topdeck_embedded_count; i++) {
    uint32_t size = __topdeck_embedded_sizes[i];
    bool is_folder = size == SIZE_OF_A_FOLDER;
    if (walk_path(&start_node, path) || (!looked_up.node && make_node(is_folder, is_folder ? 0755 : 0644)))
      __topdeck_abort("there is no room in the heap for the names of the embedded files");
    while (*path++) {}
    if (is_folder) continue;
    looked_up.node->words = words;
    looked_up.node->size = looked_up.node->flushed_size = looked_up.node->capacity = size;
    words += (size + 7) / 8;
  }
}

static int walk_from_working(const char *path) {
  for (unsigned depth = *path == '/' ? 0 : working_depth; depth;) {
    if (*path++ != '.') return ENOENT;
    if (*path == '.') path++, depth--;
    if (*path && *path != '/') return ENOENT;
    while (*path == '/') path++;
    if (!depth && !*path) path = ".";
  }
  return walk_path(working_node, path);
}

static int look_up(int folder, const char *path) {
  static bool has_added_embedded;
  if (has_embedded_files() && !has_added_embedded) {
    has_added_embedded = true;
    add_embedded_files();
  }
  if (!*path && path != own_file) return ENOENT;
  if (folder == AT_FDCWD || *path == '/') return walk_from_working(path);
  struct open_file *file = file_of(folder);
  return !file ? EBADF : file->node ? walk_path(file->node, path) : file->kind == HOST_FILE ? ENOENT : ENOTDIR;
}

static int find_node(int folder, const char *path) {
  int status = look_up(folder, path);
  return status ? status : looked_up.node ? 0 : ENOENT;
}

static struct node *new_node(mode_t permissions) {
  struct node *node = calloc(1, sizeof *node);
  if (!node) return NULL;
  node->permissions = permissions;
  node->number = ++last_node_number;
  node->references = 1;
  return node;
}

static void release_node(struct node *node) {
  if (--node->references) return;
  if (node->owns_words) free(node->words);
  free(node->name);
  free(node);
}

static char *copy_of_name(void) {
  char *name = calloc(looked_up.name_length + 1, 1);
  for (size_t i = 0; name && i < looked_up.name_length; i++) name[i] = looked_up.name[i];
  return name;
}

/* The link in a folder's list that leads to `child`, or for null that at its end. */
static struct node **link_to_child(struct node *folder, struct node *child) {
  struct node **link = &folder->first_child;
  while (*link != child) link = &(*link)->next;
  return link;
}

static void attach_node(struct node *node, char *name) {
  node->name = name;
  node->parent = looked_up.folder;
  node->place = ++last_node_number;
  *link_to_child(looked_up.folder, NULL) = looked_up.node = node;
}

static void detach_node(struct node *node) {
  *link_to_child(node->parent, node) = node->next;
  node->parent = node->next = NULL;
}

static int make_node(bool is_folder, mode_t permissions) {
  if (!is_folder && looked_up.name[looked_up.name_length]) return EISDIR;
  char *name = copy_of_name();
  struct node *node = name ? new_node(permissions) : NULL;
  if (!node) {
    free(name);
    return ENOSPC;
  }
  node->is_folder = is_folder;
  attach_node(node, name);
  return 0;
}

/* Whether the node that was looked up may lose its name, which "." and ".." are not. */
static bool is_movable(void) {
  return looked_up.node->number > START_NUMBER && looked_up.node->parent == looked_up.folder;
}

static int check_removal(bool is_folder) {
  if (looked_up.node->is_folder != is_folder) return is_folder ? ENOTDIR : EISDIR;
  return looked_up.node->first_child ? ENOTEMPTY : is_movable() ? 0 : EBUSY;
}

static int remove_node(int folder, const char *path, bool is_folder) {
  int status = find_node(folder, path);
  if (status || (status = check_removal(is_folder))) return status;
  detach_node(looked_up.node);
  release_node(looked_up.node);
  return 0;
}

static int rename_node(int from_folder, const char *from, int to_folder, const char *to) {
  int status = find_node(from_folder, from);
  if (status || !is_movable()) return status ? status : EBUSY;
  struct node *node = looked_up.node;
  if ((status = look_up(to_folder, to)) || looked_up.node == node) return status;
  for (struct node *above = looked_up.folder; above != &root_node; above = above->parent)
    if (above == node) return EINVAL;
  if (looked_up.node && (status = check_removal(node->is_folder))) return status;
  char *name = copy_of_name();
  if (!name) return ENOSPC;
  if (looked_up.node) {
    detach_node(looked_up.node);
    release_node(looked_up.node);
  }
  detach_node(node);
  free(node->name);
  attach_node(node, name);
  return 0;
}

static void work_in(struct node *node, unsigned depth) {
  node->references++;
  release_node(working_node);
  working_node = node;
  working_depth = depth;
}

static void follow_host(void) {
  struct node *node = &root_node;
  unsigned depth = 0;
  static char name[LONGEST_NAME];
  looked_up.name = name;
  while ((looked_up.name_length = receive_text(name, sizeof name))) {
    struct node *child = depth || looked_up.name_length > LONGEST_NAME ? NULL : node_in_folder(node);
    if (child && child->is_folder) node = child;
    else depth++;
  }
  work_in(node, depth);
}

static void lead_host(void) {
  send_number(HOST_FOLLOW_DECK);
  for (const struct node *node = working_node; node && node != &root_node; node = node->parent) {
    send_text(node->name);
    if (node == &temporary_node) has_left_host = true;
  }
  send_number(0);
  call_host();
}

static int enter_node(int folder, const char *path, bool has_host_entered) {
  int status = find_node(folder, path);
  if (!status && !looked_up.node->is_folder) status = ENOTDIR;
  if (status && !has_host_entered) return status;
  has_left_host = false;
  if (status) follow_host();
  else work_in(looked_up.node, 0);
  if (!has_host_entered) lead_host();
  return 0;
}

static void make_parents_on_host(int folder, const char *path) {
  if (!has_embedded_files() || look_up(folder, path) || looked_up.folder->number <= START_NUMBER) return;
  send_number(HOST_MAKE_PARENTS);
  call_host_on(folder, path);
}

/* It is written from the last name to the first, since recursion would give the program a stack. */
static size_t path_of_node(const struct node *node, char *path, size_t room) {
  size_t length = 0;
  for (const struct node *part = node; part && part != &root_node; part = part->parent)
    length += 1 + __builtin_strlen(part->name);
  if (room) path[0] = '/';
  if (length > room) return length;
  for (char *end = path + length; end > path; node = node->parent) {
    for (size_t i = __builtin_strlen(node->name); i--;) *--end = node->name[i];
    *--end = '/';
  }
  return length ? length : 1;
}
