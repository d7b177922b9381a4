#ifndef _SYS_SELECT_H
#define _SYS_SELECT_H

#include <bits/common.h>

__BEGIN_DECLS

#include <bits/sigset.h>
#include <bits/timespec.h>
#include <bits/timeval.h>

#define FD_SETSIZE 1024
#define NFDBITS (8 * (int)sizeof(fd_mask))

typedef long fd_mask;
typedef struct {
  fd_mask fds_bits[FD_SETSIZE / NFDBITS];
} fd_set;

#define __FD_BIT(descriptor) ((fd_mask)(1UL << (descriptor) % NFDBITS))
#define FD_ZERO(set) ((void)__builtin_memset((set), 0, sizeof(fd_set)))
#define FD_SET(descriptor, set) ((void)((set)->fds_bits[(descriptor) / NFDBITS] |= __FD_BIT(descriptor)))
#define FD_CLR(descriptor, set) ((void)((set)->fds_bits[(descriptor) / NFDBITS] &= ~__FD_BIT(descriptor)))
#define FD_ISSET(descriptor, set) (((set)->fds_bits[(descriptor) / NFDBITS] & __FD_BIT(descriptor)) != 0)

int select(int, fd_set *__restrict, fd_set *__restrict, fd_set *__restrict, struct timeval *__restrict);
int pselect(int, fd_set *__restrict, fd_set *__restrict, fd_set *__restrict, const struct timespec *__restrict,
            const sigset_t *__restrict);

__END_DECLS

#endif
