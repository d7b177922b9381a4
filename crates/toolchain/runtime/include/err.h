#ifndef _ERR_H
#define _ERR_H

#include <errno.h>
#include <stdarg.h>

__BEGIN_DECLS

void warn(const char *, ...);
void warnx(const char *, ...);
void vwarn(const char *, __builtin_va_list);
void vwarnx(const char *, __builtin_va_list);
__NORETURN void err(int, const char *, ...);
__NORETURN void errx(int, const char *, ...);
__NORETURN void verr(int, const char *, __builtin_va_list);
__NORETURN void verrx(int, const char *, __builtin_va_list);

/* Math functions set errno only in a program that is seen to read it, as warn does. */
__attribute__((__used__)) static int *(*const __warn_reads_errno)(void) = __errno_location;

__END_DECLS

#endif
