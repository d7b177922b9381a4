/* Numbers from wide text, and dates to it, by way of the narrow functions. */

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#include "string/characters.h"
#include "string/strings.h"

static const wchar_t *skip_wide_spaces(const wchar_t *text) {
  while (iswspace((wint_t)*text)) text++;
  return text;
}

/* How much could belong to a number. It ends early enough that reading a long sum number by number stays linear. */
static size_t numeral_length(const wchar_t *text) {
  size_t length = *text == '-' || *text == '+';
  for (int c; (c = text[length]) > 0 && c < 128; length++) {
    bool is_exponent_sign = (c == '-' || c == '+') && is_one_of((char)text[length - 1], "eEpP");
    if (digit_value(c) == NOT_A_DIGIT && !is_one_of((char)c, "._()") && !is_exponent_sign) break;
  }
  return length;
}

#define RETURN_PARSED(type, parse, ...)                                             \
  const wchar_t *start = skip_wide_spaces(text);                                    \
  size_t length = numeral_length(start);                                            \
  char narrow[length + 1], *stop = narrow;                                          \
  for (size_t i = 0; i <= length; i++) narrow[i] = i < length ? (char)start[i] : 0; \
  type number = parse(narrow, &stop, ##__VA_ARGS__);                                \
  if (end) *end = (wchar_t *)(stop == narrow ? text : start + (stop - narrow));     \
  return number

#define WIDE_INTEGER(type, suffix)                                                     \
  type wcsto##suffix(const wchar_t *restrict text, wchar_t **restrict end, int base) { \
    RETURN_PARSED(type, strto##suffix, base);                                          \
  }

WIDE_INTEGER(long, l)
WIDE_INTEGER(long long, ll)
WIDE_INTEGER(intmax_t, imax)
WIDE_INTEGER(unsigned long, ul)
WIDE_INTEGER(unsigned long long, ull)
WIDE_INTEGER(uintmax_t, umax)

float wcstof(const wchar_t *restrict text, wchar_t **restrict end) { RETURN_PARSED(float, strtof); }
double wcstod(const wchar_t *restrict text, wchar_t **restrict end) { RETURN_PARSED(double, strtod); }

#if __LDBL_MANT_DIG__ == __DBL_MANT_DIG__
long double wcstold(const wchar_t *restrict text, wchar_t **restrict end) { return wcstod(text, end); }
#endif

/* Each run of ASCII goes to strftime, and other characters are copied. */
size_t wcsftime(wchar_t *restrict to, size_t room, const wchar_t *restrict format, const struct tm *restrict time) {
  char narrow[wcslen(format) + 2], text[room + 1];
  for (size_t count = 0;; count++) {
    /* A leading space tells an empty result from one that does not fit. */
    char *end = copy_string(narrow, " ");
    while (is_between(*format, 1, 127)) *end++ = (char)*format++;
    *end = '\0';
    size_t length = strftime(text, room - count + 1, narrow, time);
    if (!length) return 0;
    for (size_t i = 1; i < length; i++) to[count++] = (unsigned char)text[i];
    if (!(to[count] = *format++)) return count;
  }
}
