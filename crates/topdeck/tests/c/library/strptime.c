/* strptime on what strftime prints and on odd texts, and the other calendar functions of POSIX. */

#define _GNU_SOURCE
#include <stdio.h>
#include <time.h>

static void parse(const char *text, const char *format) {
  struct tm time = {.tm_mday = 1};
  const char *end = strptime(text, format, &time);
  printf("'%s' as '%s': ", text, format);
  if (!end) puts("refused");
  else
    printf("%d read, %d-%d-%d %d:%d:%d, days %d %d, zone %ld\n", (int)(end - text), time.tm_year, time.tm_mon,
           time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec, time.tm_wday, time.tm_yday, time.tm_gmtoff);
}

int main(void) {
  static const char *const formats[] = {"%c",        "%F %T",    "%D %r",        "%A, %e %B %Y", "%Y%m%d%H%M%S", "%s",
                                        "%Y %j",     "%C %y %b", "%Y %U %w",     "%Y %W %u",     "%x %X %z",     "%l%p",
                                        "%G %V %%",  "%R %Z",    "%a %h %d %y", "%-d.%-m.%Y"};
  static const char *const odd[][2] = {
      {"2024-13-01", "%F"}, {"  7:5", "%H:%M"}, {"JUNE1", "%b%d"}, {"Sept", "%B"},    {"", "%d"},       {"61", "%S"},
      {"+05:30", "%z"},     {"-08", "%z"},      {"Z", "%z"},       {"+123", "%z"},    {"45", "%d"},     {"1x", "%dy"},
      {"12 am", "%I %p"},   {"68", "%y"},       {"69", "%y"},      {"a \t b", "a b"}, {"1", "%d%Q"},    {"1", "%d%"},
  };
  char text[80];
  unsigned state = 1;
  for (int i = 0; i < 40; i++) {
    state = state * 1664525 + 1013904223;
    time_t seconds = (time_t)(state >> 1);
    struct tm time;
    gmtime_r(&seconds, &time);
    for (size_t j = 0; j < sizeof formats / sizeof *formats; j++) {
      strftime(text, sizeof text, formats[j], &time);
      parse(text, formats[j]);
    }
    time.tm_mday -= 40, time.tm_isdst = 1;
    printf("%ld ", (long)timegm(&time));
    printf("%s", asctime_r(&time, text));
    printf("%s", ctime_r(&seconds, text));
  }
  for (size_t i = 0; i < sizeof odd / sizeof *odd; i++) parse(odd[i][0], odd[i][1]);
  tzset();
  printf("%s %ld %d\n", tzname[0], timezone, daylight);
}
