/* Every conversion of strftime, with every flag, and dates that are out of range. */

#include <errno.h>
#include <time.h>

#include "cases.h"

static void show(const char *flags, const struct tm *time) {
  for (char letter = '%'; letter <= 'z'; letter++) {
    if (letter > '%' && letter < 'A') continue;
    char format[16], text[80];
    sprintf(format, "%%%s%c", flags, letter);
    size_t length = strftime(text, sizeof text, format, time);
    printf("%s %zu [%s]\n", format, length, text);
  }
}

int main(void) {
  static const char *const flags[] = {"", "-", "_", "0", "^", "#", "^#", "E", "O", "7", "-7", "_7", "012", "^30", "3E"};
  time_t morning = 1041379500, evening = 1735678901;
  for (unsigned i = 0; i < LENGTH(flags); i++) show(flags[i], i % 2 ? localtime(&morning) : gmtime(&morning));
  show("", localtime(&evening));

  static struct tm odd[] = {
      {0},
      {.tm_year = -1895, .tm_mday = 1, .tm_isdst = -1},
      {.tm_year = -2001, .tm_mon = 3, .tm_mday = 9, .tm_yday = 98},
      {.tm_year = 100, .tm_mon = 12, .tm_mday = -3, .tm_hour = 30, .tm_sec = -1, .tm_wday = 7, .tm_isdst = 1},
      {.tm_year = 200, .tm_mday = 1, .tm_gmtoff = -19800, .tm_zone = "Far"},
  };
  for (struct tm *time = odd; time < odd + LENGTH(odd); time++) {
    show("", time);
    fputs(asctime(time), stdout);
    errno = 0;
    long seconds = mktime(time);
    printf("%ld %d %d\n", seconds, time->tm_hour, seconds == -1 && errno == EOVERFLOW);
  }

  char text[8];
  for (size_t size = 0; size <= sizeof text; size++) printf("%zu\n", strftime(text, size, "%6b%", gmtime(&morning)));
}
