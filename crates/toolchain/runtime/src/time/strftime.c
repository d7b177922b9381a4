/* Dates as text, with glibc's flags and widths. As there, a conversion that does not exist is copied as it stands. */

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include "stdio/format.h"
#include "stdio/print.h"
#include "time/calendar.h"

/* What stands between a `%` and its letter. */
struct time_field {
  /* '_', '-', '0' or none. */
  int padding;
  int width;
  bool is_upper, is_lower, changes_case;
};

/* A field is printed first, and then padded and given its case in place. */
static char *time_text;
static size_t time_text_size;

static void print_time(const char *format, const struct tm *time);

/* Prints one of a list of names that are separated by spaces, or its first three letters. */
static void print_name(const char *names, int index, bool in_full, const char *otherwise) {
  for (; index > 0 && *names; names++)
    if (*names == ' ') index--;
  if (index != 0) names = otherwise;
  for (int i = 0; names[i] > ' ' && (in_full || i < 3); i++) __topdeck_print_char(names[i]);
}

static void print_time_number(const struct time_field *field, long long number, int digits, int usual_padding) {
  int padding = field->padding ? field->padding : usual_padding;
  int width = padding == '-' ? 0 : digits > field->width ? digits : field->width;
  __topdeck_print_signed_field(number, padding == '0' ? FLAG_ZERO : 0, width, -1);
}

static void finish_time_field(const struct time_field *field, size_t start) {
  size_t length = printed_so_far() - start, shift = (size_t)field->width > length ? (size_t)field->width - length : 0;
  int padding = field->padding == '0' ? '0' : ' ';
  print_repeated(padding, (int)shift);
  if (printed_so_far() >= time_text_size) return;
  char *text = time_text + start;
  while (length--) {
    int c = text[length];
    text[length] = (char)padding;
    text[length + shift] = (char)(field->is_lower ? lower_case(c) : field->is_upper && is_lower(c) ? c - 'a' + 'A' : c);
  }
}

static void print_zone_offset(struct time_field *field, const struct tm *time) {
  if (time->tm_isdst < 0) {
    field->width = 0;
    return;
  }
  long long minutes = (time->tm_gmtoff < 0 ? -(long long)time->tm_gmtoff : time->tm_gmtoff) / 60;
  size_t start = printed_so_far();
  __topdeck_print_char(time->tm_gmtoff < 0 ? '-' : '+');
  finish_time_field(field, start);
  start = printed_so_far();
  print_time_number(field, minutes / 60 * 100 + minutes % 60, 4, '0');
  finish_time_field(field, start);
}

/* Says whether the conversion is one of these. */
static bool print_time_digits(const struct time_field *field, int conversion, const struct tm *time) {
  long long year = time->tm_year + 1900LL, day = time->tm_yday, since_monday = (time->tm_wday + 6LL) % 7, number;
  int digits = 2, padding = conversion == 'e' || conversion == 'k' || conversion == 'l' ? '_' : '0';
  if (lower_case(conversion) == 'g') year = thursday_of_week(time).tm_year + 1900LL;
  switch (conversion) {
    case 'C': number = floor_divide(year, 100), digits = 1; break;
    case 'd':
    case 'e': number = time->tm_mday; break;
    case 'g':
    case 'y': number = year - 100 * floor_divide(year, 100); break;
    case 'G':
    case 'Y': number = year, digits = 1; break;
    case 'H':
    case 'k': number = time->tm_hour; break;
    case 'I':
    case 'l': number = time->tm_hour > 12 ? time->tm_hour - 12 : time->tm_hour ? time->tm_hour : 12; break;
    case 'j': number = day + 1, digits = 3; break;
    case 'm': number = time->tm_mon + 1LL; break;
    case 'M': number = time->tm_min; break;
    case 'S': number = time->tm_sec; break;
    case 'u': number = since_monday + 1, digits = 1; break;
    case 'U': number = (day + 7 - time->tm_wday) / 7; break;
    case 'V': number = thursday_of_week(time).tm_yday / 7 + 1; break;
    case 'w': number = time->tm_wday, digits = 1; break;
    case 'W': number = (day + 7 - since_monday) / 7; break;
    default: return false;
  }
  print_time_number(field, number, digits, padding);
  return true;
}

