/* The clocks, in nanoseconds.
 *
 * They are the host's. With none to ask, or one that wants the run to repeat, they are made up: the dice choose the
 * date, each look at a clock takes a millisecond, and a sleep takes as long as it asks. */

#include <errno.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <time.h>

#include "primitives.h"
#include "signal/signals.h"
#include "time/wait.h"

/* Linux counts a process's times in hundredths of a second. */
#define CLOCK_TICK (10 * MILLISECOND)

static uint64_t start_time, made_up_busy_time, made_up_sleep_time;

static void count_wait(uint64_t time) { made_up_sleep_time += time; }
static uint64_t elapsed_time(void) { return __topdeck_ask_elapsed_time(made_up_busy_time + made_up_sleep_time); }

static uint64_t look_at_elapsed_time(void) {
  made_up_busy_time += MILLISECOND;
  return elapsed_time();
}

static uint64_t busy_time(void) {
  notice_signals();
  return __topdeck_ask_busy_time(made_up_busy_time += MILLISECOND);
}

static uint64_t monotonic_time(void) {
  notice_signals();
  return look_at_elapsed_time();
}

/* One of the 20^6 seconds that follow the start of 2026, which are about two years. */
static uint64_t made_up_start_time(void) {
  uint32_t second = 0;
  for (int roll = 0; roll < 6; roll++) second = second * 20 + __topdeck_rand20();
  return (1767225600 + second) * SECOND;
}

static uint64_t calendar_time(void) {
  if (!start_time) start_time = __topdeck_ask_start_time(0);
  if (!start_time) start_time = made_up_start_time();
  return start_time + monotonic_time();
}

static bool is_clock(clockid_t clock) {
  if (clock >= CLOCK_REALTIME && clock <= CLOCK_BOOTTIME) return true;
  errno = EINVAL;
  return false;
}

static bool look_at_clock(clockid_t clock, uint64_t *time) {
  if (!is_clock(clock)) return false;
  if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE) *time = calendar_time();
  else if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) *time = busy_time();
  else *time = monotonic_time();
  return true;
}

static struct timespec as_timespec(uint64_t time) {
  return (struct timespec){(time_t)(time / SECOND), (long)(time % SECOND)};
}

static struct timeval as_timeval(uint64_t time) {
  return (struct timeval){(time_t)(time / SECOND), (long)(time % SECOND / MICROSECOND)};
}

static bool read_time(time_t seconds, long parts, uint64_t part, uint64_t *time) {
  if (seconds < 0 || parts < 0 || parts >= (long)(SECOND / part)) return errno = EINVAL, false;
  *time = ((uint64_t)seconds < UINT32_MAX ? (uint64_t)seconds : UINT32_MAX) * SECOND + (uint64_t)parts * part;
  return true;
}

static bool read_timespec(const struct timespec *given, uint64_t *time) {
  return read_time(given->tv_sec, given->tv_nsec, 1, time);
}

static bool read_timeval(const struct timeval *given, uint64_t *time) {
  return read_time(given->tv_sec, given->tv_usec, MICROSECOND, time);
}

time_t time(time_t *result) {
  time_t now = (time_t)(calendar_time() / SECOND);
  if (result) *result = now;
  return now;
}

clock_t clock(void) { return (clock_t)(busy_time() / (SECOND / CLOCKS_PER_SEC)); }

int timespec_get(struct timespec *result, int base) {
  if (base != TIME_UTC) return 0;
  *result = as_timespec(calendar_time());
  return base;
}

int timespec_getres(struct timespec *result, int base) {
  if (base != TIME_UTC) return 0;
  if (result) *result = as_timespec(1);
  return base;
}

int clock_gettime(clockid_t clock, struct timespec *result) {
  uint64_t now;
  if (!look_at_clock(clock, &now)) return -1;
  *result = as_timespec(now);
  return 0;
}

int clock_getres(clockid_t clock, struct timespec *result) {
  if (!is_clock(clock)) return -1;
  if (result) *result = as_timespec(1);
  return 0;
}

int gettimeofday(struct timeval *restrict result, void *restrict zone) {
  struct timeval now = as_timeval(calendar_time());
  if (result) *result = now;
  if (zone) *(struct timezone *)zone = (struct timezone){0, 0};
  return 0;
}

int ftime(struct timeb *result) {
  uint64_t now = calendar_time();
  *result = (struct timeb){(time_t)(now / SECOND), (unsigned short)(now % SECOND / MILLISECOND), 0, 0};
  return 0;
}

clock_t times(struct tms *result) {
  if (result) *result = (struct tms){.tms_utime = (clock_t)(busy_time() / CLOCK_TICK)};
  return (clock_t)(monotonic_time() / CLOCK_TICK);
}

int clock_settime(clockid_t clock, const struct timespec *time) {
  (void)time;
  errno = clock == CLOCK_REALTIME ? EPERM : EINVAL;
  return -1;
}

int settimeofday(const struct timeval *time, const struct timezone *zone) {
  (void)time, (void)zone;
  errno = EPERM;
  return -1;
}
