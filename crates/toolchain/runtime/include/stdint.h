#ifndef _STDINT_H
#define _STDINT_H
#pragma clang system_header

/* clang's header, but for the fast types of 16 and 32 bits. As in glibc, those are as wide as a pointer. */
#define int_fast16_t __narrow_int_fast16_t
#define uint_fast16_t __narrow_uint_fast16_t
#define int_fast32_t __narrow_int_fast32_t
#define uint_fast32_t __narrow_uint_fast32_t
#include_next <stdint.h>
#undef int_fast16_t
#undef uint_fast16_t
#undef int_fast32_t
#undef uint_fast32_t

typedef intptr_t int_fast16_t, int_fast32_t;
typedef uintptr_t uint_fast16_t, uint_fast32_t;

#define INT_FAST16_MIN INTPTR_MIN
#define INT_FAST16_MAX INTPTR_MAX
#define UINT_FAST16_MAX UINTPTR_MAX
#define INT_FAST32_MIN INTPTR_MIN
#define INT_FAST32_MAX INTPTR_MAX
#define UINT_FAST32_MAX UINTPTR_MAX
#if __STDC_VERSION__ >= 202311L
#define UINT_FAST16_WIDTH UINTPTR_WIDTH
#define UINT_FAST32_WIDTH UINTPTR_WIDTH
#endif

#endif
