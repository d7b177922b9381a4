#ifndef _TIME_H
#define _TIME_H

#include <bits/common.h>

__BEGIN_DECLS

#include <bits/timespec.h>

typedef long time_t;
typedef long clock_t;

#define CLOCKS_PER_SEC 1000000L
#define TIME_UTC 1

struct tm {
  int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
  long tm_gmtoff;
  const char *tm_zone;
};

time_t time(time_t *);
clock_t clock(void);

#if __STDC_VERSION__ >= 201112L || defined __TOPDECK_GNU || defined _ISOC11_SOURCE
int timespec_get(struct timespec *, int);
#endif
#ifdef __TOPDECK_C23
int timespec_getres(struct timespec *, int);
#endif

double difftime(time_t, time_t);
time_t mktime(struct tm *);
struct tm *gmtime(const time_t *);
struct tm *localtime(const time_t *);
char *asctime(const struct tm *);
char *ctime(const time_t *);
size_t strftime(char *__restrict, size_t, const char *__restrict, const struct tm *__restrict);

#ifdef __TOPDECK_POSIX
#include <sys/types.h>

typedef int clockid_t;

#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4
#define CLOCK_REALTIME_COARSE 5
#define CLOCK_MONOTONIC_COARSE 6
#define CLOCK_BOOTTIME 7
#define TIMER_ABSTIME 1

extern char *tzname[2];
#if defined __TOPDECK_MISC || defined __TOPDECK_XOPEN
extern long timezone;
extern int daylight;
#endif
void tzset(void);

int clock_gettime(clockid_t, struct timespec *);
int clock_getres(clockid_t, struct timespec *);
int clock_settime(clockid_t, const struct timespec *);
int clock_nanosleep(clockid_t, int, const struct timespec *, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);
struct tm *gmtime_r(const time_t *__restrict, struct tm *__restrict);
struct tm *localtime_r(const time_t *__restrict, struct tm *__restrict);
char *asctime_r(const struct tm *__restrict, char *__restrict);
char *ctime_r(const time_t *__restrict, char *__restrict);
#endif

#ifdef __TOPDECK_XOPEN
char *strptime(const char *__restrict, const char *__restrict, struct tm *__restrict);
#endif

#ifdef __TOPDECK_MISC
time_t timegm(struct tm *);
time_t timelocal(struct tm *);
#endif

__END_DECLS

#endif
