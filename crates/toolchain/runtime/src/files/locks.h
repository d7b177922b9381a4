/* What descriptors must do about the locks of fcntl. Each gives an errno or 0. */

#pragma once

#include <fcntl.h>

#include "files/descriptors.h"

/* struct flock, as a program with offsets of 64 bits has it. */
struct wide_lock {
  short type, origin;
  off64_t start, length;
  pid_t process;
};

/* `command` is F_GETLK, F_SETLK or F_SETLKW. */
static int lock_range(struct open_file *file, int command, struct wide_lock *lock);
static int lock_long_range(struct open_file *file, int command, struct flock *lock);
/* Closing any descriptor of a file drops them all. */
static void unlock_ranges(struct open_file *file);
