#ifndef _SETJMP_H
#define _SETJMP_H

#include <bits/common.h>

__BEGIN_DECLS

typedef void *jmp_buf[4];

int setjmp(jmp_buf) __attribute__((__returns_twice__));
int _setjmp(jmp_buf) __attribute__((__returns_twice__));
__NORETURN void longjmp(jmp_buf, int);
__NORETURN void _longjmp(jmp_buf, int);

#ifdef __TOPDECK_POSIX
typedef jmp_buf sigjmp_buf;
void **__topdeck_save_signals(sigjmp_buf, int);
void **__topdeck_restore_signals(sigjmp_buf);
__NORETURN void siglongjmp(sigjmp_buf, int);
#define sigsetjmp(buffer, saves_mask) setjmp(__topdeck_save_signals(buffer, saves_mask))
#define siglongjmp(buffer, result) longjmp(__topdeck_restore_signals(buffer), result)
#endif

__END_DECLS

#endif
