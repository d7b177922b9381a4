/* Time as the rest of the library uses it, in nanoseconds. */

#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/time.h>

#define MICROSECOND 1000ULL
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)
#define FOREVER UINT64_MAX

/* Since the run began. A look moves a made-up clock on. */
static uint64_t elapsed_time(void);
static uint64_t look_at_elapsed_time(void);
/* Moves a made-up clock on by a wait that has run its course. */
static void count_wait(uint64_t time);
/* False, with EINVAL, if there is no such clock. */
static bool look_at_clock(clockid_t clock, uint64_t *time);

static struct timespec as_timespec(uint64_t time);
static struct timeval as_timeval(uint64_t time);
/* False, with EINVAL, if it is no length of time. */
static bool read_timespec(const struct timespec *given, uint64_t *time);
static bool read_timeval(const struct timeval *given, uint64_t *time);

/* The input also ends the wait; and it goes on after a handler that has SA_RESTART. */
enum { WAIT_FOR_INPUT = 1, WAIT_RESTARTS = 2 };

/* Gives 0 when the time is up, 1 when the input has a byte or has ended, and -1, with EINTR, when a handler has run.
 * The time that is left stays in `left`. */
static int wait_for(uint64_t *left, int flags);
