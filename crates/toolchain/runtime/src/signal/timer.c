/* The timer behind alarm and setitimer. */

#include <errno.h>
#include <sys/time.h>
#include <unistd.h>

#include "primitives.h"
#include "signal/signals.h"
#include "terminal/input.h"
#include "time/wait.h"

static bool timer_runs;
static uint64_t timer_end, timer_interval;

static uint64_t time_to_timer(void) {
  if (!timer_runs) return 0;
  uint64_t now = elapsed_time();
  return timer_end > now ? timer_end - now : 1;
}

static bool timer_has_fired(void) {
  if (!timer_runs) return false;
  uint64_t now = look_at_elapsed_time();
  if (now < timer_end) return false;
  timer_runs = timer_interval != 0;
  if (timer_runs) timer_end = now + timer_interval - (now - timer_end) % timer_interval;
  __topdeck_tell_alarm(timer_runs ? timer_end - now : 0);
  return true;
}

/* Gives the time that was left. */
static uint64_t set_timer(uint64_t time, uint64_t interval) {
  notice_signals();
  uint64_t left = time_to_timer();
  expects_signals = true;
  give_input_modes();
  timer_runs = time != 0;
  timer_end = elapsed_time() + time;
  timer_interval = interval;
  __topdeck_tell_alarm(time);
  return left;
}

/* As on Linux, what is left is rounded to the nearest second, but never to none. */
unsigned alarm(unsigned seconds) {
  uint64_t left = set_timer(seconds * SECOND, 0);
  return left && left < SECOND ? 1 : (unsigned)((left + SECOND / 2) / SECOND);
}

unsigned ualarm(unsigned microseconds, unsigned interval) {
  return (unsigned)(set_timer(microseconds * MICROSECOND, interval * MICROSECOND) / MICROSECOND);
}

/* The timers of a program's own work would have to break into it. */
static bool is_real_timer(int which) {
  if (which != ITIMER_REAL) errno = which == ITIMER_VIRTUAL || which == ITIMER_PROF ? ENOSYS : EINVAL;
  return which == ITIMER_REAL;
}

static struct itimerval timer_setting(void) {
  return (struct itimerval){as_timeval(timer_interval), as_timeval(time_to_timer() + MICROSECOND - 1)};
}

int getitimer(int which, struct itimerval *setting) {
  if (!is_real_timer(which)) return -1;
  notice_signals();
  *setting = timer_setting();
  return 0;
}

int setitimer(int which, const struct itimerval *restrict setting, struct itimerval *restrict previous) {
  uint64_t time, interval;
  if (!is_real_timer(which) || !read_timeval(&setting->it_value, &time)) return -1;
  if (!read_timeval(&setting->it_interval, &interval)) return -1;
  if (previous) *previous = timer_setting();
  set_timer(time, time ? interval : 0);
  return 0;
}
