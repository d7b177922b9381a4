/* Character classes of the C locale, for the library's own parsers. */

#pragma once

#include <stdbool.h>

static inline bool is_between(int c, int first, int last) {
  return (unsigned)c - (unsigned)first <= (unsigned)(last - first);
}

static inline bool is_digit(int c) { return is_between(c, '0', '9'); }
static inline bool is_lower(int c) { return is_between(c, 'a', 'z'); }
static inline bool is_upper(int c) { return is_between(c, 'A', 'Z'); }
static inline bool is_space(int c) { return c == ' ' || is_between(c, '\t', '\r'); }
static inline int lower_case(int c) { return is_upper(c) ? c + ('a' - 'A') : c; }

/* What strcmp and its kin give. The 32-bit glibc mostly gives just the sign, and programs come to test for -1. */
static inline int order_of(int a, int b) { return sizeof(long) == 8 ? a - b : a == b ? 0 : a < b ? -1 : 1; }

enum { NOT_A_DIGIT = 99 };

/* A digit's value in any base up to 36. */
static inline unsigned digit_value(int c) {
  if (is_digit(c)) return (unsigned)(c - '0');
  if (is_lower(c)) return (unsigned)(c - 'a' + 10);
  return is_upper(c) ? (unsigned)(c - 'A' + 10) : NOT_A_DIGIT;
}
