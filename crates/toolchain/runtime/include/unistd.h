#ifndef _UNISTD_H
#define _UNISTD_H

#include <sys/types.h>
#if __TOPDECK_POSIX >= 2
#include <bits/getopt.h>
#endif

__BEGIN_DECLS

#define _POSIX_VERSION 200809L
#define _POSIX_TIMERS 200809L
#define _POSIX_MONOTONIC_CLOCK 200809L
#define _POSIX_MAPPED_FILES 200809L
#define _POSIX_FSYNC 200809L
#define _POSIX_VDISABLE '\0'

typedef __INTPTR_TYPE__ intptr_t;

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
off_t lseek(int, off_t, int) __WITH_OFFSET(lseek);
int close(int);
int dup(int);
int dup2(int, int);
int isatty(int);
char *ttyname(int);
int fsync(int);

int access(const char *, int);
int unlink(const char *);
int rmdir(const char *);
int link(const char *, const char *);
int chdir(const char *);
char *getcwd(char *, size_t);
int chown(const char *, uid_t, gid_t);

unsigned sleep(unsigned);
int usleep(useconds_t);
unsigned alarm(unsigned);
int pause(void);
__NORETURN void _exit(int);

pid_t getpid(void);
pid_t getppid(void);
pid_t getpgrp(void);
uid_t getuid(void);
uid_t geteuid(void);
gid_t getgid(void);
gid_t getegid(void);
int setuid(uid_t);
int setgid(gid_t);
int getgroups(int, gid_t *);
char *getlogin(void);

/* There is one process, so these fail. */
int pipe(int[2]);
pid_t fork(void);
pid_t setsid(void);
int setpgid(pid_t, pid_t);
int execl(const char *, const char *, ...);
int execle(const char *, const char *, ...);
int execlp(const char *, const char *, ...);
int execv(const char *, char *const[]);
int execve(const char *, char *const[], char *const[]);
int execvp(const char *, char *const[]);

#define _SC_ARG_MAX 0
#define _SC_CLK_TCK 2
#define _SC_OPEN_MAX 4
#define _SC_VERSION 29
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE _SC_PAGESIZE
#define _SC_LINE_MAX 43
#define _SC_IOV_MAX 60
#define _SC_GETGR_R_SIZE_MAX 69
#define _SC_GETPW_R_SIZE_MAX 70
#define _SC_LOGIN_NAME_MAX 71
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84
#define _SC_HOST_NAME_MAX 180
#define _PC_NAME_MAX 3
#define _PC_PATH_MAX 4

long sysconf(int);
long pathconf(const char *, int);
long fpathconf(int, int);

#if __TOPDECK_POSIX >= 199309L || defined __TOPDECK_XOPEN
#define F_ULOCK 0
#define F_LOCK 1
#define F_TLOCK 2
#define F_TEST 3

int ftruncate(int, off_t) __WITH_OFFSET(ftruncate);
int fdatasync(int);
#endif

#if __TOPDECK_POSIX >= 200809L
int faccessat(int, const char *, int, int);
int unlinkat(int, const char *, int);
int linkat(int, const char *, int, const char *, int);
int symlinkat(const char *, int, const char *);
ssize_t readlinkat(int, const char *__restrict, char *__restrict, size_t);
int fchownat(int, const char *, uid_t, gid_t, int);
#endif

#if defined __TOPDECK_MISC || defined __TOPDECK_XOPEN
void sync(void);
int setreuid(uid_t, uid_t);
int setregid(gid_t, gid_t);
int nice(int);
#endif

#if __TOPDECK_POSIX >= 200112L || __TOPDECK_XOPEN >= 500
int symlink(const char *, const char *);
ssize_t readlink(const char *__restrict, char *__restrict, size_t);
int gethostname(char *, size_t);
#endif

#if __TOPDECK_POSIX >= 200112L
int seteuid(uid_t);
int setegid(gid_t);
#endif

#if __TOPDECK_POSIX >= 200809L || __TOPDECK_XOPEN >= 500
ssize_t pread(int, void *, size_t, off_t) __WITH_OFFSET(pread);
ssize_t pwrite(int, const void *, size_t, off_t) __WITH_OFFSET(pwrite);
int truncate(const char *, off_t) __WITH_OFFSET(truncate);
int fchdir(int);
int fchown(int, uid_t, gid_t);
int lchown(const char *, uid_t, gid_t);
#endif

#if defined __TOPDECK_MISC || __TOPDECK_XOPEN == 500
int getpagesize(void);
int getdtablesize(void);
void *sbrk(intptr_t);
#endif

#if defined __TOPDECK_MISC || __TOPDECK_XOPEN == 500 || __TOPDECK_XOPEN == 600
pid_t vfork(void);
useconds_t ualarm(useconds_t, useconds_t);
#endif

#if defined __TOPDECK_MISC || __TOPDECK_XOPEN >= 500
int lockf(int, int, off_t) __WITH_OFFSET(lockf);
#endif

#ifdef __TOPDECK_MISC
int getentropy(void *, size_t);
#endif

#ifdef __TOPDECK_XOPEN
void swab(const void *__restrict, void *__restrict, ssize_t);
#endif

#ifdef __TOPDECK_GNU
extern char **environ;

int dup3(int, int, int);
int pipe2(int[2], int);
char *get_current_dir_name(void);
#endif

#ifdef _LARGEFILE64_SOURCE
#define _LFS64_LARGEFILE 1

off64_t lseek64(int, off64_t, int);
ssize_t pread64(int, void *, size_t, off64_t);
ssize_t pwrite64(int, const void *, size_t, off64_t);
int ftruncate64(int, off64_t);
int truncate64(const char *, off64_t);
#endif

__END_DECLS

#endif
