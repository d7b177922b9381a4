/* Making, removing, moving and following names. Memory has no links. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/host.h"
#include "files/memory.h"
#include "files/paths.h"

static int make_folder(int folder, const char *path, mode_t mode) {
  make_parents_on_host(folder, path);
  begin_request(HOST_MAKE_FOLDER, without_masked(mode));
  int status = call_host_on(folder, path);
  if (status != IN_MEMORY || (status = look_up(folder, path))) return status;
  return looked_up.node ? EEXIST : make_node(true, without_masked(mode));
}

int mkdirat(int folder, const char *path, mode_t mode) { return conclude_path(make_folder(folder, path, mode)); }
int mkdir(const char *path, mode_t mode) { return mkdirat(AT_FDCWD, path, mode); }

static int remove_path(int folder, const char *path, bool is_folder) {
  begin_request(HOST_REMOVE, is_folder);
  int status = call_host_on(folder, path);
  return status == IN_MEMORY ? remove_node(folder, path, is_folder) : status;
}

int unlinkat(int folder, const char *path, int flags) {
  return conclude_path(remove_path(folder, path, flags & AT_REMOVEDIR));
}
int unlink(const char *path) { return unlinkat(AT_FDCWD, path, 0); }
int rmdir(const char *path) { return unlinkat(AT_FDCWD, path, AT_REMOVEDIR); }

int remove(const char *path) {
  int status = remove_path(AT_FDCWD, path, false);
  return conclude_path(status == EISDIR ? remove_path(AT_FDCWD, path, true) : status);
}

int renameat(int from_folder, const char *from, int to_folder, const char *to) {
  make_parents_on_host(to_folder, to);
  send_number(HOST_RENAME);
  send_path(from_folder, from);
  int status = call_host_on(to_folder, to);
  return conclude_path(status == IN_MEMORY ? rename_node(from_folder, from, to_folder, to) : status);
}

int rename(const char *from, const char *to) { return renameat(AT_FDCWD, from, AT_FDCWD, to); }

/* `in_memory` is the errno for a path that is found there. */
static int call_host_on_link(int folder, const char *path, int in_memory) {
  int status = call_host_on(folder, path);
  if (status == IN_MEMORY) status = in_memory == EINVAL ? find_node(folder, path) : look_up(folder, path);
  else in_memory = 0;
  return conclude_path(status ? status : in_memory);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int) {
  make_parents_on_host(to_folder, to);
  send_number(HOST_LINK);
  send_path(from_folder, from);
  return call_host_on_link(to_folder, to, EPERM);
}

int symlinkat(const char *target, int folder, const char *path) {
  make_parents_on_host(folder, path);
  send_number(HOST_SYMLINK);
  send_text(target);
  return call_host_on_link(folder, path, EPERM);
}

ssize_t readlinkat(int folder, const char *restrict path, char *restrict target, size_t room) {
  send_number(HOST_READ_LINK);
  if (call_host_on_link(folder, path, EINVAL)) return -1;
  size_t length = receive_text(target, room);
  return (ssize_t)(length < room ? length : room);
}

int link(const char *from, const char *to) { return linkat(AT_FDCWD, from, AT_FDCWD, to, 0); }
int symlink(const char *target, const char *path) { return symlinkat(target, AT_FDCWD, path); }
ssize_t readlink(const char *restrict path, char *restrict target, size_t room) {
  return readlinkat(AT_FDCWD, path, target, room);
}

int mkfifo(const char *, mode_t) { return conclude(EPERM); }
int mknod(const char *, mode_t, dev_t) { return conclude(EPERM); }

static int enter_folder(int folder, const char *path) {
  send_number(HOST_ENTER_FOLDER);
  int status = call_host_on(folder, path);
  return conclude_path(status && status != IN_MEMORY ? status : enter_node(folder, path, !status));
}

int chdir(const char *path) { return enter_folder(AT_FDCWD, path); }
int fchdir(int descriptor) { return enter_folder(descriptor, own_file); }

/* With no `result`, it allocates one. */
static char *real_path(const char *path, char *result, size_t room, int if_too_long) {
  char *text = result ? result : malloc(room);
  if (!text) return NULL;
  send_number(HOST_REAL_PATH);
  int status = call_host_on(AT_FDCWD, path);
  size_t length = 0;
  if (!status) length = receive_text(text, room);
  else if (status == IN_MEMORY && !(status = find_node(AT_FDCWD, path)))
    length = path_of_node(looked_up.node, text, room);
  if (conclude_path(length < room ? status : if_too_long)) {
    if (!result) free(text);
    return NULL;
  }
  text[length] = '\0';
  return text;
}

char *realpath(const char *restrict path, char *restrict result) {
  return real_path(path, result, PATH_MAX, ENAMETOOLONG);
}
char *canonicalize_file_name(const char *path) { return realpath(path, NULL); }

char *getcwd(char *result, size_t room) {
  if (result && !room) return conclude(EINVAL), NULL;
  return real_path(".", result, room ? room : PATH_MAX, ERANGE);
}

char *get_current_dir_name(void) { return getcwd(NULL, 0); }
