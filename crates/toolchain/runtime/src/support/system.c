/* The process and the computer, as a deck sees them. There is one process, so whatever needs another fails. Nothing
 * here comes from the host. */

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files/descriptors.h"
#include "files/host.h"
#include "terminal/commands.h"

enum {
  PROCESS_NUMBER = 2,
  USER_NUMBER = 1000,
  CLOCK_TICKS = 100,
  MOST_ARGUMENT_BYTES = 1 << 21,
  LONGEST_HOST_NAME = 64
};

pid_t getpid(void) { return PROCESS_NUMBER; }
pid_t getpgrp(void) { return PROCESS_NUMBER; }
pid_t getppid(void) { return 1; }
uid_t getuid(void) { return USER_NUMBER; }
uid_t geteuid(void) { return USER_NUMBER; }
gid_t getgid(void) { return USER_NUMBER; }
gid_t getegid(void) { return USER_NUMBER; }
int getgroups(int, gid_t *) { return 0; }
char *getlogin(void) { return conclude(ENXIO), NULL; }

/* -1 asks for no change. */
static int keep_identity(unsigned number) { return conclude(number == USER_NUMBER || number == -1u ? 0 : EPERM); }

int setuid(uid_t user) { return keep_identity(user); }
int seteuid(uid_t user) { return keep_identity(user); }
int setreuid(uid_t real, uid_t effective) { return keep_identity(real) ? -1 : keep_identity(effective); }
int setgid(gid_t group) { return keep_identity(group); }
int setegid(gid_t group) { return keep_identity(group); }
int setregid(gid_t real, gid_t effective) { return keep_identity(real) ? -1 : keep_identity(effective); }
int nice(int) { return conclude(EPERM); }

/* The heap is malloc's. */
void *sbrk(intptr_t) { return conclude(ENOMEM), (void *)-1; }

int gethostname(char *name, size_t room) {
  if (room < sizeof "topdeck") return conclude(ENAMETOOLONG);
  strcpy(name, "topdeck");
  return 0;
}

int getdtablesize(void) { return MOST_DESCRIPTORS; }
int getpagesize(void) { return PAGE_BYTES; }

long sysconf(int name) {
  switch (name) {
    case _SC_ARG_MAX: return MOST_ARGUMENT_BYTES;
    case _SC_CLK_TCK: return CLOCK_TICKS;
    case _SC_OPEN_MAX: return MOST_DESCRIPTORS;
    case _SC_VERSION: return _POSIX_VERSION;
    case _SC_PAGESIZE: return PAGE_BYTES;
    case _SC_LINE_MAX: return LINE_MAX;
    case _SC_IOV_MAX: return IOV_MAX;
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN: return 1;
    case _SC_HOST_NAME_MAX: return LONGEST_HOST_NAME;
    /* There is no limit, which is no error. */
    case _SC_GETGR_R_SIZE_MAX:
    case _SC_LOGIN_NAME_MAX:
    case _SC_GETPW_R_SIZE_MAX: return -1;
    default: return conclude(EINVAL);
  }
}

long fpathconf(int, int name) {
  return name == _PC_NAME_MAX ? NAME_MAX : name == _PC_PATH_MAX ? PATH_MAX : conclude(EINVAL);
}
long pathconf(const char *, int name) { return fpathconf(0, name); }

/* With no command, it says that there is no shell. */
int system(const char *command) { return !command || run_terminal_command(command) ? 0 : conclude(ENOSYS); }
FILE *popen(const char *, const char *) { return conclude(ENOSYS), NULL; }
int pclose(FILE *) { return conclude(ECHILD); }

int pipe(int[2]) { return conclude(ENOSYS); }
int pipe2(int[2], int) { return conclude(ENOSYS); }
pid_t fork(void) { return conclude(ENOSYS); }
pid_t vfork(void) { return conclude(ENOSYS); }
pid_t setsid(void) { return conclude(EPERM); }
int setpgid(pid_t, pid_t) { return conclude(EPERM); }
pid_t wait(int *) { return conclude(ECHILD); }
pid_t waitpid(pid_t, int *, int) { return conclude(ECHILD); }

int execl(const char *, const char *, ...) { return conclude(ENOSYS); }
int execle(const char *, const char *, ...) { return conclude(ENOSYS); }
int execlp(const char *, const char *, ...) { return conclude(ENOSYS); }
int execv(const char *, char *const[]) { return conclude(ENOSYS); }
int execve(const char *, char *const[], char *const[]) { return conclude(ENOSYS); }
int execvp(const char *, char *const[]) { return conclude(ENOSYS); }
