/* sigaction, masks and timers, and the waits that a handler cuts short. */

#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define SHOW(call) (errno = 0, show(#call, (long)(call)))

static sigjmp_buf escape;
static volatile sig_atomic_t ticks;

static void show(const char *call, long result) { printf("%s = %ld, %d\n", call, result, result < 0 ? errno : 0); }

static void show_blocked(const char *when) {
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, NULL, &blocked);
  printf("%s: %d%d\n", when, sigismember(&blocked, SIGUSR1), sigismember(&blocked, SIGUSR2));
}

static void tell(int number) { show_blocked(strsignal(number)); }
static void tick(int number) { ticks += number == SIGALRM; }
static void leave(int number) { siglongjmp(escape, number); }

static void inform(int number, siginfo_t *information, void *context) {
  (void)context;
  printf("informed of %d %d\n", number, information->si_signo);
}

static void try_actions(void) {
  struct sigaction action = {.sa_handler = tell}, old;
  sigemptyset(&action.sa_mask);
  sigaddset(&action.sa_mask, SIGUSR2);
  SHOW(sigaction(SIGUSR1, &action, &old) + (old.sa_handler == SIG_DFL));
  SHOW(sigaction(SIGKILL, &action, NULL));
  SHOW(sigaction(0, NULL, &old));
  SHOW(sigaddset(&action.sa_mask, 0));
  SHOW(raise(SIGUSR1));

  action.sa_flags = SA_NODEFER | SA_RESETHAND;
  SHOW(sigaction(SIGUSR1, &action, &old) + sigismember(&old.sa_mask, SIGUSR2));
  SHOW(kill(getpid(), SIGUSR1));
  SHOW(signal(SIGUSR1, tell) == SIG_DFL);

  action = (struct sigaction){.sa_sigaction = inform, .sa_flags = SA_SIGINFO};
  sigaction(SIGUSR2, &action, NULL);
  raise(SIGUSR2);
}

static void try_masks(void) {
  sigset_t both, none, pending;
  sigemptyset(&none);
  sigemptyset(&both);
  sigaddset(&both, SIGUSR1);
  sigaddset(&both, SIGUSR2);
  SHOW(sigprocmask(7, &both, NULL));
  sigprocmask(SIG_BLOCK, &both, NULL);
  raise(SIGUSR1);
  SHOW(sigpending(&pending) + sigismember(&pending, SIGUSR1));
  SHOW(sigsuspend(&none));
  show_blocked("after sigsuspend");

  int number;
  raise(SIGUSR2);
  SHOW((sigwait(&both, &number), number));
  raise(SIGUSR2);
  SHOW(pselect(0, NULL, NULL, NULL, NULL, &none));

  signal(SIGTERM, leave);
  if (!sigsetjmp(escape, 1)) {
    sigprocmask(SIG_SETMASK, &none, NULL);
    raise(SIGTERM);
  }
  show_blocked("after siglongjmp");
}

static void try_timers(void) {
  SHOW(alarm(100));
  SHOW(alarm(0));
  signal(SIGALRM, tick);
  struct itimerval timer = {{0, 20000}, {0, 20000}};
  struct timespec long_time = {50, 0}, left;
  struct timeval timeout = {50, 0};
  setitimer(ITIMER_REAL, &timer, NULL);
  SHOW(pause());
  SHOW(sleep(50) > 40);
  SHOW(usleep(900000));
  SHOW(nanosleep(&long_time, &left));
  SHOW(left.tv_sec > 40 && left.tv_sec < 50);
  SHOW(clock_nanosleep(CLOCK_MONOTONIC, 0, &long_time, NULL));
  SHOW(poll(NULL, 0, -1));
  SHOW(select(0, NULL, NULL, NULL, &timeout));
  SHOW(timeout.tv_sec > 40 && timeout.tv_sec < 50);
  SHOW(ticks >= 7);
  for (int goal = ticks + 2; ticks < goal;) clock();
  SHOW((getitimer(ITIMER_REAL, &timer), timer.it_interval.tv_usec));
  ualarm(0, 0);

  struct timespec end, now;
  clock_gettime(CLOCK_MONOTONIC, &end);
  end.tv_sec += (end.tv_nsec + 30000000) / 1000000000;
  end.tv_nsec = (end.tv_nsec + 30000000) % 1000000000;
  SHOW(clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL));
  clock_gettime(CLOCK_MONOTONIC, &now);
  SHOW(now.tv_sec > end.tv_sec || (now.tv_sec == end.tv_sec && now.tv_nsec >= end.tv_nsec));
  SHOW(clock_nanosleep(99, 0, &end, NULL));
}

int main(void) {
  try_actions();
  try_masks();
  try_timers();
  for (int number = 0; number < 32; number++) puts(strsignal(number));
}
