#ifndef _POLL_H
#define _POLL_H

#include <bits/common.h>

__BEGIN_DECLS

#define POLLIN 0x1
#define POLLPRI 0x2
#define POLLOUT 0x4
#define POLLERR 0x8
#define POLLHUP 0x10
#define POLLNVAL 0x20
#define POLLRDNORM 0x40
#define POLLRDBAND 0x80
#define POLLWRNORM 0x100
#define POLLWRBAND 0x200

typedef unsigned long nfds_t;

struct pollfd {
  int fd;
  short events, revents;
};

int poll(struct pollfd *, nfds_t, int);

#ifdef _GNU_SOURCE
#include <bits/sigset.h>
#include <bits/timespec.h>

#define POLLRDHUP 0x2000

int ppoll(struct pollfd *, nfds_t, const struct timespec *, const sigset_t *);
#endif

__END_DECLS

#endif
