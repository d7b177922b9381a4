/* The handlers of signals, and their delivery. As on Linux, a signal waits while it is blocked. */

#include <errno.h>
#include <setjmp.h>
#include <unistd.h>

#include "primitives.h"
#include "signal/signals.h"
#include "terminal/input.h"

typedef void signal_handler(int);

static const uint32_t uncatchable_signals = SIGNAL_BIT(SIGKILL) | SIGNAL_BIT(SIGSTOP);
static const uint32_t harmless_signals =
    SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) | SIGNAL_BIT(SIGWINCH);
static const uint32_t suspending_signals =
    SIGNAL_BIT(SIGSTOP) | SIGNAL_BIT(SIGTSTP) | SIGNAL_BIT(SIGTTIN) | SIGNAL_BIT(SIGTTOU);

static signal_handler *signal_handlers[NSIG];
static unsigned signal_flags[NSIG];
/* What else is blocked while each handler runs. */
static uint32_t signal_masks[NSIG];

/* Nothing sets these unless the program sets a handler, or does so with sigaction. Without the first, the optimiser
 * drops all that abort and assert do here. */
static bool has_signal_handlers, has_signal_actions;

static bool is_signal(int number) { return number >= 1 && number < NSIG; }

static void tell_caught_signals(void) {
  __topdeck_tell_catch_signals((signal_handlers[SIGINT] != SIG_DFL ? SIGNAL_BIT(SIGINT) : 0) |
                               (signal_handlers[SIGWINCH] != SIG_DFL ? SIGNAL_BIT(SIGWINCH) : 0));
}

static signal_handler *swap_handler(int number, signal_handler *handler, unsigned flags) {
  if (!is_signal(number) || uncatchable_signals & SIGNAL_BIT(number) || handler == SIG_ERR) {
    errno = EINVAL;
    return SIG_ERR;
  }
  signal_handler *previous = signal_handlers[number];
  signal_handlers[number] = handler;
  signal_flags[number] = flags;
  if (has_signal_actions) signal_masks[number] = 0;
  if (handler == SIG_IGN) waiting_signals &= ~SIGNAL_BIT(number);
  has_signal_handlers = true;
  return previous;
}

/* Where the number is a constant of any other signal, nothing is left of the looking for signals. */
__attribute__((always_inline)) static signal_handler *set_handler(int number, signal_handler *handler, unsigned flags) {
  signal_handler *previous = swap_handler(number, handler, flags);
  if (number == SIGINT || number == SIGWINCH) {
    expects_signals = true;
    if (__topdeck_ask_stream_kind(STDIN_FILENO) == STREAM_TERMINAL) give_input_modes();
    tell_caught_signals();
  }
  return previous;
}

signal_handler *signal(int number, signal_handler *handler) { return set_handler(number, handler, SA_RESTART); }

