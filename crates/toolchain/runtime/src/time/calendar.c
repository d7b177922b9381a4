/* Between seconds and dates. Local time is UTC. */

#include "time/calendar.h"

#include <errno.h>

enum { HOUR = 60 * 60, DAY = 24 * HOUR, DAYS_IN_400_YEARS = 146097, FIRST_WEEKDAY = 4 };

double difftime(time_t end, time_t start) { return (double)end - (double)start; }

static long long floor_divide(long long a, int b) { return a / b - (a % b < 0); }

/* The day, counted from 1970, on which a month begins. Months count from January of year 0. Years are taken to begin
 * in March, which puts the leap day last. */
static long long first_day_of(long long month) {
  long long year = floor_divide(month - 2, 12), since_march = month - 2 - 12 * year;
  long long leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
  return 365 * year + leap_days + (153 * since_march + 2) / 5 - 719468;
}

static struct tm *break_down(long long seconds, const char *zone, struct tm *result) {
  long long day = floor_divide(seconds, DAY), month = 1970 * 12 + floor_divide(day * 4800, DAYS_IN_400_YEARS) + 1;
  while (first_day_of(month) > day) month--;
  long long year = floor_divide(month, 12);
  if (year - 1900 != (int)(year - 1900)) {
    errno = EOVERFLOW;
    return NULL;
  }
  int second = (int)(seconds - day * DAY);
  *result = (struct tm){
      .tm_sec = second % 60,
      .tm_min = second / 60 % 60,
      .tm_hour = second / HOUR,
      .tm_mday = (int)(day - first_day_of(month)) + 1,
      .tm_mon = (int)(month - 12 * year),
      .tm_year = (int)(year - 1900),
      .tm_wday = (int)(day + FIRST_WEEKDAY - 7 * floor_divide(day + FIRST_WEEKDAY, 7)),
      .tm_yday = (int)(day - first_day_of(12 * year)),
      .tm_zone = zone,
  };
  return result;
}

static struct tm shared_time;

struct tm *gmtime(const time_t *time) { return break_down(*time, "GMT", &shared_time); }
struct tm *localtime(const time_t *time) { return break_down(*time, "UTC", &shared_time); }
struct tm *gmtime_r(const time_t *restrict time, struct tm *restrict to) { return break_down(*time, "GMT", to); }
struct tm *localtime_r(const time_t *restrict time, struct tm *restrict to) { return break_down(*time, "UTC", to); }

/* A time that claims to be summer time is an hour ahead. */
static long long seconds_of(const struct tm *time) {
  long long day = first_day_of((time->tm_year + 1900LL) * 12 + time->tm_mon) + time->tm_mday - 1;
  return day * DAY + ((long long)time->tm_hour - (time->tm_isdst > 0)) * HOUR + time->tm_min * 60LL + time->tm_sec;
}

static time_t normalise_time(long long seconds, const char *zone, struct tm *time) {
  if (seconds == (time_t)seconds && break_down(seconds, zone, time)) return (time_t)seconds;
  errno = EOVERFLOW;
  return -1;
}

time_t mktime(struct tm *time) { return normalise_time(seconds_of(time), "UTC", time); }
time_t timelocal(struct tm *time) { return normalise_time(seconds_of(time), "UTC", time); }

time_t timegm(struct tm *time) {
  time->tm_isdst = 0;
  return normalise_time(seconds_of(time), "GMT", time);
}

char *tzname[2] = {"UTC", "UTC"};
long timezone;
int daylight;

/* The variables above already describe the only zone. */
void tzset(void) {}

static struct tm thursday_of_week(const struct tm *time) {
  struct tm thursday = {0};
  long long day = first_day_of((time->tm_year + 1900LL) * 12) + time->tm_yday + 3 - (time->tm_wday + 6LL) % 7;
  break_down(day * DAY, NULL, &thursday);
  return thursday;
}
