/* What the machine cannot do, and what it answers in place of an operating system. */

#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <netdb.h>
#include <pthread.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <threads.h>

int main(void) {
  pthread_t thread;
  assert(pthread_create(&thread, NULL, NULL, NULL) == EAGAIN && thrd_create(&thread, NULL, NULL) == thrd_error);
  assert(fesetround(FE_UPWARD) != 0 && fegetround() == FE_TONEAREST);
  assert(socket(AF_INET, SOCK_STREAM, 0) == -1 && errno == EAFNOSUPPORT);
  assert(!getpwuid(0));
  assert(setrlimit(RLIMIT_STACK, &(struct rlimit){1000, 1000}) == -1 && errno == EPERM);

  struct utsname names;
  assert(uname(&names) == 0 && !strcmp(names.sysname, "topdeck"));
  unsigned char a[16], b[16];
  assert(getrandom(a, sizeof a, 0) == sizeof a && getentropy(b, sizeof b) == 0 && memcmp(a, b, sizeof a));
  unsigned seen = 0;
  for (int i = 0; i < 400; i++) seen |= 1u << arc4random_uniform(5);
  assert(seen == 31);

  assert(!dlopen("libm.so.6", RTLD_NOW));
  puts(dlerror());
  assert(!dlerror());
}
