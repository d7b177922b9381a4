#ifndef _BITS_SIGSET_H
#define _BITS_SIGSET_H

/* As large as glibc's. Signal n is bit n - 1. */
typedef struct {
  unsigned long __val[128 / sizeof(long)];
} sigset_t;

#endif
