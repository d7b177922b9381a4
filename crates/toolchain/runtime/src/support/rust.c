/* What Rust's standard library, and our replacements for parts of it, ask of the C library beyond POSIX's headers. */

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "primitives.h"
#include "stdio/streams.h"
#include "stdlib/arguments.h"

int __topdeck_get(void) { return read_input(); }
void __topdeck_put(int descriptor, unsigned char byte) { write_stream(byte, descriptor == 1 ? stdout : stderr); }
void __topdeck_flush(void) { __topdeck_tell_flush(0); }

void __topdeck_initialise_with_arguments(void (*initialise)(int, char **, char **)) {
  initialise(__topdeck_argument_count(), __topdeck_arguments(), __topdeck_first_environment());
}

/* The only thread ends with the program. */
int __cxa_atexit(void (*destructor)(void *), void *object, void *library);
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library) {
  return __cxa_atexit(destructor, object, library);
}

/* x86-64 Linux's numbers. */
enum { CALL_GETTID = 186, CALL_FUTEX = 202 };
enum { FUTEX_WAIT = 0, FUTEX_WAIT_BITSET = 9, FUTEX_FLAGS = 128, FUTEX_CLOCK_REALTIME = 256 };

/* Runs a thread that has not yet started, and says whether there was one. */
static bool (*run_next_thread)(void);
void __topdeck_set_scheduler(bool (*run_next)(void)) { run_next_thread = run_next; }

/* Only a new thread can end a wait, after which the caller looks again. So a wake has nobody to wake. */
static long futex(va_list list) {
  const unsigned *word = va_arg(list, const unsigned *);
  int operation = va_arg(list, int), command = operation % FUTEX_FLAGS;
  if (command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) return 0;
  if (*word != va_arg(list, unsigned)) return errno = EAGAIN, -1;
  if (run_next_thread && run_next_thread()) return 0;
  const struct timespec *time = va_arg(list, const struct timespec *);
  if (!time) __topdeck_abort("a thread waits for another that cannot run: each runs to its end, one at a time");
  clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  int failure = clock_nanosleep(clock, command == FUTEX_WAIT ? 0 : TIMER_ABSTIME, time, NULL);
  return errno = failure ? failure : ETIMEDOUT, -1;
}

long syscall(long number, ...) {
  if (number == CALL_GETTID) return getpid();
  if (number != CALL_FUTEX) return errno = ENOSYS, -1;
  va_list list;
  va_start(list, number);
  long result = futex(list);
  va_end(list);
  return result;
}

const char *gnu_get_libc_version(void) { return "2.36"; }

/* The library has another way for each of the rest, or reports the error. They look at no argument. */
#define GIVES(type, name, result)       \
  type stub_##name(void) __asm__(#name); \
  type stub_##name(void) { return result; }
#define FAILS(type, name) GIVES(type, name, (errno = ENOSYS, -1))

FAILS(int, sched_getaffinity)
FAILS(ssize_t, sendfile64)
FAILS(ssize_t, preadv)
FAILS(ssize_t, pwritev)
FAILS(ssize_t, recvmsg)
FAILS(ssize_t, sendmsg)
FAILS(int, accept4)
FAILS(int, __res_init)
FAILS(int, chroot)
FAILS(int, setgroups)
FAILS(int, waitid)

GIVES(int, posix_spawnp, ENOSYS)
GIVES(int, posix_spawnattr_init, ENOSYS)
GIVES(int, posix_spawnattr_setflags, ENOSYS)
GIVES(int, posix_spawnattr_setpgroup, ENOSYS)
GIVES(int, posix_spawnattr_setsigdefault, ENOSYS)
GIVES(int, posix_spawnattr_destroy, ENOSYS)
GIVES(int, posix_spawn_file_actions_init, ENOSYS)
GIVES(int, posix_spawn_file_actions_adddup2, ENOSYS)
GIVES(int, posix_spawn_file_actions_destroy, ENOSYS)
GIVES(int, pthread_setname_np, ENOSYS)

/* The library's own start and backtraces call these, where our replacements do not fit it. */
GIVES(int, pthread_getattr_np, ENOSYS)
GIVES(int, pthread_attr_getstack, ENOSYS)
GIVES(unsigned long, getauxval, 0)
GIVES(int, dl_iterate_phdr, 0)
GIVES(int, _Unwind_Backtrace, 0)
GIVES(unsigned long, _Unwind_GetIP, 0)
GIVES(unsigned long, _Unwind_GetCFA, 0)
GIVES(void *, _Unwind_FindEnclosingFunction, NULL)

#undef GIVES
#undef FAILS
