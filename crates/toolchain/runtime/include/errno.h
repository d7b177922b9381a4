#ifndef _ERRNO_H
#define _ERRNO_H

#include <bits/common.h>

__BEGIN_DECLS

int *__errno_location(void) __attribute__((__const__));
#define errno (*__errno_location())

/* Linux's numbers, so that IR compiled against its headers agrees. */
#define EPERM 1
#define ENOENT 2
#define EINTR 4
#define EIO 5
#define E2BIG 7
#define EBADF 9
#define EAGAIN 11
#define ENOMEM 12
#define EACCES 13
#define EFAULT 14
#define EBUSY 16
#define EEXIST 17
#define EINVAL 22
#define ENOTTY 25
#define ENOSPC 28
#define ESPIPE 29
#define EPIPE 32
#define EDOM 33
#define ERANGE 34
#define ENOSYS 38
#define EOVERFLOW 75
#define EILSEQ 84

__END_DECLS

#endif
