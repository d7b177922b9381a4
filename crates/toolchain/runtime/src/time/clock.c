/* The clocks, in nanoseconds.
 *
 * They are the host's. With none to ask, or one that wants the run to repeat, they are made up: the dice choose the
 * date, each look at a clock takes a millisecond, and a sleep takes as long as it asks. */

#include <errno.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "primitives.h"

#define MICROSECOND 1000ULL
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

static uint64_t start_time, made_up_busy_time, made_up_sleep_time;

static uint64_t look_at_clock(void) { return made_up_busy_time += MILLISECOND; }
static uint64_t busy_time(void) { return __topdeck_ask_busy_time(look_at_clock()); }
static uint64_t elapsed_time(void) { return __topdeck_ask_elapsed_time(look_at_clock() + made_up_sleep_time); }

/* One of the 20^6 seconds that follow the start of 2026, which are about two years. */
static uint64_t made_up_start_time(void) {
  uint32_t second = 0;
  for (int roll = 0; roll < 6; roll++) second = second * 20 + __topdeck_rand20();
  return (1767225600 + second) * SECOND;
}

static uint64_t calendar_time(void) {
  if (!start_time) start_time = __topdeck_ask_start_time(0);
  if (!start_time) start_time = made_up_start_time();
  return start_time + elapsed_time();
}

static struct timespec as_timespec(uint64_t time) {
  return (struct timespec){(time_t)(time / SECOND), (long)(time % SECOND)};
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

int clock_gettime(clockid_t clock, struct timespec *result) {
  switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE: *result = as_timespec(calendar_time()); return 0;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME: *result = as_timespec(elapsed_time()); return 0;
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID: *result = as_timespec(busy_time()); return 0;
    default: errno = EINVAL; return -1;
  }
}

int gettimeofday(struct timeval *restrict result, void *restrict zone) {
  struct timespec now = as_timespec(calendar_time());
  if (result) *result = (struct timeval){now.tv_sec, now.tv_nsec / (long)MICROSECOND};
  if (zone) *(struct timezone *)zone = (struct timezone){0, 0};
  return 0;
}

static int sleep_for(uint64_t time) {
  made_up_sleep_time += time;
  __topdeck_tell_sleep(time);
  return 0;
}

unsigned sleep(unsigned seconds) { return (unsigned)sleep_for(seconds * SECOND); }
int usleep(unsigned microseconds) { return sleep_for(microseconds * MICROSECOND); }

/* No signal can cut it short, so no time is ever left. */
int nanosleep(const struct timespec *wait, struct timespec *left) {
  (void)left;
  if (wait->tv_sec < 0 || wait->tv_nsec < 0 || wait->tv_nsec >= (long)SECOND) {
    errno = EINVAL;
    return -1;
  }
  uint64_t seconds = (uint64_t)wait->tv_sec;
  return sleep_for((seconds < UINT32_MAX ? seconds : UINT32_MAX) * SECOND + (uint64_t)wait->tv_nsec);
}
