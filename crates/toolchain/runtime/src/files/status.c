/* A file's type, size, permissions and times. Every file belongs to the one user that a deck has. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>
#include <utime.h>

#include "files/host.h"
#include "files/memory.h"
#include "files/paths.h"

static struct timespec receive_time(void) {
  time_t seconds = (time_t)receive_number();
  return (struct timespec){seconds, (long)receive_number()};
}

static void receive_status(struct stat64 *status) {
  status->st_dev = receive_number();
  status->st_ino = (ino_t)receive_number();
  status->st_mode = (mode_t)receive_number();
  status->st_nlink = (nlink_t)receive_number();
  status->st_size = (off64_t)receive_number();
  status->st_atim = receive_time();
  status->st_mtim = receive_time();
  status->st_ctim = receive_time();
}

/* These all lie on device 0, which is none of the host's. */
static void describe_own(struct stat64 *status, ino_t inode, mode_t mode, off64_t size, struct timespec time) {
  status->st_dev = 0;
  status->st_ino = inode;
  status->st_mode = mode;
  status->st_nlink = 1;
  status->st_size = size;
  status->st_atim = status->st_mtim = status->st_ctim = time;
}

static void complete_status(struct stat64 *status) {
  status->st_uid = getuid();
  status->st_gid = getgid();
  status->st_rdev = 0;
  status->st_blksize = PAGE_BYTES;
  status->st_blocks = (blkcnt_t)(((uint64_t)status->st_size + S_BLKSIZE - 1) / S_BLKSIZE);
}

/* The inodes of streams and devices lie above those of the files in memory. */
static int describe_stream(struct stat64 *status, unsigned number, unsigned long long kind) {
  mode_t type = kind == STREAM_TERMINAL ? S_IFCHR : kind == STREAM_FILE ? S_IFREG : S_IFIFO;
  off64_t size = kind == STREAM_FILE && number == STDIN_FILENO ? (off64_t)__topdeck_ask_input_length(0) : 0;
  describe_own(status, INT_MAX - number, type + 0666, size, (struct timespec){0});
  complete_status(status);
  return 0;
}

static int describe_path(int folder, const char *path, struct stat64 *status, bool follows_link) {
  begin_request(HOST_STATUS, follows_link);
  int failure = call_host_on(folder, path);
  if (!failure) {
    receive_status(status);
  } else {
    if (failure != IN_MEMORY || (failure = find_node(folder, path))) return failure;
    struct node *node = looked_up.node;
    mode_t type = node->is_folder ? S_IFDIR : S_IFREG;
    describe_own(status, node->number, type + node->permissions, node->flushed_size, node->modified);
    status->st_nlink = node->parent != NULL;
  }
  complete_status(status);
  return 0;
}

int fstat64(int descriptor, struct stat64 *status) {
  int stream = standard_stream_of(descriptor);
  if (stream < 0) return conclude(EBADF);
  if (!has_opened_files || stream <= STDERR_FILENO)
    return describe_stream(status, (unsigned)stream, __topdeck_ask_stream_kind((unsigned)stream));
  enum file_kind kind = file_in_table(descriptor)->kind;
  if (kind >= NULL_DEVICE) return describe_stream(status, kind, STREAM_TERMINAL);
  return conclude(describe_path(descriptor, own_file, status, true));
}

int fstatat64(int folder, const char *restrict path, struct stat64 *restrict status, int flags) {
  if (flags & AT_EMPTY_PATH && !*path) return fstat64(folder, status);
  unsigned device = device_of(path);
  if (device <= STDERR_FILENO) return fstat64((int)device, status);
  if (device != NO_DEVICE) return describe_stream(status, kind_of_device(device), STREAM_TERMINAL);
  return conclude_path(describe_path(folder, path, status, !(flags & AT_SYMLINK_NOFOLLOW)));
}

int stat64(const char *restrict path, struct stat64 *restrict status) { return fstatat64(AT_FDCWD, path, status, 0); }

