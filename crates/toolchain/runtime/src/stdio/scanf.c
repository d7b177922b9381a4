/* The scanf family, for formats that are known only at run time. */

#include <stdarg.h>

#include "primitives.h"
#include "stdio/format.h"
#include "stdio/scan.h"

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

/* Scans the conversion that follows a `%`, and returns the rest of the format. */
static const unsigned char *scan_conversion(const unsigned char *format, va_list *arguments) {
  void *target = NULL;
  if (*format == '*') format++;
  else if (*format != '%') target = va_arg(*arguments, void *);
  unsigned width = (unsigned)read_format_number(&format);
  bool is_long = lower_case(*format) == 'l';
  unsigned size = read_format_length(&format);
  int conversion = conversion_family(*format);
  if (is_long && (conversion == 'c' || conversion == 's' || conversion == '['))
    __topdeck_abort("scanf has no wide characters");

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

static int scan_format(const char *text, va_list given) {
  va_list arguments;
  va_copy(arguments, given);
  for (const unsigned char *format = (const unsigned char *)text; *format && !scan_has_failed();) {
    int c = *format++;
    if (c == '%') format = scan_conversion(format, &arguments);
    else if (is_space(c)) __topdeck_scan_space();
    else __topdeck_scan_literal(c);
  }
  va_end(arguments);
  return __topdeck_scan_end();
}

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
