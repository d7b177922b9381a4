/* Dates from text, in the C locale. */

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "time/calendar.h"

/* What can only be settled when the whole text is read. A number that was not given is -1. */
struct parsed_date {
  struct tm *time;
  int century, short_year, week, week_start;
  bool has_twelve_hours, is_afternoon, has_weekday, has_day_of_year, has_month, has_day, changes_date;
};

static const char *parse_date(const char *text, const char *format, struct parsed_date *date);

static const char *after_spaces(const char *text) {
  while (*text == ' ' || (*text >= '\t' && *text <= '\r')) text++;
  return text;
}

static bool starts_with_digit(const char *text) { return *text >= '0' && *text <= '9'; }

/* As in glibc, a digit that could only make the number too large is left for the next field. */
static const char *parse_date_number(const char *text, int least, int most, int offset, int *result) {
  text = after_spaces(text);
  if (!starts_with_digit(text)) return NULL;
  int value = 0, room = most;
  do value = value * 10 + *text++ - '0';
  while ((room /= 10) && value * 10 <= most && starts_with_digit(text));
  if (value < least || value > most) return NULL;
  *result = value + offset;
  return text;
}

/* One of a list of names that are separated by spaces, or its first three letters. */
static const char *parse_date_name(const char *text, const char *names, int *result) {
  for (int index = 0; *names; index++) {
    size_t length = strcspn(names, " "), matched = strncasecmp(text, names, length) == 0 ? length : 3;
    if (strncasecmp(text, names, matched) == 0) return *result = index, text + matched;
    names = after_spaces(names + length);
  }
  return NULL;
}

static const char *parse_zone_offset(const char *text, struct tm *time) {
  text = after_spaces(text);
  if (*text == 'Z') return time->tm_gmtoff = 0, text + 1;
  if (*text != '+' && *text != '-') return NULL;
  int sign = *text++ == '-' ? -1 : 1, digits = 0, value = 0;
  for (; digits < 4 && starts_with_digit(text); digits++) {
    value = value * 10 + *text++ - '0';
    if (digits == 1 && *text == ':' && starts_with_digit(text + 1)) text++;
  }
  if (digits == 2) value *= 100;
  if ((digits != 2 && digits != 4) || value % 100 >= 60) return NULL;
  time->tm_gmtoff = sign * (value / 100 * 3600 + value % 100 * 60);
  return text;
}

static const char *parse_seconds_since_1970(const char *text, struct tm *time) {
  if (!starts_with_digit(text)) return NULL;
  time_t seconds = 0;
  for (; starts_with_digit(text); text++)
    if (__builtin_mul_overflow(seconds, 10, &seconds) || __builtin_add_overflow(seconds, *text - '0', &seconds))
      return NULL;
  return localtime_r(&seconds, time) ? text : NULL;
}

