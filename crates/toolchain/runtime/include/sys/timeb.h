#ifndef _SYS_TIMEB_H
#define _SYS_TIMEB_H

#include <bits/common.h>

__BEGIN_DECLS

#include <sys/types.h>

struct timeb {
  time_t time;
  unsigned short millitm;
  short timezone, dstflag;
};

int ftime(struct timeb *);

__END_DECLS

#endif
