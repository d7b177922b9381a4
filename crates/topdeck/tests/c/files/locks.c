/* With an argument, it holds some locks until its input ends. Otherwise it shows what it meets of another's. */

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "check.h"

static void ring(int signal) {}

int main(int argc, char **argv) {
  int file = open("a", O_RDWR | O_CREAT, 0666), closed = open("b", O_RDWR | O_CREAT, 0666);
  int folder = open(".", O_RDONLY);
  struct flock range = {.l_type = F_WRLCK, .l_start = 0x40000000, .l_len = 10}, found = {.l_type = F_RDLCK};
  if (argc > 1) {
    if (fcntl(file, F_SETLK, &range) || flock(file, LOCK_SH) || flock(folder, LOCK_EX) || lockf(closed, F_LOCK, 0))
      return 1;
    close(dup(closed));
    futimens(file, NULL);
    puts("held");
    fflush(stdout);
    return getchar() != EOF;
  }
  SHOW(fcntl(file, F_SETLK, &range));
  SHOW(fcntl(file, F_GETLK, &found));
  printf("%d %ld %ld %d\n", found.l_type, (long)found.l_start, (long)found.l_len, found.l_pid > 0);
  SHOW(lockf(file, F_TEST, 0));
  SHOW(lockf(file, F_TLOCK, 100));
  SHOW(lockf(closed, F_TLOCK, 0));
  SHOW(flock(file, LOCK_SH | LOCK_NB));
  SHOW(flock(file, LOCK_EX | LOCK_NB));
  SHOW(flock(folder, LOCK_SH | LOCK_NB));
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = ring}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 30000}, {0, 30000}}, NULL);
  SHOW(fcntl(file, F_SETLKW, &range));
  signal(SIGALRM, SIG_IGN);
  puts("waiting");
  fflush(stdout);
  SHOW(fcntl(file, F_SETLKW, &range) + flock(folder, LOCK_EX));
}
