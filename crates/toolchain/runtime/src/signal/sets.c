/* Sets of signals, blocking them, and waiting for them. */

#include <errno.h>
#include <unistd.h>

#include "signal/signals.h"
#include "time/wait.h"

static uint32_t signals_in(const sigset_t *set) { return (uint32_t)set->__val[0] << 1; }
static void fill_signal_set(sigset_t *set, uint32_t signals) { set->__val[0] = signals >> 1; }

int sigemptyset(sigset_t *set) { return *set = (sigset_t){{0}}, 0; }
int sigfillset(sigset_t *set) { return *set = (sigset_t){{UINT32_MAX >> 1}}, 0; }

static uint32_t checked_signal_bit(int number) {
  if (number >= 1 && number < NSIG) return SIGNAL_BIT(number);
  errno = EINVAL;
  return 0;
}

int sigaddset(sigset_t *set, int number) {
  uint32_t bit = checked_signal_bit(number);
  fill_signal_set(set, signals_in(set) | bit);
  return bit ? 0 : -1;
}

int sigdelset(sigset_t *set, int number) {
  uint32_t bit = checked_signal_bit(number);
  fill_signal_set(set, signals_in(set) & ~bit);
  return bit ? 0 : -1;
}

int sigismember(const sigset_t *set, int number) {
  uint32_t bit = checked_signal_bit(number);
  return bit ? (signals_in(set) & bit) != 0 : -1;
}

static int change_blocked_signals(int how, const sigset_t *set, sigset_t *previous) {
  if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return EINVAL;
  notice_signals();
  uint32_t before = blocked_signals, given = set ? signals_in(set) : 0;
  if (previous) fill_signal_set(previous, before);
  if (set) block_signals(how == SIG_BLOCK ? before | given : how == SIG_UNBLOCK ? before & ~given : given);
  return 0;
}

int pthread_sigmask(int how, const sigset_t *restrict set, sigset_t *restrict previous) {
  return change_blocked_signals(how, set, previous);
}

int sigprocmask(int how, const sigset_t *restrict set, sigset_t *restrict previous) {
  return change_blocked_signals(how, set, previous) ? errno = EINVAL, -1 : 0;
}

int sigpending(sigset_t *set) {
  notice_signals();
  fill_signal_set(set, waiting_signals);
  return 0;
}

int pause(void) {
  uint64_t left = FOREVER;
  return wait_for(&left, 0);
}

int sigsuspend(const sigset_t *set) {
  uint32_t before = blocked_signals;
  uint64_t left = FOREVER;
  if (block_signals(signals_in(set)) == NOT_INTERRUPTED) wait_for(&left, 0);
  block_signals(before);
  return errno = EINTR, -1;
}

int sigwait(const sigset_t *restrict set, int *restrict number) {
  /* A blocked signal ends no wait, so it is looked for so often. */
  const uint64_t period = 10 * MILLISECOND;
  uint32_t before = blocked_signals, wanted = signals_in(set);
  blocked_signals |= wanted;
  for (uint64_t left; !(waiting_signals & wanted);) left = period, wait_for(&left, 0);
  *number = __builtin_ctz(waiting_signals & wanted);
  waiting_signals -= SIGNAL_BIT(*number);
  block_signals(before);
  return 0;
}
