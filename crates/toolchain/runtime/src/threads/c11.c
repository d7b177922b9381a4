/* <threads.h>, by way of <pthread.h>. */

#include <errno.h>
#include <pthread.h>
#include <threads.h>

static int thread_status(int error) {
  return !error ? thrd_success : error == EBUSY ? thrd_busy : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

int thrd_create(thrd_t *thread, thrd_start_t start, void *argument) {
  (void)start;
  return thread_status(pthread_create(thread, NULL, NULL, argument));
}

int thrd_join(thrd_t thread, int *result) { return (void)result, thread_status(pthread_join(thread, NULL)); }
int thrd_detach(thrd_t thread) { return thread_status(pthread_detach(thread)); }
void thrd_exit(int result) { (void)result, pthread_exit(NULL); }
thrd_t thrd_current(void) { return pthread_self(); }
int thrd_equal(thrd_t a, thrd_t b) { return a == b; }
void thrd_yield(void) {}
void call_once(once_flag *flag, void (*function)(void)) { pthread_once(&flag->__once, function); }

int thrd_sleep(const struct timespec *duration, struct timespec *rest) {
  return nanosleep(duration, rest) == 0 ? 0 : errno == EINTR ? -1 : -2;
}

int mtx_init(mtx_t *mutex, int type) {
  pthread_mutexattr_t attributes = {type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL};
  return thread_status(pthread_mutex_init(mutex, &attributes));
}

void mtx_destroy(mtx_t *mutex) { pthread_mutex_destroy(mutex); }
int mtx_lock(mtx_t *mutex) { return thread_status(pthread_mutex_lock(mutex)); }
int mtx_trylock(mtx_t *mutex) { return thread_status(pthread_mutex_trylock(mutex)); }
int mtx_unlock(mtx_t *mutex) { return thread_status(pthread_mutex_unlock(mutex)); }

int mtx_timedlock(mtx_t *restrict mutex, const struct timespec *restrict deadline) {
  return thread_status(pthread_mutex_timedlock(mutex, deadline));
}

int cnd_init(cnd_t *condition) { return thread_status(pthread_cond_init(condition, NULL)); }
void cnd_destroy(cnd_t *condition) { pthread_cond_destroy(condition); }
int cnd_signal(cnd_t *condition) { return thread_status(pthread_cond_signal(condition)); }
int cnd_broadcast(cnd_t *condition) { return thread_status(pthread_cond_broadcast(condition)); }
int cnd_wait(cnd_t *condition, mtx_t *mutex) { return thread_status(pthread_cond_wait(condition, mutex)); }

int cnd_timedwait(cnd_t *restrict condition, mtx_t *restrict mutex, const struct timespec *restrict deadline) {
  return thread_status(pthread_cond_timedwait(condition, mutex, deadline));
}

int tss_create(tss_t *key, tss_dtor_t destructor) { return thread_status(pthread_key_create(key, destructor)); }
void tss_delete(tss_t key) { pthread_key_delete(key); }
void *tss_get(tss_t key) { return pthread_getspecific(key); }
int tss_set(tss_t key, void *value) { return thread_status(pthread_setspecific(key, value)); }
