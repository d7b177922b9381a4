/* <signal.h>, for signals that the program raises itself. As on Linux, a signal waits while its own handler runs. */

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

#include "primitives.h"

typedef void signal_handler(int);

#define SIGNAL_BIT(number) (1u << (number))

enum { LAST_PLAIN_SIGNAL = 31, LAST_SIGNAL = 64 };
/* SIGKILL and SIGSTOP; SIGCHLD, SIGCONT, SIGURG and SIGWINCH; and those that suspend a process. */
static const uint32_t uncatchable_signals = SIGNAL_BIT(9) | SIGNAL_BIT(19),
                      harmless_signals = SIGNAL_BIT(17) | SIGNAL_BIT(18) | SIGNAL_BIT(23) | SIGNAL_BIT(28),
                      suspending_signals = SIGNAL_BIT(19) | SIGNAL_BIT(20) | SIGNAL_BIT(21) | SIGNAL_BIT(22);

static signal_handler *signal_handlers[LAST_PLAIN_SIGNAL + 1];
static uint32_t blocked_signals, waiting_signals, one_shot_signals;

/* Nothing sets this unless the program calls signal, and then the optimiser drops all that abort and assert do here. */
static bool has_signal_handlers;

static bool is_signal(int number) {
  if (number > LAST_PLAIN_SIGNAL && number <= LAST_SIGNAL) __topdeck_abort("there are no real-time signals");
  return number >= 1 && number <= LAST_PLAIN_SIGNAL;
}

static signal_handler *set_handler(int number, signal_handler *handler, bool is_one_shot) {
  if (!is_signal(number) || uncatchable_signals & SIGNAL_BIT(number) || handler == SIG_ERR) {
    errno = EINVAL;
    return SIG_ERR;
  }
  signal_handler *previous = signal_handlers[number];
  signal_handlers[number] = handler;
  one_shot_signals = is_one_shot ? one_shot_signals | SIGNAL_BIT(number) : one_shot_signals & ~SIGNAL_BIT(number);
  if (handler == SIG_IGN) waiting_signals &= ~SIGNAL_BIT(number);
  has_signal_handlers = true;
  return previous;
}

signal_handler *signal(int number, signal_handler *handler) { return set_handler(number, handler, false); }
signal_handler *__sysv_signal(int number, signal_handler *handler) { return set_handler(number, handler, true); }

static void deliver_signal(int number) {
  signal_handler *handler = signal_handlers[number];
  if (handler == SIG_IGN || (handler == SIG_DFL && harmless_signals & SIGNAL_BIT(number))) return;
  if (handler == SIG_DFL && suspending_signals & SIGNAL_BIT(number)) __topdeck_abort("a game cannot be suspended");
  /* The status that a shell gives a program which a signal ended. */
  if (handler == SIG_DFL) __topdeck_exit(128 + number);

  uint32_t blocked_before = blocked_signals;
  if (one_shot_signals & SIGNAL_BIT(number)) signal_handlers[number] = SIG_DFL;
  else blocked_signals |= SIGNAL_BIT(number);
  handler(number);
  blocked_signals = blocked_before;
}

static void deliver_waiting_signals(void) {
  for (uint32_t due; (due = waiting_signals & ~blocked_signals);) {
    int number = __builtin_ctz(due);
    waiting_signals -= SIGNAL_BIT(number);
    deliver_signal(number);
  }
}

static void send_signal(int number) {
  waiting_signals |= SIGNAL_BIT(number);
  deliver_waiting_signals();
}

int raise(int number) {
  if (is_signal(number)) {
    send_signal(number);
  } else if (number != 0) {
    errno = EINVAL;
    return -1;
  }
  return 0;
}

void __topdeck_raise_abort(void) {
  if (!has_signal_handlers || signal_handlers[SIGABRT] == SIG_DFL) return;
  blocked_signals &= ~SIGNAL_BIT(SIGABRT);
  send_signal(SIGABRT);
}

/* The back end's setjmp uses the first two words of a buffer. This one has the signals that siglongjmp unblocks. */
enum { UNBLOCKED_WORD = 2 };

void **__topdeck_save_signals(sigjmp_buf buffer, int saves_mask) {
  ((uintptr_t *)buffer)[UNBLOCKED_WORD] = saves_mask ? ~blocked_signals : 0;
  return buffer;
}

void **__topdeck_restore_signals(sigjmp_buf buffer) {
  if (has_signal_handlers) {
    blocked_signals &= ~(uint32_t)((uintptr_t *)buffer)[UNBLOCKED_WORD];
    deliver_waiting_signals();
  }
  return buffer;
}