static const char *parse_date_field(const char *text, int letter, struct parsed_date *date) {
  struct tm *time = date->time;
  int number = 0;
  if (letter && strchr("bBhmdeCyY", letter)) date->changes_date = true;
  switch (letter) {
    case 'a':
    case 'A': return date->has_weekday = true, parse_date_name(text, weekday_names, &time->tm_wday);
    case 'b':
    case 'B':
    case 'h': return date->has_month = true, parse_date_name(text, month_names, &time->tm_mon);
    case 'm': return date->has_month = true, parse_date_number(text, 1, 12, -1, &time->tm_mon);
    case 'd':
    case 'e': return date->has_day = true, parse_date_number(text, 1, 31, 0, &time->tm_mday);
    case 'j': return date->has_day_of_year = true, parse_date_number(text, 1, 366, -1, &time->tm_yday);
    case 'C': return parse_date_number(text, 0, 99, 0, &date->century);
    case 'y': return parse_date_number(text, 0, 99, 0, &date->short_year);
    case 'Y': return date->short_year = -1, parse_date_number(text, 0, 9999, -1900, &time->tm_year);
    case 'H':
    case 'k': return date->has_twelve_hours = false, parse_date_number(text, 0, 23, 0, &time->tm_hour);
    case 'I':
    case 'l': return date->has_twelve_hours = true, parse_date_number(text, 1, 12, 0, &time->tm_hour);
    case 'M': return parse_date_number(text, 0, 59, 0, &time->tm_min);
    case 'S': return parse_date_number(text, 0, 61, 0, &time->tm_sec);
    case 'p':
      date->is_afternoon = strncasecmp(text, "PM", 2) == 0;
      return date->is_afternoon || strncasecmp(text, "AM", 2) == 0 ? text + 2 : NULL;
    case 'u':
    case 'w':
      text = parse_date_number(text, letter == 'u', 6 + (letter == 'u'), 0, &number);
      return date->has_weekday = true, time->tm_wday = number % 7, text;
    case 'U':
    case 'W': return date->week_start = letter == 'W', parse_date_number(text, 0, 53, 0, &date->week);
    case 'V': return parse_date_number(text, 0, 53, 0, &number);
    case 'g': return parse_date_number(text, 0, 99, 0, &number);
    case 'G': return parse_date_number(text, 0, 9999, 0, &number);
    case 's': return parse_seconds_since_1970(text, time);
    case 'z': return parse_zone_offset(text, time);
    case 'Z': return text = after_spaces(text), text + strcspn(text, " \t\n\v\f\r");
    case 'c': return parse_date(text, "%a %b %e %T %Y", date);
    case 'D':
    case 'x': return parse_date(text, "%m/%d/%y", date);
    case 'F': return parse_date(text, "%Y-%m-%d", date);
    case 'r': return parse_date(text, "%I:%M:%S %p", date);
    case 'R': return parse_date(text, "%H:%M", date);
    case 'T':
    case 'X': return parse_date(text, "%H:%M:%S", date);
    case 'n':
    case 't': return after_spaces(text);
    case '%': return *text == '%' ? text + 1 : NULL;
    default: return NULL;
  }
}

static const char *parse_date(const char *text, const char *format, struct parsed_date *date) {
  for (; text && *format; format++) {
    if (after_spaces(format) != format) {
      text = after_spaces(text);
    } else if (*format != '%') {
      text = *text == *format ? text + 1 : NULL;
    } else {
      format += 1 + strspn(format + 1, "_-^#0123456789EO");
      text = parse_date_field(text, *format, date);
    }
  }
  return text;
}

static struct tm day_in_year(int year, int month, int day) {
  struct tm time = {.tm_year = year, .tm_mon = month, .tm_mday = day};
  break_down(seconds_of(&time), NULL, &time);
  return time;
}

static void settle_date(struct parsed_date *date) {
  struct tm *time = date->time;
  if (date->has_twelve_hours) time->tm_hour = time->tm_hour % 12 + 12 * date->is_afternoon;
  int short_year = date->short_year;
  if (date->century >= 0) time->tm_year = (date->century - 19) * 100 + (short_year > 0 ? short_year : 0);
  else if (short_year >= 0) time->tm_year = short_year < 69 ? short_year + 100 : short_year;

  bool has_week = date->week >= 0 && date->has_weekday;
  if (has_week && !date->has_day_of_year) {
    int first_week = (7 + date->week_start - day_in_year(time->tm_year, 0, 1).tm_wday) % 7;
    time->tm_yday = first_week + (date->week - 1) * 7 + (time->tm_wday + 7 - date->week_start) % 7;
    date->has_day_of_year = true;
  }
  if (!has_week && (!date->changes_date || (date->has_weekday && date->has_day_of_year))) return;
  if (date->has_day_of_year) {
    struct tm day = day_in_year(time->tm_year, 0, time->tm_yday + 1);
    if (!date->has_month) time->tm_mon = day.tm_mon;
    if (!date->has_day) time->tm_mday = day.tm_mday;
  }
  if (!date->has_weekday) time->tm_wday = day_in_year(time->tm_year, time->tm_mon, time->tm_mday).tm_wday;
  if (!date->has_day_of_year) time->tm_yday = day_in_year(time->tm_year, time->tm_mon, 1).tm_yday + time->tm_mday - 1;
}

char *strptime(const char *restrict text, const char *restrict format, struct tm *restrict time) {
  struct parsed_date date = {.time = time, .century = -1, .short_year = -1, .week = -1};
  text = parse_date(text, format, &date);
  if (text) settle_date(&date);
  return (char *)text;
}