signal_handler *__sysv_signal(int number, signal_handler *handler) {
  return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

int sigaction(int number, const struct sigaction *restrict action, struct sigaction *restrict previous) {
  if (!is_signal(number)) return errno = EINVAL, -1;
  has_signal_actions = true;
  signal_handler *handler = signal_handlers[number];
  unsigned flags = signal_flags[number];
  uint32_t mask = signal_masks[number];
  if (action) {
    if (set_handler(number, action->sa_handler, (unsigned)action->sa_flags) == SIG_ERR) return -1;
    signal_masks[number] = signals_in(&action->sa_mask);
  }
  if (previous) {
    previous->sa_handler = handler;
    previous->sa_flags = (int)flags;
    previous->sa_restorer = NULL;
    fill_signal_set(&previous->sa_mask, mask);
  }
  return 0;
}

int siginterrupt(int number, int interrupts) {
  if (!is_signal(number)) return errno = EINVAL, -1;
  signal_flags[number] = interrupts ? signal_flags[number] & ~SA_RESTART : signal_flags[number] | SA_RESTART;
  return 0;
}

/* A handler never runs for a fault, so it needs no stack of its own. This one is only remembered. */
int sigaltstack(const stack_t *restrict stack, stack_t *restrict previous) {
  static stack_t current = {.ss_flags = SS_DISABLE};
  if (previous) *previous = current;
  if (stack) current = *stack;
  return 0;
}

static void call_handler(signal_handler *handler, int number, unsigned flags) {
  if (has_signal_actions && flags & SA_SIGINFO) {
    siginfo_t information = {.si_signo = number, .si_code = SI_USER};
    ((void (*)(int, siginfo_t *, void *))(void (*)(void))handler)(number, &information, NULL);
  } else {
    handler(number);
  }
}

static enum interruption deliver_signal(int number) {
  signal_handler *handler = signal_handlers[number];
  if (handler == SIG_IGN || (handler == SIG_DFL && harmless_signals & SIGNAL_BIT(number))) return NOT_INTERRUPTED;
  if (handler == SIG_DFL && suspending_signals & SIGNAL_BIT(number)) __topdeck_abort("a game cannot be suspended");
  /* The status that a shell gives a program which a signal ended. */
  if (handler == SIG_DFL) __topdeck_exit(128 + number);

  uint32_t blocked_before = blocked_signals;
  unsigned flags = signal_flags[number];
  if (flags & SA_RESETHAND) signal_handlers[number] = SIG_DFL;
  if (flags & SA_RESETHAND && expects_signals) tell_caught_signals();
  if (!(flags & SA_NODEFER)) blocked_signals |= SIGNAL_BIT(number);
  if (has_signal_actions) blocked_signals |= signal_masks[number];
  call_handler(handler, number, flags);
  blocked_signals = blocked_before;
  return flags & SA_RESTART ? INTERRUPTED_TO_RESTART : INTERRUPTED;
}

static enum interruption deliver_waiting_signals(void) {
  enum interruption most = NOT_INTERRUPTED;
  for (uint32_t due; waiting_signals && (due = waiting_signals & ~blocked_signals);) {
    int number = __builtin_ctz(due);
    waiting_signals -= SIGNAL_BIT(number);
    enum interruption latest = deliver_signal(number);
    if (latest > most) most = latest;
  }
  return most;
}

static enum interruption block_signals(uint32_t signals) {
  blocked_signals = signals & ~uncatchable_signals;
  return deliver_waiting_signals();
}

static enum interruption notice_signals(void) {
  if (!expects_signals) return NOT_INTERRUPTED;
  for (unsigned number; (number = (unsigned)__topdeck_ask_take_signal(0));) waiting_signals |= SIGNAL_BIT(number);
  if (timer_has_fired()) waiting_signals |= SIGNAL_BIT(SIGALRM);
  return deliver_waiting_signals();
}

static int send_signal(int number) {
  if (number == 0) return 0;
  if (!is_signal(number)) return errno = EINVAL, -1;
  waiting_signals |= SIGNAL_BIT(number);
  deliver_waiting_signals();
  return 0;
}

int raise(int number) { return send_signal(number); }

/* The program is the only process, and has one thread. */
int kill(pid_t process, int number) {
  if (process != 0 && process != getpid() && process != -getpid()) return errno = ESRCH, -1;
  return send_signal(number);
}

int pthread_kill(unsigned long thread, int number) {
  (void)thread;
  return number == 0 || is_signal(number) ? send_signal(number) : EINVAL;
}

void __topdeck_raise_abort(void) {
  if (has_signal_handlers && signal_handlers[SIGABRT] != SIG_DFL) {
    blocked_signals &= ~SIGNAL_BIT(SIGABRT);
    send_signal(SIGABRT);
  }
}

/* The back end's setjmp uses the first two words of a buffer. This one has the blocked signals and bit 0, or is 0. */
enum { SAVED_MASK_WORD = 2 };

void **__topdeck_save_signals(sigjmp_buf buffer, int saves_mask) {
  ((uintptr_t *)buffer)[SAVED_MASK_WORD] = saves_mask ? blocked_signals + 1 : 0;
  return buffer;
}

void **__topdeck_restore_signals(sigjmp_buf buffer) {
  uint32_t saved = (uint32_t)((uintptr_t *)buffer)[SAVED_MASK_WORD];
  if (saved && (has_signal_handlers || blocked_signals)) block_signals(saved - 1);
  return buffer;
}

void(siglongjmp)(sigjmp_buf buffer, int result) { siglongjmp(buffer, result); }
