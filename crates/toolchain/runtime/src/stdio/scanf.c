/* The scanf family, for formats that are known only at run time. */

#include <stdarg.h>

#include "primitives.h"
#include "stdio/format.h"
#include "stdio/scan.h"
#include "wide/scan.h"

static void assign_number(void *target, unsigned size, uint64_t bits) {
  if (target && scan_assigns()) store_integer(target, size, bits);
}

static void assign_integer(void *target, unsigned size, unsigned width, int base) {
  assign_number(target, size, size == 8 ? __topdeck_scan_64(width, base) : __topdeck_scan_long(width, base));
}

/* Returns the address of the `]` that ends a set. */
static const unsigned char *end_of_set(const unsigned char *set) {
  if (*set == '^') set++;
  if (*set == ']') set++;
  for (; *set != ']'; set++)
    if (!*set) __topdeck_abort("a [ in scanf's format has no ]");
  return set;
}

/* The start of the arguments and of the format, for %2$d and for a wide set. */
static va_list *first_target;
static const unsigned char *scan_format_start;
static const wchar_t *wide_scan_format;

static void seek_target(va_list *arguments, int position) {
  if (!position) return;
  va_end(*arguments);
  va_copy(*arguments, *first_target);
  while (--position) (void)va_arg(*arguments, void *);
}

/* Scans the conversion that follows a `%`, and returns the rest of the format. */
static const unsigned char *scan_conversion(const unsigned char *format, va_list *arguments) {
  void *target = NULL;
  seek_target(arguments, read_format_position(&format));
  if (*format == '*') format++;
  else if (*format != '%') target = va_arg(*arguments, void *);
  unsigned width = (unsigned)read_format_number(&format);
  bool allocates = FORMATS_HAVE(ALLOCATION) && *format == 'm';
  format += allocates;
  bool is_long = lower_case(*format) == 'l';
  unsigned size = read_format_length(&format);
  int conversion = conversion_family(*format);
  if (FORMATS_HAVE(WIDE) && (conversion == 'C' || conversion == 'S'))
    is_long = true, conversion = lower_case(conversion);

  bool is_wide = FORMATS_HAVE(WIDE) && is_long;
  if ((is_wide || allocates || scan_is_wide) && (conversion == 'c' || conversion == 's' || conversion == '[')) {
    const unsigned char *set = format + 1;
    const wchar_t *wide_set = scan_is_wide ? wide_scan_format + (set - scan_format_start) : NULL;
    if (conversion == '[') format = end_of_set(set);
    struct text_conversion text = {conversion, is_wide, allocates, (const char *)set, wide_set};
    scan_text_conversion(target, width, text);
    return format + 1;
  }

  switch (conversion) {
    case '%':
      __topdeck_scan_space();
      __topdeck_scan_literal('%');
      break;
    case 'c': __topdeck_scan_chars(target, width); break;
    case 's': __topdeck_scan_word(target, width); break;
    case '[': {
      const char *set = (const char *)format + 1;
      format = end_of_set(format + 1);
      __topdeck_scan_set(target, width, set);
      break;
    }
    case 'd': assign_integer(target, size, width, -10); break;
    case 'i': assign_integer(target, size, width, 0); break;
    case 'o': assign_integer(target, size, width, 8); break;
    case 'u': assign_integer(target, size, width, 10); break;
    case 'x': assign_integer(target, size, width, 16); break;
    case 'p': assign_integer(target, sizeof(void *), width, 16); break;
    case 'a':
    case 'e':
    case 'f':
    case 'g': assign_number(target, is_long ? 8 : 4, __topdeck_scan_float(width, is_long ? F64 : F32)); break;
    case 'n':
      if (target) store_integer(target, size, scanned_so_far());
      break;
    default: __topdeck_abort("scanf does not know a conversion in its format");
  }
  return format + 1;
}

static int scan_any_format(const char *text, const wchar_t *wide, va_list given) {
  const unsigned char *start = (const unsigned char *)text;
  va_list first, arguments;
  va_copy(first, given);
  va_copy(arguments, given);
  if (FORMATS_HAVE(POSITIONS)) first_target = &first;
  if (scan_is_wide) scan_format_start = start, wide_scan_format = wide;
  for (const unsigned char *format = start; *format && !scan_has_failed();) {
    int c = scan_is_wide ? wide[format++ - start] : *format++;
    if (c == '%') format = scan_conversion(format, &arguments);
    else if (is_scanned_space(c)) __topdeck_scan_space();
    else __topdeck_scan_literal(c);
  }
  va_end(arguments);
  va_end(first);
  return __topdeck_scan_end();
}

static int scan_format(const char *format, va_list arguments) { return scan_any_format(format, NULL, arguments); }

static int scan_format_from_stream(FILE *stream, const char *format, va_list arguments) {
  __topdeck_scan_from_stream(stream);
  return scan_format(format, arguments);
}

static int scan_format_from_string(const char *text, const char *format, va_list arguments) {
  __topdeck_scan_from_string(text);
  return scan_format(format, arguments);
}

int vscanf(const char *restrict format, va_list arguments) { return scan_format_from_stream(stdin, format, arguments); }

int vfscanf(FILE *restrict stream, const char *restrict format, va_list arguments) {
  return scan_format_from_stream(stream, format, arguments);
}

int vsscanf(const char *restrict text, const char *restrict format, va_list arguments) {
  return scan_format_from_string(text, format, arguments);
}

int scanf(const char *restrict format, ...) { RETURN_WITH_ARGUMENTS(scan_format_from_stream, stdin, format); }

int fscanf(FILE *restrict stream, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(scan_format_from_stream, stream, format);
}

int sscanf(const char *restrict text, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(scan_format_from_string, text, format);
}