int lstat64(const char *restrict path, struct stat64 *restrict status) {
  return fstatat64(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

/* The two structures have one layout. */
static int check_long_size(int result, const struct stat *status) {
  return !result && ((const struct stat64 *)status)->st_size > LONG_MAX ? conclude(EOVERFLOW) : result;
}

int fstatat(int folder, const char *restrict path, struct stat *restrict status, int flags) {
  return check_long_size(fstatat64(folder, path, (struct stat64 *)status, flags), status);
}

int fstat(int descriptor, struct stat *status) {
  return check_long_size(fstat64(descriptor, (struct stat64 *)status), status);
}
int stat(const char *restrict path, struct stat *restrict status) { return fstatat(AT_FDCWD, path, status, 0); }
int lstat(const char *restrict path, struct stat *restrict status) {
  return fstatat(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

int faccessat(int folder, const char *path, int wanted, int flags) {
  struct stat64 status;
  if ((unsigned)wanted > (R_OK | W_OK | X_OK)) return conclude(EINVAL);
  if (fstatat64(folder, path, &status, flags & AT_SYMLINK_NOFOLLOW)) return -1;
  return conclude((status.st_mode / S_IXUSR & (mode_t)wanted) == (mode_t)wanted ? 0 : EACCES);
}

int access(const char *path, int wanted) { return faccessat(AT_FDCWD, path, wanted, 0); }

int fchmodat(int folder, const char *path, mode_t mode, int) {
  begin_request(HOST_SET_MODE, mode & 0777);
  int status = call_host_on(folder, path);
  if (status == IN_MEMORY && !(status = find_node(folder, path))) looked_up.node->permissions = mode & 0777;
  return conclude_path(status);
}

int chmod(const char *path, mode_t mode) { return fchmodat(AT_FDCWD, path, mode, 0); }
int fchmod(int descriptor, mode_t mode) { return fchmodat(descriptor, own_file, mode, 0); }

static int check_owner(uid_t user, gid_t group) {
  return conclude((user == (uid_t)-1 || user == getuid()) && (group == (gid_t)-1 || group == getgid()) ? 0 : EPERM);
}

int fchownat(int folder, const char *path, uid_t user, gid_t group, int flags) {
  return faccessat(folder, path, F_OK, flags) ? -1 : check_owner(user, group);
}

int chown(const char *path, uid_t user, gid_t group) { return fchownat(AT_FDCWD, path, user, group, 0); }
int lchown(const char *path, uid_t user, gid_t group) {
  return fchownat(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW);
}
int fchown(int descriptor, uid_t user, gid_t group) {
  return file_of(descriptor) ? check_owner(user, group) : conclude(EBADF);
}

int utimensat(int folder, const char *path, const struct timespec times[2], int flags) {
  struct timespec now = {0, UTIME_NOW}, accessed = times ? times[0] : now, modified = times ? times[1] : now;
  begin_request(HOST_SET_TIMES, !(flags & AT_SYMLINK_NOFOLLOW));
  send_number((uint64_t)accessed.tv_sec);
  send_number((uint64_t)accessed.tv_nsec);
  send_number((uint64_t)modified.tv_sec);
  send_number((uint64_t)modified.tv_nsec);
  int status = call_host_on(folder, path);
  if (status == IN_MEMORY && !(status = find_node(folder, path))) {
    if (modified.tv_nsec == UTIME_NOW) timespec_get(&modified, TIME_UTC);
    if (modified.tv_nsec != UTIME_OMIT) looked_up.node->modified = modified;
  }
  return conclude_path(status);
}

int futimens(int descriptor, const struct timespec times[2]) { return utimensat(descriptor, own_file, times, 0); }

static int set_microsecond_times(int folder, const char *path, const struct timeval times[2]) {
  if (!times) return utimensat(folder, path, NULL, 0);
  struct timespec finer[] = {{times[0].tv_sec, times[0].tv_usec * 1000}, {times[1].tv_sec, times[1].tv_usec * 1000}};
  return utimensat(folder, path, finer, 0);
}

int utimes(const char *path, const struct timeval times[2]) { return set_microsecond_times(AT_FDCWD, path, times); }
int futimes(int descriptor, const struct timeval times[2]) {
  return set_microsecond_times(descriptor, own_file, times);
}

int utime(const char *path, const struct utimbuf *times) {
  return utimensat(AT_FDCWD, path, times ? (struct timespec[]){{times->actime, 0}, {times->modtime, 0}} : NULL, 0);
}
