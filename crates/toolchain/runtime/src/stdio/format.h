/* What the formats of printf and scanf have in common. */

#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "primitives.h"
#include "string/characters.h"

/* What only some programs need of the general functions. The back end (llvm/formats/features.rs) has the same bits,
 * and replaces this function with one that gives those which the program's formats can use. */
enum {
  FORMAT_FLOATS = 1,
  FORMAT_POSITIONS = 2,
  FORMAT_WIDE = 4,
  FORMAT_ERROR_TEXT = 8,
  FORMAT_ALLOCATION = 16,
  FORMAT_STRAY_PERCENT = 32,
};
unsigned __topdeck_format_features(void);
#define FORMATS_HAVE(feature) (__topdeck_format_features() & FORMAT_##feature)

/* A program pays for these in cards even if it never runs them, so they are kept small. */
#define RARELY_USED __attribute__((cold, noinline, minsize))

/* The body of a variadic function whose last named parameter is `format`. */
#define RETURN_WITH_ARGUMENTS(function, ...)        \
  va_list arguments;                                \
  va_start(arguments, format);                      \
  int returned = function(__VA_ARGS__, arguments);  \
  va_end(arguments);                                \
  return returned

static inline int read_format_number(const unsigned char **format) {
  int number = 0;
  while (is_digit(**format)) {
    if (number >= INT32_MAX / 10) __topdeck_abort("a width or a precision in the format is too large");
    number = number * 10 + (*(*format)++ - '0');
  }
  return number;
}

RARELY_USED static int format_position_at(const unsigned char *format) { return read_format_number(&format); }

/* Reads the 2$ of %2$d, or gives 0. */
static inline int read_format_position(const unsigned char **format) {
  if (!FORMATS_HAVE(POSITIONS)) return 0;
  const unsigned char *start = *format, *end = start;
  while (is_digit(*end)) end++;
  return *end == '$' ? (*format = end + 1, format_position_at(start)) : 0;
}

/* A wide format is parsed through a narrow copy, which keeps only its ASCII. */
static inline const char *narrow_format(char *copy, const wchar_t *format) {
  for (char *next = copy; (*next++ = is_between(*format, 0, 127) ? (char)*format : '?');) format++;
  return copy;
}

/* Reads a length such as `hh` or `z`, and gives the size of the integer that it names. */
static inline unsigned read_format_length(const unsigned char **format) {
  int letter = *(*format)++;
  switch (letter) {
    case 'h':
    case 'l':
      if (**format != letter) return letter == 'h' ? sizeof(short) : sizeof(long);
      ++*format;
      return letter == 'h' ? sizeof(char) : sizeof(long long);
    case 'j':
    case 'q':
    case 'L': return sizeof(long long);
    case 't':
    case 'z': return sizeof(size_t);
    default: --*format; return sizeof(int);
  }
}

/* Upper case varies a conversion of these letters alone. With the others it means wide characters, or nothing. */
static inline int conversion_family(int conversion) {
  int lower = lower_case(conversion);
  return lower == 'a' || lower == 'b' || is_between(lower, 'e', 'g') || lower == 'x' ? lower : conversion;
}

static inline void store_integer(void *target, unsigned size, uint64_t value) {
  if (size == 1) *(uint8_t *)target = (uint8_t)value;
  else if (size == 2) *(uint16_t *)target = (uint16_t)value;
  else if (size == 4) *(uint32_t *)target = (uint32_t)value;
  else *(uint64_t *)target = value;
}
