/* Signals as the rest of the library meets them. Nothing can break into a deck's game, so a signal from outside or from
 * the timer arrives only where the library looks for one. */

#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#define SIGNAL_BIT(number) (1u << (number))

/* What the handlers that have run mean for a call that waits. The later outweigh the earlier. */
enum interruption { NOT_INTERRUPTED, INTERRUPTED_TO_RESTART, INTERRUPTED };

/* Only a program that sets a timer, or handles a signal that the host passes on, sets this. In any other the optimiser
 * drops all that depends on it. */
static bool expects_signals;

static enum interruption notice_signals(void);

static uint32_t blocked_signals, waiting_signals;
/* Delivers those that it unblocks. */
static enum interruption block_signals(uint32_t signals);
static uint32_t signals_in(const sigset_t *set);
static void fill_signal_set(sigset_t *set, uint32_t signals);

/* Whether the timer has run out since the last call. */
static bool timer_has_fired(void);
/* In nanoseconds, or 0 if it is off. */
static uint64_t time_to_timer(void);
