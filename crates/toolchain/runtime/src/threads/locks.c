/* Mutexes and their kin, for one thread. A wait that only another thread could end lasts until its deadline, and
 * with no deadline it stops the run. */

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

#include "primitives.h"

/* With one thread, many of these give the same answer whatever they are asked. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"

static __NORETURN void deadlock(void) {
  __topdeck_abort("this waits for another thread, and the card machine has only one");
}

static int wait_out(clockid_t clock, const struct timespec *deadline) {
  const long second = 1000000000;
  if (deadline->tv_nsec < 0 || deadline->tv_nsec >= second) return EINVAL;
  struct timespec now;
  clock_gettime(clock, &now);
  bool borrows = deadline->tv_nsec < now.tv_nsec;
  struct timespec rest = {deadline->tv_sec - now.tv_sec - borrows, deadline->tv_nsec - now.tv_nsec + borrows * second};
  if (rest.tv_sec >= 0) nanosleep(&rest, NULL);
  return ETIMEDOUT;
}

int pthread_mutexattr_init(pthread_mutexattr_t *it) { return it->__kind = PTHREAD_MUTEX_DEFAULT, 0; }
int pthread_mutexattr_destroy(pthread_mutexattr_t *it) { return 0; }
int pthread_mutexattr_gettype(const pthread_mutexattr_t *it, int *kind) { return *kind = it->__kind, 0; }

int pthread_mutexattr_settype(pthread_mutexattr_t *it, int kind) {
  if (kind < PTHREAD_MUTEX_NORMAL || kind > PTHREAD_MUTEX_ERRORCHECK) return EINVAL;
  it->__kind = kind;
  return 0;
}

int pthread_mutex_init(pthread_mutex_t *restrict mutex, const pthread_mutexattr_t *restrict attributes) {
  mutex->__locks = 0;
  mutex->__kind = attributes ? attributes->__kind : PTHREAD_MUTEX_DEFAULT;
  return 0;
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) { return mutex->__locks ? EBUSY : 0; }

int pthread_mutex_trylock(pthread_mutex_t *mutex) {
  if (mutex->__locks && mutex->__kind != PTHREAD_MUTEX_RECURSIVE) return EBUSY;
  mutex->__locks++;
  return 0;
}

int pthread_mutex_lock(pthread_mutex_t *mutex) {
  if (pthread_mutex_trylock(mutex) == 0) return 0;
  if (mutex->__kind != PTHREAD_MUTEX_ERRORCHECK) deadlock();
  return EDEADLK;
}

int pthread_mutex_timedlock(pthread_mutex_t *restrict mutex, const struct timespec *restrict deadline) {
  if (pthread_mutex_trylock(mutex) == 0) return 0;
  return mutex->__kind == PTHREAD_MUTEX_ERRORCHECK ? EDEADLK : wait_out(CLOCK_REALTIME, deadline);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  if (!mutex->__locks) return mutex->__kind == PTHREAD_MUTEX_NORMAL ? 0 : EPERM;
  mutex->__locks--;
  return 0;
}

int pthread_condattr_init(pthread_condattr_t *it) { return it->__clock = CLOCK_REALTIME, 0; }
int pthread_condattr_destroy(pthread_condattr_t *it) { return 0; }

int pthread_condattr_setclock(pthread_condattr_t *it, int clock) {
  if (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC) return EINVAL;
  it->__clock = clock;
  return 0;
}

int pthread_cond_init(pthread_cond_t *restrict condition, const pthread_condattr_t *restrict attributes) {
  condition->__clock = attributes ? attributes->__clock : CLOCK_REALTIME;
  return 0;
}

int pthread_cond_destroy(pthread_cond_t *condition) { return 0; }
int pthread_cond_signal(pthread_cond_t *condition) { return 0; }
int pthread_cond_broadcast(pthread_cond_t *condition) { return 0; }
int pthread_cond_wait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex) { deadlock(); }

int pthread_cond_timedwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           const struct timespec *restrict deadline) {
  return wait_out(condition->__clock, deadline);
}

int pthread_rwlock_init(pthread_rwlock_t *restrict lock, const pthread_rwlockattr_t *restrict attributes) {
  lock->__readers = lock->__is_written = 0;
  return 0;
}

int pthread_rwlock_destroy(pthread_rwlock_t *lock) { return 0; }
int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock) { return lock->__is_written ? EBUSY : (lock->__readers++, 0); }
int pthread_rwlock_rdlock(pthread_rwlock_t *lock) { return pthread_rwlock_tryrdlock(lock) ? EDEADLK : 0; }

int pthread_rwlock_trywrlock(pthread_rwlock_t *lock) {
  if (lock->__readers || lock->__is_written) return EBUSY;
  lock->__is_written = true;
  return 0;
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock) {
  if (lock->__readers) deadlock();
  return pthread_rwlock_trywrlock(lock) ? EDEADLK : 0;
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
  if (lock->__readers) lock->__readers--;
  lock->__is_written = false;
  return 0;
}

int pthread_spin_init(pthread_spinlock_t *lock, int is_shared) { return *lock = false, 0; }
int pthread_spin_destroy(pthread_spinlock_t *lock) { return 0; }
int pthread_spin_trylock(pthread_spinlock_t *lock) { return *lock ? EBUSY : (*lock = true, 0); }
int pthread_spin_unlock(pthread_spinlock_t *lock) { return *lock = false, 0; }

int pthread_spin_lock(pthread_spinlock_t *lock) {
  if (pthread_spin_trylock(lock)) deadlock();
  return 0;
}

int pthread_barrier_init(pthread_barrier_t *restrict barrier, const pthread_barrierattr_t *restrict attributes,
                         unsigned count) {
  barrier->__count = count;
  return count ? 0 : EINVAL;
}

int pthread_barrier_destroy(pthread_barrier_t *barrier) { return 0; }

int pthread_barrier_wait(pthread_barrier_t *barrier) {
  if (barrier->__count > 1) deadlock();
  return PTHREAD_BARRIER_SERIAL_THREAD;
}

int sem_init(sem_t *semaphore, int is_shared, unsigned value) {
  if (value > INT_MAX) return errno = EINVAL, -1;
  semaphore->__value = (int)value;
  return 0;
}

int sem_destroy(sem_t *semaphore) { return 0; }
int sem_getvalue(sem_t *restrict semaphore, int *restrict value) { return *value = semaphore->__value, 0; }
int sem_post(sem_t *it) { return it->__value == INT_MAX ? (errno = EOVERFLOW, -1) : (it->__value++, 0); }
int sem_trywait(sem_t *it) { return it->__value == 0 ? (errno = EAGAIN, -1) : (it->__value--, 0); }

int sem_wait(sem_t *semaphore) {
  if (sem_trywait(semaphore)) deadlock();
  return 0;
}

int sem_timedwait(sem_t *restrict semaphore, const struct timespec *restrict deadline) {
  return sem_trywait(semaphore) == 0 ? 0 : (errno = wait_out(CLOCK_REALTIME, deadline), -1);
}

#pragma clang diagnostic pop
