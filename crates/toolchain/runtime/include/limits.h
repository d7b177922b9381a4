#ifndef _LIMITS_H
#define _LIMITS_H

#include <features.h>

#define MB_LEN_MAX 16
#include_next <limits.h>

#ifdef __TOPDECK_POSIX
#define SSIZE_MAX __PTRDIFF_MAX__
#define PATH_MAX 4096
#define NAME_MAX 255
#define PIPE_BUF 4096
#define LINE_MAX 2048
#define HOST_NAME_MAX 64
#define LOGIN_NAME_MAX 256
#define TTY_NAME_MAX 32
#define NGROUPS_MAX 65536
#define MAX_CANON 255
#define MAX_INPUT 255
#define RE_DUP_MAX 0x7fff
#define CHARCLASS_NAME_MAX 2048
#define PTHREAD_KEYS_MAX 128
#define PTHREAD_DESTRUCTOR_ITERATIONS 4
#define PTHREAD_STACK_MIN 16384
#define SEM_VALUE_MAX INT_MAX
#define _POSIX_ARG_MAX 4096
#define _POSIX_HOST_NAME_MAX 255
#define _POSIX_NAME_MAX 14
#define _POSIX_OPEN_MAX 20
#define _POSIX_PATH_MAX 256
#define _POSIX_PIPE_BUF 512
#define _POSIX2_LINE_MAX 2048
#define _POSIX2_RE_DUP_MAX 255
#endif

#ifdef __TOPDECK_XOPEN
#define IOV_MAX 1024
#define NL_ARGMAX 4096
#define WORD_BIT 32
#define LONG_BIT (__SIZEOF_LONG__ * CHAR_BIT)
#endif

#endif