/* Says whether the conversion exists. */
static bool print_time_conversion(struct time_field *field, int conversion, const struct tm *time) {
  switch (conversion) {
    case 'a':
    case 'A':
      field->is_upper |= field->changes_case;
      print_name(weekday_names, time->tm_wday, conversion == 'A', "?");
      break;
    case 'b':
    case 'B':
    case 'h':
      field->is_upper |= field->changes_case;
      print_name(month_names, time->tm_mon, conversion == 'B', "?");
      break;
    case 'p':
    case 'P':
      field->is_lower = field->changes_case || conversion == 'P';
      __topdeck_print_string(time->tm_hour < 12 ? "AM" : "PM");
      break;
    case 'Z':
      field->is_lower = field->changes_case;
      __topdeck_print_string(time->tm_zone && *time->tm_zone ? time->tm_zone : time->tm_isdst < 0 ? "" : "UTC");
      break;
    case 'c': print_time("%a %b %e %T %Y", time); break;
    case 'D':
    case 'x': print_time("%m/%d/%y", time); break;
    case 'F': print_time("%Y-%m-%d", time); break;
    case 'r': print_time("%I:%M:%S %p", time); break;
    case 'R': print_time("%H:%M", time); break;
    case 'T':
    case 'X': print_time("%H:%M:%S", time); break;
    case 's': __topdeck_print_long(seconds_of(time)); break;
    case 'z': print_zone_offset(field, time); break;
    case 'n': __topdeck_print_char('\n'); break;
    case 't': __topdeck_print_char('\t'); break;
    case '%': __topdeck_print_char('%'); break;
    default: return print_time_digits(field, conversion, time);
  }
  return true;
}

/* In the C locale, `E` and `O` change nothing where they are allowed. */
static bool allows_modifier(int modifier, int conversion) {
  for (const char *allowed = modifier == 'E' ? "%CPRTXYZcnprstuxyz" : "%BCGHIMPRSTUVWZbdeghjklmnprstuwyz"; *allowed;)
    if (*allowed++ == conversion) return true;
  return false;
}

/* Prints the conversion that starts at a `%`, and returns the rest of the format. */
static const unsigned char *print_time_field(const unsigned char *percent, const struct tm *time) {
  const unsigned char *next = percent + 1;
  struct time_field field = {0};
  for (;; next++) {
    if (*next == '_' || *next == '-' || *next == '0') field.padding = *next;
    else if (*next == '^') field.is_upper = true;
    else if (*next == '#') field.changes_case = true;
    else break;
  }
  field.width = read_format_number(&next);
  int modifier = *next == 'E' || *next == 'O' ? *next++ : 0, conversion = *next;
  if (conversion) next++;

  size_t start = printed_so_far();
  if ((modifier && !allows_modifier(modifier, conversion)) || !print_time_conversion(&field, conversion, time))
    while (percent < next) __topdeck_print_char(*percent++);
  finish_time_field(&field, start);
  return next;
}

static void print_time(const char *format, const struct tm *time) {
  for (const unsigned char *next = (const unsigned char *)format; *next;) {
    if (*next == '%') next = print_time_field(next, time);
    else __topdeck_print_char(*next++);
  }
}

size_t strftime(char *restrict buffer, size_t size, const char *restrict format, const struct tm *restrict time) {
  __topdeck_print_to_buffer(time_text = buffer, time_text_size = size);
  print_time(format, time);
  size_t length = (size_t)__topdeck_print_end();
  return length < size ? length : 0;
}

static char *print_asctime(const struct tm *time, char *text) {
  if (!time) return NULL;
  __topdeck_print_to_string(text);
  print_name(weekday_names, time->tm_wday, false, "???");
  __topdeck_print_char(' ');
  print_name(month_names, time->tm_mon, false, "???");
  __topdeck_print_signed_field(time->tm_mday, 0, 3, -1);
  const int parts[] = {time->tm_hour, time->tm_min, time->tm_sec};
  for (int i = 0; i < 3; i++) {
    __topdeck_print_char(i ? ':' : ' ');
    __topdeck_print_signed_field(parts[i], 0, 0, 2);
  }
  __topdeck_print_char(' ');
  __topdeck_print_long(time->tm_year + 1900LL);
  __topdeck_print_char('\n');
  __topdeck_print_end();
  return text;
}

char *asctime(const struct tm *time) {
  static char text[sizeof "Sun Jan" + 5 * sizeof "-2147483648"];
  return print_asctime(time, text);
}

char *asctime_r(const struct tm *restrict time, char *restrict text) {
  enum { PROMISED_SIZE = 26 };
  char whole[sizeof "Sun Jan" + 5 * sizeof "-2147483648"];
  if (!print_asctime(time, whole)) return NULL;
  return strlen(whole) < PROMISED_SIZE ? strcpy(text, whole) : (errno = EOVERFLOW, NULL);
}

char *ctime(const time_t *time) { return asctime(localtime(time)); }

char *ctime_r(const time_t *restrict time, char *restrict text) {
  struct tm parts;
  return asctime_r(localtime_r(time, &parts), text);
}
