#ifndef _SEMAPHORE_H
#define _SEMAPHORE_H

#include <bits/common.h>

__BEGIN_DECLS

typedef struct {
  int __value;
} sem_t;
struct timespec;

int sem_init(sem_t *, int, unsigned);
int sem_destroy(sem_t *);
int sem_post(sem_t *);
int sem_wait(sem_t *);
int sem_trywait(sem_t *);
int sem_timedwait(sem_t *__restrict, const struct timespec *__restrict);
int sem_getvalue(sem_t *__restrict, int *__restrict);

__END_DECLS

#endif
