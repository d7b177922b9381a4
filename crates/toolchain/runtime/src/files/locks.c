/* flock, lockf and the locks of fcntl. The host takes real ones on its files. No other process can reach those in
 * memory, and the standard streams are beyond the deck's reach. */

#include "files/locks.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>

#include "files/host.h"
#include "time/wait.h"

#define LOCK_RETRY_TIME (10 * MILLISECOND)

static bool has_locked_ranges;

/* Whether to try again. If not, `status` is the result. */
static bool await_lock(int *status, bool waits) {
  uint64_t pause = LOCK_RETRY_TIME;
  if (*status != EAGAIN || !waits) return false;
  if (wait_for(&pause, WAIT_RESTARTS)) *status = EINTR;
  return *status == EAGAIN;
}

static int try_range(struct open_file *file, bool only_tests, const struct wide_lock *lock) {
  begin_request(HOST_LOCK_RANGE, file->handle);
  send_number(only_tests);
  send_number((uint64_t)lock->type);
  send_number((uint64_t)lock->origin);
  send_number((uint64_t)lock->start);
  send_number((uint64_t)lock->length);
  return call_host();
}

static int lock_range(struct open_file *file, int command, struct wide_lock *lock) {
  bool only_tests = command == F_GETLK;
  if (!has_opened_files || file->kind == STANDARD_FILE) return ENOLCK;
  if ((unsigned)lock->type > F_UNLCK || (unsigned)lock->origin > SEEK_END) return EINVAL;
  if (!only_tests && lock->type != F_UNLCK && !(lock->type == F_RDLCK ? file->can_read : file->can_write)) return EBADF;
  if (file->kind != HOST_FILE) {
    if (only_tests) lock->type = F_UNLCK;
    return 0;
  }
  has_locked_ranges = true;
  int status;
  do status = try_range(file, only_tests, lock);
  while (await_lock(&status, command == F_SETLKW));
  if (status || !only_tests || (lock->type = (short)receive_number()) == F_UNLCK) return status;
  lock->origin = SEEK_SET;
  lock->start = (off64_t)receive_number();
  lock->length = (off64_t)receive_number();
  lock->process = (pid_t)receive_number();
  return 0;
}

static int lock_long_range(struct open_file *file, int command, struct flock *lock) {
  struct wide_lock wide = {lock->l_type, lock->l_whence, lock->l_start, lock->l_len, lock->l_pid};
  int status = lock_range(file, command, &wide);
  if (status || command != F_GETLK) return status;
  if (wide.start != (off_t)wide.start || wide.length != (off_t)wide.length) return EOVERFLOW;
  *lock = (struct flock){wide.type, wide.origin, (off_t)wide.start, (off_t)wide.length, wide.process};
  return 0;
}

/* With the last descriptor, the host's own close does it. */
static void unlock_ranges(struct open_file *file) {
  if (has_locked_ranges && file->kind == HOST_FILE && file->references > 1)
    try_range(file, false, &(struct wide_lock){.type = F_UNLCK});
}

int lockf64(int descriptor, int command, off64_t length) {
  struct open_file *file = file_of(descriptor);
  if (!file || (unsigned)command > F_TEST) return conclude(file ? EINVAL : EBADF);
  short type = command == F_ULOCK ? F_UNLCK : command == F_TEST ? F_RDLCK : F_WRLCK;
  struct wide_lock lock = {type, SEEK_CUR, .length = length};
  int status = lock_range(file, command == F_TEST ? F_GETLK : command == F_LOCK ? F_SETLKW : F_SETLK, &lock);
  return conclude(!status && command == F_TEST && lock.type != F_UNLCK ? EACCES : status);
}

int lockf(int descriptor, int command, off_t length) { return lockf64(descriptor, command, length); }

/* Unlike a range, this belongs to the open file, so a program can be kept out by itself. */
static int try_whole(struct open_file *file, int operation) {
  if (file->kind == HOST_FILE) {
    begin_request(HOST_LOCK_WHOLE, file->handle);
    send_number((unsigned)operation);
    return call_host();
  }
  file->lock = 0;
  if (operation == LOCK_UN || !file->node) return 0;
  for (int descriptor = 0; descriptor < MOST_DESCRIPTORS; descriptor++) {
    const struct open_file *other = file_in_table(descriptor);
    if (other && other->node == file->node && other->lock && (other->lock == LOCK_EX || operation == LOCK_EX))
      return EAGAIN;
  }
  file->lock = (unsigned char)operation;
  return 0;
}

int flock(int descriptor, int flags) {
  struct open_file *file = file_of(descriptor);
  int operation = flags & ~LOCK_NB, status;
  if (operation != LOCK_SH && operation != LOCK_EX && operation != LOCK_UN) return conclude(EINVAL);
  if (!file || !has_opened_files || file->kind == STANDARD_FILE) return conclude(file ? ENOLCK : EBADF);
  do status = try_whole(file, operation);
  while (await_lock(&status, !(flags & LOCK_NB)));
  return conclude(status);
}
