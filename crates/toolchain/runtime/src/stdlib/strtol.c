/* Integers from text. */

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "string/characters.h"

/* Gives the bits of a value of the type whose largest value is `largest`, or that type's nearest limit. */
static uint64_t parse_integer(const char *text, char **end, int requested_base, uint64_t largest, bool is_signed) {
  if (requested_base < 0 || requested_base == 1 || requested_base > 36) {
    errno = EINVAL;
    return 0;
  }
  if (end) *end = (char *)text;
  const unsigned char *next = (const unsigned char *)text;
  while (is_space(*next)) next++;
  bool negative = *next == '-';
  if (negative || *next == '+') next++;

  unsigned base = (unsigned)requested_base;
  if ((base == 0 || base == 16) && next[0] == '0' && lower_case(next[1]) == 'x' && digit_value(next[2]) < 16) {
    next += 2;
    base = 16;
  } else if (base == 0) {
    base = *next == '0' ? 8 : 10;
  }
  if (digit_value(*next) >= base) return 0;

  uint64_t limit = largest + (is_signed && negative), magnitude = 0;
  bool overflowed = false;
  for (unsigned digit; (digit = digit_value(*next)) < base; next++) {
    if (magnitude > (limit - digit) / base) overflowed = true;
    else magnitude = magnitude * base + digit;
  }
  if (end) *end = (char *)next;
  if (!overflowed) return negative ? -magnitude : magnitude;
  errno = ERANGE;
  return limit;
}

long strtol(const char *restrict text, char **restrict end, int base) {
  return (long)parse_integer(text, end, base, LONG_MAX, true);
}

long long strtoll(const char *restrict text, char **restrict end, int base) {
  return (long long)parse_integer(text, end, base, LLONG_MAX, true);
}

intmax_t strtoimax(const char *restrict text, char **restrict end, int base) {
  return (intmax_t)parse_integer(text, end, base, INTMAX_MAX, true);
}

unsigned long strtoul(const char *restrict text, char **restrict end, int base) {
  return (unsigned long)parse_integer(text, end, base, ULONG_MAX, false);
}

unsigned long long strtoull(const char *restrict text, char **restrict end, int base) {
  return parse_integer(text, end, base, ULLONG_MAX, false);
}

uintmax_t strtoumax(const char *restrict text, char **restrict end, int base) {
  return parse_integer(text, end, base, UINTMAX_MAX, false);
}

long long strtoq(const char *restrict text, char **restrict end, int base) { return strtoll(text, end, base); }

unsigned long long strtouq(const char *restrict text, char **restrict end, int base) {
  return strtoull(text, end, base);
}

int atoi(const char *text) { return (int)parse_integer(text, NULL, 10, LONG_MAX, true); }
long atol(const char *text) { return (long)parse_integer(text, NULL, 10, LONG_MAX, true); }
long long atoll(const char *text) { return (long long)parse_integer(text, NULL, 10, LLONG_MAX, true); }
