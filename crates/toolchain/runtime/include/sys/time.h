#ifndef _SYS_TIME_H
#define _SYS_TIME_H

#include <bits/common.h>

__BEGIN_DECLS

#include <sys/select.h>
#include <time.h>

struct timezone {
  int tz_minuteswest, tz_dsttime;
};

struct itimerval {
  struct timeval it_interval, it_value;
};

#define ITIMER_REAL 0
#define ITIMER_VIRTUAL 1
#define ITIMER_PROF 2

int gettimeofday(struct timeval *__restrict, void *__restrict);
int settimeofday(const struct timeval *, const struct timezone *);
int getitimer(int, struct itimerval *);
int setitimer(int, const struct itimerval *__restrict, struct itimerval *__restrict);
int utimes(const char *, const struct timeval[2]);

#define timerisset(time) ((time)->tv_sec || (time)->tv_usec)
#define timerclear(time) ((time)->tv_sec = (time)->tv_usec = 0)
#define timercmp(a, b, is) ((a)->tv_sec == (b)->tv_sec ? (a)->tv_usec is (b)->tv_usec : (a)->tv_sec is (b)->tv_sec)
#define timeradd(a, b, sum) __set_timeval(sum, (a)->tv_sec + (b)->tv_sec, (a)->tv_usec + (b)->tv_usec)
#define timersub(a, b, rest) __set_timeval(rest, (a)->tv_sec - (b)->tv_sec, (a)->tv_usec - (b)->tv_usec)

static __inline__ void __set_timeval(struct timeval *__time, long __seconds, long __microseconds) {
  int __carry = (__microseconds >= 1000000) - (__microseconds < 0);
  __time->tv_sec = __seconds + __carry;
  __time->tv_usec = __microseconds - __carry * 1000000L;
}

__END_DECLS

#endif
