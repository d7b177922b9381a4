#ifndef _BITS_OFFSETS_H
#define _BITS_OFFSETS_H

/* As with glibc, off_t is a long unless the program asks for 64 bits, and then its calls go to lseek64 and the like. */

#if __SIZEOF_LONG__ == 8
typedef long __off64_t;
#else
typedef long long __off64_t;
#endif

#if __SIZEOF_LONG__ == 4 && _FILE_OFFSET_BITS + 0 == 64
typedef __off64_t __off_t;
#define __WITH_OFFSET(name) __asm__(#name "64")
#else
typedef long __off_t;
#define __WITH_OFFSET(name)
#endif

/* A member that takes 64 bits in either case, so that the library has one layout to fill. */
#if __SIZEOF_LONG__ == 4 && _FILE_OFFSET_BITS + 0 != 64
#define __OFFSET_MEMBER(name) __off_t name, __high_##name
#else
#define __OFFSET_MEMBER(name) __off_t name
#endif

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

#endif
