// libc++'s header, with GCC's abs for 128 bits. As a template, it gives way to a program's own.

#include_next <stdlib.h>

#if defined __cplusplus && !defined _TOPDECK_STDLIB_H
#define _TOPDECK_STDLIB_H

extern "C++" {
template <class = int> __int128 abs(__int128 __n) { return __n < 0 ? -__n : __n; }
}

#endif
