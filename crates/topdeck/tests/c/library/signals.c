/* raise, abort and assert with handlers, which _POSIX_C_SOURCE makes serve only once. */

#include <assert.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static sigjmp_buf escape;
static int calls;

static void leave(int number) { siglongjmp(escape, number); }

static void raise_again(int number) {
  int call = ++calls;
  printf("enter %d\n", call);
  if (signal(number, raise_again) == SIG_DFL) puts("the handler had been reset");
  if (call < 3) raise(number);
  printf("leave %d\n", call);
}

static void finish(int number) {
  printf("caught %d\n", number);
  exit(0);
}

int main(void) {
  signal(SIGINT, raise_again);
  raise(SIGINT);
  printf("%d %d %d %d\n", raise(0), raise(17), raise(99), signal(9, SIG_IGN) == SIG_ERR);

  for (volatile int round = 0; round < 6; round++) {
    signal(SIGABRT, leave);
    signal(SIGTERM, leave);
    if (sigsetjmp(escape, 1)) printf("escaped in round %d\n", round);
    else if (round < 2) raise(SIGTERM);
    else if (round < 4) abort();
    else assert(round < 4);
  }
  signal(SIGABRT, finish);
  abort();
}
