#ifndef _SIGNAL_H
#define _SIGNAL_H

#include <bits/common.h>

__BEGIN_DECLS

/* Nothing outside the game can send a signal: a handler runs only when the program calls raise or abort. */

typedef int sig_atomic_t;

#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)
#define SIG_ERR ((void (*)(int))-1)

#define SIGINT 2
#define SIGILL 4
#define SIGABRT 6
#define SIGFPE 8
#define SIGSEGV 11
#define SIGTERM 15

#if (defined __STRICT_ANSI__ || defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE) && \
    !defined __cplusplus && !defined _DEFAULT_SOURCE && !defined _GNU_SOURCE && !defined _BSD_SOURCE
/* As with glibc, a program that asks for a strict standard gets handlers that serve only once. */
void (*signal(int, void (*)(int)))(int) __asm__("__sysv_signal");
#else
void (*signal(int, void (*)(int)))(int);
#endif
int raise(int);

__END_DECLS

#endif
