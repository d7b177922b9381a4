#ifndef _BITS_PTHREAD_H
#define _BITS_PTHREAD_H

/* The types of <pthread.h>. None is larger than glibc's, and a mutex has its kind in the same place. */

typedef unsigned long pthread_t;
typedef unsigned pthread_key_t;
typedef int pthread_once_t;
typedef volatile int pthread_spinlock_t;

typedef struct {
  __SIZE_TYPE__ __stack_size, __guard_size;
  int __detach_state;
} pthread_attr_t;

typedef struct {
  int __locks, __unused[sizeof(long) == 8 ? 3 : 2], __kind;
} pthread_mutex_t;

typedef struct {
  int __kind;
} pthread_mutexattr_t;

typedef struct {
  int __clock;
} pthread_cond_t;

typedef struct {
  int __clock;
} pthread_condattr_t;

typedef struct {
  int __readers, __is_written;
} pthread_rwlock_t;

typedef struct {
  int __unused;
} pthread_rwlockattr_t;

typedef struct {
  unsigned __count;
} pthread_barrier_t;

typedef struct {
  int __unused;
} pthread_barrierattr_t;

#endif
