/* The table of descriptors. */

#include "files/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "files/host.h"
#include "files/locks.h"
#include "files/memory.h"
#include "stdio/streams.h"
#include "terminal/input.h"

static struct open_file *descriptor_table[MOST_DESCRIPTORS];
static bool descriptor_closes_on_exec[MOST_DESCRIPTORS];

static void start_descriptors(void) {
  static struct open_file standard[3];
  if (has_descriptors) return;
  has_descriptors = true;
#pragma nounroll
  for (unsigned stream = 0; stream < 3; stream++) {
    struct open_file *file = descriptor_table[stream] = &standard[stream];
    file->handle = stream;
    file->can_read = stream == STDIN_FILENO;
    file->can_write = stream != STDIN_FILENO;
    /* One is never given up. */
    file->references = 2;
  }
}

static struct open_file *file_in_table(int descriptor) {
  return (unsigned)descriptor < MOST_DESCRIPTORS ? descriptor_table[descriptor] : NULL;
}

static struct open_file *file_of(int descriptor) {
  start_descriptors();
  return file_in_table(descriptor);
}

static int standard_stream_of(int descriptor) {
  if (!has_descriptors) return (unsigned)descriptor <= STDERR_FILENO ? descriptor : -1;
  struct open_file *file = file_in_table(descriptor);
  return !file ? -1 : file->kind == STANDARD_FILE ? (int)file->handle : 3;
}

static int free_descriptor(int least) {
  while (file_of(least)) least++;
  return least < MOST_DESCRIPTORS ? least : -1;
}

static void set_descriptor(int descriptor, struct open_file *file, bool closes_on_exec) {
  descriptor_table[descriptor] = file;
  descriptor_closes_on_exec[descriptor] = closes_on_exec;
}

static struct open_file *new_open_file(enum file_kind kind, int flags) {
  struct open_file *file = calloc(1, sizeof *file);
  if (!file) return NULL;
  file->kind = kind;
  file->references = 1;
  file->can_read = (flags & O_ACCMODE) != O_WRONLY;
  file->can_write = (flags & O_ACCMODE) != O_RDONLY;
  file->appends = flags & O_APPEND;
  file->never_waits = flags & O_NONBLOCK;
  return file;
}

static int release_file(struct open_file *file) {
  int status = flush_file(file);
  if (--file->references || !(has_opened_files || has_buffer_files)) return status;
  if (file->kind == HOST_FILE) {
    begin_request(HOST_CLOSE, file->handle);
    call_host();
  }
  if (has_opened_files && file->node) release_node(file->node);
  free(file);
  return status;
}

static int close_descriptor(int descriptor) {
  struct open_file *file = file_of(descriptor);
  if (!file) return EBADF;
  descriptor_table[descriptor] = NULL;
  unlock_ranges(file);
  forget_handles();
  return release_file(file);
}

static void copy_descriptor(int from, int to, bool closes_on_exec) {
  struct open_file *file = file_of(from);
  file->references++;
  close_descriptor(to);
  set_descriptor(to, file, closes_on_exec);
}

int close(int descriptor) {
  move_stream(descriptor);
  return conclude(close_descriptor(descriptor));
}

static int duplicate_descriptor(int descriptor, int least, bool closes_on_exec) {
  if (!file_of(descriptor)) return conclude(EBADF);
  if ((unsigned)least >= MOST_DESCRIPTORS) return conclude(EINVAL);
  int copy = free_descriptor(least);
  if (copy < 0) return conclude(EMFILE);
  copy_descriptor(descriptor, copy, closes_on_exec);
  return copy;
}

int dup(int descriptor) { return duplicate_descriptor(descriptor, 0, false); }

int dup3(int from, int to, int flags) {
  if (!file_of(from) || (unsigned)to >= MOST_DESCRIPTORS) return conclude(EBADF);
  if (from == to) return conclude(EINVAL);
  move_stream(to);
  copy_descriptor(from, to, flags & O_CLOEXEC);
  return to;
}

int dup2(int from, int to) { return from == to && file_of(from) ? to : dup3(from, to, 0); }

static int flags_of(const struct open_file *file) {
  int access = !file->can_write ? O_RDONLY : file->can_read ? O_RDWR : O_WRONLY;
  return access + (file->appends ? O_APPEND : 0) + (file->never_waits ? O_NONBLOCK : 0);
}

static int set_appends(struct open_file *file, bool appends) {
  if (has_opened_files && file->kind == HOST_FILE && file->appends != appends) {
    begin_request(HOST_SET_APPENDS, file->handle);
    send_number(appends);
    int status = call_host();
    if (status) return status;
  }
  file->appends = appends;
  return 0;
}

static int control_file(int descriptor, int command, bool is_wide, va_list arguments) {
  struct open_file *file = file_of(descriptor);
  if (!file) return conclude(EBADF);
  switch (command) {
    case F_DUPFD:
    case F_DUPFD_CLOEXEC: return duplicate_descriptor(descriptor, va_arg(arguments, int), command == F_DUPFD_CLOEXEC);
    case F_GETFD: return descriptor_closes_on_exec[descriptor];
    case F_SETFD: descriptor_closes_on_exec[descriptor] = va_arg(arguments, int) & FD_CLOEXEC; return 0;
    case F_GETFL:
      if (standard_stream_of(descriptor) == STDIN_FILENO) file->never_waits = input_is_nonblocking();
      return flags_of(file);
    case F_SETFL: {
      int flags = va_arg(arguments, int);
      if (conclude(set_appends(file, flags & O_APPEND))) return -1;
      file->never_waits = flags & O_NONBLOCK;
      if (standard_stream_of(descriptor) == STDIN_FILENO) set_input_nonblocking(file->never_waits);
      return 0;
    }
    case F_GETLK:
    case F_SETLK:
    case F_SETLKW: {
      void *lock = va_arg(arguments, void *);
      return conclude(is_wide ? lock_range(file, command, lock) : lock_long_range(file, command, lock));
    }
    default: return conclude(EINVAL);
  }
}

int fcntl(int descriptor, int command, ...) { RETURN_WITH_REST(command, control_file, descriptor, command, false); }
int fcntl64(int descriptor, int command, ...) { RETURN_WITH_REST(command, control_file, descriptor, command, true); }

static int check_open(int descriptor) { return standard_stream_of(descriptor) < 0 ? EBADF : 0; }

int posix_fadvise(int descriptor, off_t, off_t, int) { return check_open(descriptor); }
int posix_fadvise64(int descriptor, off64_t, off64_t, int) { return check_open(descriptor); }

int isatty(int descriptor) {
  int stream = standard_stream_of(descriptor);
  if ((unsigned)stream <= STDERR_FILENO && __topdeck_ask_stream_kind((unsigned)stream) == STREAM_TERMINAL) return 1;
  errno = stream < 0 ? EBADF : ENOTTY;
  return 0;
}

char *ttyname(int descriptor) { return isatty(descriptor) ? "/dev/tty" : NULL; }
