#ifndef _FEATURES_H
#define _FEATURES_H

/* Which names beyond ISO C's the headers declare. The rest, such as getline under -std=c99, belong to the program.
 * The rules are glibc's.
 *
 *   __TOPDECK_POSIX   The edition of POSIX, as _POSIX_C_SOURCE numbers them
 *   __TOPDECK_XOPEN   The edition of X/Open: 400, 500, 600 or 700
 *   __TOPDECK_MISC    What came from BSD and System V
 *   __TOPDECK_GNU     GNU's additions
 */

/* On Linux it is the compiler that asks for this. */
#if defined __cplusplus && !defined _GNU_SOURCE
#define _GNU_SOURCE 1
#endif

#ifdef _GNU_SOURCE
#define __TOPDECK_GNU 1
#undef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700
#undef _LARGEFILE64_SOURCE
#define _LARGEFILE64_SOURCE 1
#endif

#if defined _GNU_SOURCE || defined _DEFAULT_SOURCE || defined _BSD_SOURCE || defined _SVID_SOURCE ||          \
    !(defined __STRICT_ANSI__ || defined _ISOC99_SOURCE || defined _ISOC11_SOURCE || defined _POSIX_SOURCE || \
      defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE)
#define __TOPDECK_MISC 1
#undef _DEFAULT_SOURCE
#define _DEFAULT_SOURCE 1
#undef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#if _XOPEN_SOURCE + 0 >= 700
#define __TOPDECK_XOPEN 700
#elif _XOPEN_SOURCE + 0 >= 600
#define __TOPDECK_XOPEN 600
#elif _XOPEN_SOURCE + 0 >= 500 || (defined _XOPEN_SOURCE && defined _XOPEN_SOURCE_EXTENDED)
#define __TOPDECK_XOPEN 500
#elif defined _XOPEN_SOURCE
#define __TOPDECK_XOPEN 400
#endif

#if _POSIX_C_SOURCE + 0 >= 200809L || __TOPDECK_XOPEN >= 700
#define __TOPDECK_POSIX 200809L
#elif _POSIX_C_SOURCE + 0 >= 200112L || __TOPDECK_XOPEN >= 600
#define __TOPDECK_POSIX 200112L
#elif _POSIX_C_SOURCE + 0 >= 199506L || __TOPDECK_XOPEN >= 500 || defined _REENTRANT
#define __TOPDECK_POSIX 199506L
#elif _POSIX_C_SOURCE + 0 >= 199309L
#define __TOPDECK_POSIX 199309L
#elif _POSIX_C_SOURCE + 0 >= 2 || defined __TOPDECK_XOPEN
#define __TOPDECK_POSIX 2
#elif defined _POSIX_C_SOURCE || defined _POSIX_SOURCE || !defined __STRICT_ANSI__
#define __TOPDECK_POSIX 1
#endif

#if __STDC_VERSION__ >= 199901L || __TOPDECK_POSIX >= 200112L || defined _ISOC99_SOURCE || defined _ISOC11_SOURCE
#define __TOPDECK_C99 1
#endif

#if __STDC_VERSION__ > 201710L || defined __TOPDECK_GNU
#define __TOPDECK_C23 1
#endif

#ifndef __STDC_ISO_10646__
#define __STDC_ISO_10646__ 201706L
#endif

#include <sys/cdefs.h>

#endif
