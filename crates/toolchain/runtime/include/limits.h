#ifndef _LIMITS_H
#define _LIMITS_H

#define MB_LEN_MAX 16
#include_next <limits.h>

#if !defined __STRICT_ANSI__ || defined _POSIX_C_SOURCE
#define SSIZE_MAX __PTRDIFF_MAX__
#define PATH_MAX 4096
#define LINE_MAX 2048
#endif

#endif
