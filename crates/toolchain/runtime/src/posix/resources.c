/* The machine's name, and the program's limits and use of it. */

#include <errno.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>

#include "string/strings.h"

int uname(struct utsname *names) {
  copy_string(names->sysname, "topdeck");
  copy_string(names->nodename, "deck");
  copy_string(names->release, "1");
  copy_string(names->version, "1");
  copy_string(names->machine, "cards");
  copy_string(names->domainname, "(none)");
  return 0;
}

/* What the build or the host limits is no process's to see or to change. */
static rlim_t limit_on(int resource) { return resource == RLIMIT_CORE || resource == RLIMIT_NPROC ? 0 : RLIM_INFINITY; }

int getrlimit(int resource, struct rlimit *limit) {
  if (resource < 0 || resource >= RLIM_NLIMITS) return errno = EINVAL, -1;
  limit->rlim_cur = limit->rlim_max = limit_on(resource);
  return 0;
}

int setrlimit(int resource, const struct rlimit *limit) {
  if (resource < 0 || resource >= RLIM_NLIMITS || limit->rlim_cur > limit->rlim_max) return errno = EINVAL, -1;
  return limit->rlim_cur == limit_on(resource) ? 0 : (errno = EPERM, -1);
}

int getrusage(int who, struct rusage *usage) {
  if (who != RUSAGE_SELF && who != RUSAGE_THREAD && who != RUSAGE_CHILDREN) return errno = EINVAL, -1;
  struct timespec busy = {0, 0};
  if (who != RUSAGE_CHILDREN) clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &busy);
  *usage = (struct rusage){.ru_utime = {busy.tv_sec, busy.tv_nsec / 1000}};
  return 0;
}

int getpriority(int kind, unsigned who) {
  (void)who;
  return kind >= PRIO_PROCESS && kind <= PRIO_USER ? 0 : (errno = EINVAL, -1);
}

int setpriority(int kind, unsigned who, int priority) {
  return getpriority(kind, who) ? -1 : priority == 0 ? 0 : (errno = EACCES, -1);
}
