/* What strftime and strptime need of the calendar. */

#pragma once

#include <time.h>

static const char weekday_names[] = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
static const char month_names[] =
    "January February March April May June July August September October November December";

static struct tm *break_down(long long seconds, const char *zone, struct tm *result);
static long long floor_divide(long long a, int b);
/* The seconds since 1970, with each field carried over into the next as far as it is out of range. */
static long long seconds_of(const struct tm *time);
/* The ISO 8601 week that holds a day is the week, and of the year, of its Thursday. */
static struct tm thursday_of_week(const struct tm *time);
