#ifndef _BITS_COMMON_H
#define _BITS_COMMON_H

/* What most headers of the C library need. */

#include <features.h>

#undef NULL
#ifdef __cplusplus
#define NULL __null
#else
#define NULL ((void *)0)
typedef __WCHAR_TYPE__ wchar_t;
#endif

#define __NORETURN __attribute__((__noreturn__))

typedef __SIZE_TYPE__ size_t;

#endif
