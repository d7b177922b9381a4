#ifndef _BITS_GETOPT_H
#define _BITS_GETOPT_H

#include <bits/common.h>

__BEGIN_DECLS

extern char *optarg;
extern int optind, opterr, optopt;

#if defined _POSIX_C_SOURCE && !defined __TOPDECK_MISC && !defined _GETOPT_H
/* As with glibc, a program that asks for POSIX alone gets options that end at the first operand. */
int getopt(int, char *const *, const char *) __asm__("__posix_getopt");
#else
int getopt(int, char *const *, const char *);
#endif

__END_DECLS

#endif
