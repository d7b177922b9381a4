/* Waiting for a time to pass, for input or for a signal. */

#include "time/wait.h"

#include <errno.h>
#include <unistd.h>

#include "primitives.h"
#include "signal/signals.h"

/* An endless wait is made of these, so that no clock overflows. */
#define LONGEST_PAUSE (3600 * SECOND)

static uint64_t shorter(uint64_t a, uint64_t b) { return a < b ? a : b; }

static int wait_for(uint64_t *left, int flags) {
  for (bool is_over = false;; is_over = *left == 0) {
    enum interruption interruption = notice_signals();
    if (interruption > (flags & WAIT_RESTARTS ? INTERRUPTED_TO_RESTART : NOT_INTERRUPTED)) return errno = EINTR, -1;
    if (is_over) return 0;

    uint64_t pause = shorter(*left, LONGEST_PAUSE), timer = time_to_timer();
    if (timer) pause = shorter(pause, timer);
    bool is_ready = false;
    if (flags & WAIT_FOR_INPUT) is_ready = __topdeck_ask_await_input(pause ? pause : 1) != 0;
    else __topdeck_tell_sleep(pause);
    if (!is_ready && (timer || *left != FOREVER)) count_wait(pause);
    pause -= shorter(pause, __topdeck_ask_time_left(is_ready ? pause : 0));
    if (*left != FOREVER) *left -= pause;
    if (is_ready) return 1;
  }
}

/* Gives the time that a handler cut off. */
static uint64_t sleep_for(uint64_t time) {
  if (expects_signals) return wait_for(&time, 0) ? time + !time : 0;
  count_wait(time);
  __topdeck_tell_sleep(time);
  return 0;
}

unsigned sleep(unsigned seconds) { return (unsigned)(sleep_for(seconds * SECOND) / SECOND); }
int usleep(unsigned microseconds) { return sleep_for(microseconds * MICROSECOND) ? -1 : 0; }

int nanosleep(const struct timespec *wait, struct timespec *left) {
  uint64_t time;
  if (!read_timespec(wait, &time)) return -1;
  if (!(time = sleep_for(time))) return 0;
  if (left) *left = as_timespec(time);
  return -1;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *wait, struct timespec *left) {
  int errno_before = errno, result = EINVAL;
  uint64_t time, now;
  bool counts_work = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
  if (!counts_work && read_timespec(wait, &time) && look_at_clock(clock, &now)) {
    time = sleep_for(flags & TIMER_ABSTIME ? time - shorter(time, now) : time);
    if (time && left && !(flags & TIMER_ABSTIME)) *left = as_timespec(time);
    result = time ? EINTR : 0;
  }
  errno = errno_before;
  return result;
}
