/* Opening a path: a device, or else a file of the host's, or else one in memory. */

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/descriptors.h"
#include "files/host.h"
#include "files/mapping.h"
#include "files/memory.h"
#include "terminal/input.h"

static mode_t creation_mask = 022;

mode_t umask(mode_t mask) {
  mode_t before = creation_mask;
  creation_mask = mask & 0777;
  return before;
}

static mode_t without_masked(mode_t mode) { return mode & ~creation_mask & 0777; }

static unsigned device_of(const char *path) {
  for (const char *prefix = "/dev/"; *prefix;)
    if (*path++ != *prefix++) return NO_DEVICE;
  const char *name = "stdin stdout stderr null zero full random urandom tty ";
  unsigned device = 0;
  for (; *name; device++) {
    const char *rest = path;
    while (*name != ' ' && *rest == *name) rest++, name++;
    if (*name == ' ' && !*rest) break;
    while (*name++ != ' ') {}
  }
  return device;
}

static enum file_kind kind_of_device(unsigned device) {
  return device == DEVICE_TTY       ? STANDARD_FILE
         : device == DEVICE_URANDOM ? RANDOM_DEVICE
                                    : NULL_DEVICE + (device - DEVICE_NULL);
}

static int open_device(struct open_file *file, unsigned device) {
  file->kind = kind_of_device(device);
  if (file->kind != STANDARD_FILE) return 0;
  /* Input that comes from elsewhere must not be taken for keys. */
  file->handle = file->can_read ? STDIN_FILENO : STDOUT_FILENO;
  return __topdeck_ask_stream_kind(file->handle) == STREAM_TERMINAL ? 0 : ENXIO;
}

static int open_node(struct open_file *file, int folder, const char *path, int flags, mode_t mode) {
  int status = look_up(folder, path);
  if (status) return status;
  if (!looked_up.node) status = flags & O_CREAT ? make_node(false, mode) : ENOENT;
  else if (flags & O_CREAT && flags & O_EXCL) status = EEXIST;
  else if (looked_up.node->is_folder) status = file->can_write ? EISDIR : 0;
  else if (flags & O_DIRECTORY) status = ENOTDIR;
  if (status) return status;

  struct node *node = file->node = looked_up.node;
  file->kind = MEMORY_FILE;
  node->references++;
  if (flags & O_TRUNC) node->size = node->flushed_size = 0;
  if (has_embedded_files() && file->can_write) {
    begin_request(HOST_EXPLAIN, true);
    call_host();
  }
  return 0;
}

static int open_on_host(struct open_file *file, int folder, const char *path, int flags, mode_t mode) {
  begin_request(HOST_OPEN, (unsigned)flags);
  send_number(mode);
  int status = call_host_on(folder, path);
  if (!status) file->handle = (unsigned)receive_number();
  return status;
}

/* Makes a real file of one in memory, so that what is written to it lasts. */
static int open_copy(struct open_file *file, int folder, const char *path, int flags, const struct node *node) {
  int status = open_on_host(file, folder, path, flags | O_CREAT | O_EXCL, without_masked(node->permissions));
  if (status || flags & O_TRUNC || !(status = copy_node_to_host(node, file->handle))) return status;
  /* A part must not come to hide the whole. */
  begin_request(HOST_CLOSE, file->handle);
  call_host();
  begin_request(HOST_REMOVE, false);
  call_host_on(folder, path);
  return status;
}

static int open_anywhere(struct open_file *file, int folder, const char *path, int flags, mode_t mode) {
  struct node *embedded = has_embedded_files() && !find_node(folder, path) ? looked_up.node : NULL;
  if (embedded && flags & O_CREAT && flags & O_EXCL) return EEXIST;
  bool writes_embedded = embedded && !embedded->is_folder && file->can_write && !(flags & O_DIRECTORY);
  if (embedded ? writes_embedded : flags & O_CREAT) make_parents_on_host(folder, path);
  /* An empty file of the host's must not come to hide an embedded one. */
  int status = open_on_host(file, folder, path, embedded ? flags & ~O_CREAT : flags, mode);
  if (status == IN_MEMORY && writes_embedded) status = open_copy(file, folder, path, flags, embedded);
  /* Nor must a folder hide what is embedded in it. */
  if (!status && embedded && embedded->is_folder) (file->node = embedded)->references++;
  return status == IN_MEMORY ? open_node(file, folder, path, flags, mode) : status;
}

static int open_path(int folder, const char *path, int flags, mode_t mode) {
  if (!path) return conclude(EFAULT);
  int descriptor = free_descriptor(0);
  if (descriptor < 0) return conclude(EMFILE);
  unsigned device = device_of(path);
  if (device <= STDERR_FILENO) {
    if (!file_of((int)device)) return conclude(ENOENT);
    copy_descriptor((int)device, descriptor, flags & O_CLOEXEC);
    return descriptor;
  }

  struct open_file *file = new_open_file(HOST_FILE, flags);
  if (!file) return -1;
  has_opened_files = true;
  int status =
      device == NO_DEVICE ? open_anywhere(file, folder, path, flags, without_masked(mode)) : open_device(file, device);
  if (status) {
    free(file);
    return conclude(status);
  }
  if (has_shared_mappings && flags & O_TRUNC) clear_mappings(file, 0, INT64_MAX);
  set_descriptor(descriptor, file, flags & O_CLOEXEC);
  return descriptor;
}

static int open_and_explain(int folder, const char *path, int flags, mode_t mode) {
  int descriptor = open_path(folder, path, flags, mode);
  return descriptor < 0 ? explain_failure() : descriptor;
}

static int open_with_mode(int folder, const char *path, int flags, va_list rest) {
  int descriptor = open_and_explain(folder, path, flags, flags & O_CREAT ? va_arg(rest, mode_t) : 0);
  if (flags & O_NONBLOCK && standard_stream_of(descriptor) == STDIN_FILENO) set_input_nonblocking(true);
  return descriptor;
}

int open(const char *path, int flags, ...) { RETURN_WITH_REST(flags, open_with_mode, AT_FDCWD, path, flags); }
int open64(const char *path, int flags, ...) { RETURN_WITH_REST(flags, open_with_mode, AT_FDCWD, path, flags); }
int openat(int folder, const char *path, int flags, ...) {
  RETURN_WITH_REST(flags, open_with_mode, folder, path, flags);
}
int openat64(int folder, const char *path, int flags, ...) {
  RETURN_WITH_REST(flags, open_with_mode, folder, path, flags);
}
int creat(const char *path, mode_t mode) {
  return open_and_explain(AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}
