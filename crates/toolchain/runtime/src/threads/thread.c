/* The one thread: its identity, its keys and its end. */

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

#include "primitives.h"

/* With one thread, many of these give the same answer whatever they are asked. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"

enum { ONLY_THREAD = 1, MOST_KEYS = 128, DESTRUCTOR_PASSES = 4, USUAL_STACK = 8 << 20, LEAST_STACK = 16384 };

pthread_t pthread_self(void) { return ONLY_THREAD; }
int pthread_equal(pthread_t a, pthread_t b) { return a == b; }
int sched_yield(void) { return 0; }

int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes, void *(*start)(void *),
                   void *restrict argument) {
  *thread = 0;
  return EAGAIN;
}

/* A program that names another thread has not noticed that it failed to start, and would go on without its work. */
static void expect_only_thread(pthread_t thread) {
  if (thread != ONLY_THREAD) __topdeck_abort("this thread was never started: the card machine has only one");
}

int pthread_join(pthread_t thread, void **result) { return expect_only_thread(thread), EDEADLK; }
int pthread_detach(pthread_t thread) { return expect_only_thread(thread), 0; }

/* fork always fails, so the handlers are never due. */
int pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) { return 0; }

int pthread_once(pthread_once_t *has_run, void (*function)(void)) {
  if (!*has_run) function();
  *has_run = true;
  return 0;
}

static bool key_is_taken[MOST_KEYS];
static void *key_values[MOST_KEYS];
static void (*key_destructors[MOST_KEYS])(void *);

static bool is_key(pthread_key_t key) { return key < MOST_KEYS && key_is_taken[key]; }

int pthread_key_create(pthread_key_t *result, void (*destructor)(void *)) {
  for (pthread_key_t key = 0; key < MOST_KEYS; key++) {
    if (key_is_taken[key]) continue;
    key_is_taken[key] = true;
    key_destructors[key] = destructor;
    *result = key;
    return 0;
  }
  return EAGAIN;
}

int pthread_key_delete(pthread_key_t key) {
  if (!is_key(key)) return EINVAL;
  key_is_taken[key] = false;
  key_values[key] = NULL;
  return 0;
}

void *pthread_getspecific(pthread_key_t key) { return key < MOST_KEYS ? key_values[key] : NULL; }

int pthread_setspecific(pthread_key_t key, const void *value) {
  if (!is_key(key)) return EINVAL;
  key_values[key] = (void *)value;
  return 0;
}

static struct __cleanup *innermost_cleanup;

void __topdeck_push_cleanup(struct __cleanup *cleanup) {
  cleanup->__outer = innermost_cleanup;
  innermost_cleanup = cleanup;
}

void __topdeck_pop_cleanup(int runs) {
  struct __cleanup *cleanup = innermost_cleanup;
  innermost_cleanup = cleanup->__outer;
  if (runs) cleanup->__function(cleanup->__argument);
}

void pthread_exit(void *result) {
  while (innermost_cleanup) __topdeck_pop_cleanup(true);
  for (unsigned i = 0; i < DESTRUCTOR_PASSES * MOST_KEYS; i++) {
    pthread_key_t key = i % MOST_KEYS;
    void *value = key_values[key];
    key_values[key] = NULL;
    if (value && key_destructors[key]) key_destructors[key](value);
  }
  exit(0);
}

/* The thread may cancel itself. That takes effect in pthread_testcancel. */
static bool is_cancelled;
static int cancel_state, cancel_type;

static int exchange_setting(int *setting, int value, int *old) {
  if (value != 0 && value != 1) return EINVAL;
  if (old) *old = *setting;
  *setting = value;
  return 0;
}

int pthread_setcancelstate(int state, int *old) { return exchange_setting(&cancel_state, state, old); }
int pthread_setcanceltype(int type, int *old) { return exchange_setting(&cancel_type, type, old); }

void pthread_testcancel(void) {
  if (is_cancelled && cancel_state == PTHREAD_CANCEL_ENABLE) pthread_exit(PTHREAD_CANCELED);
}

int pthread_cancel(pthread_t thread) {
  expect_only_thread(thread);
  is_cancelled = true;
  if (cancel_type == PTHREAD_CANCEL_ASYNCHRONOUS) pthread_testcancel();
  return 0;
}

int pthread_attr_init(pthread_attr_t *it) { return *it = (pthread_attr_t){.__stack_size = USUAL_STACK}, 0; }
int pthread_attr_destroy(pthread_attr_t *it) { return 0; }
int pthread_attr_getdetachstate(const pthread_attr_t *it, int *state) { return *state = it->__detach_state, 0; }
int pthread_attr_getstacksize(const pthread_attr_t *it, size_t *size) { return *size = it->__stack_size, 0; }
int pthread_attr_getguardsize(const pthread_attr_t *it, size_t *size) { return *size = it->__guard_size, 0; }
int pthread_attr_setguardsize(pthread_attr_t *it, size_t size) { return it->__guard_size = size, 0; }
int pthread_attr_setscope(pthread_attr_t *it, int scope) { return scope == PTHREAD_SCOPE_SYSTEM ? 0 : ENOTSUP; }

int pthread_attr_setdetachstate(pthread_attr_t *it, int state) {
  return exchange_setting(&it->__detach_state, state, NULL);
}

int pthread_attr_setstacksize(pthread_attr_t *it, size_t size) {
  if (size < LEAST_STACK) return EINVAL;
  it->__stack_size = size;
  return 0;
}

#pragma clang diagnostic pop
