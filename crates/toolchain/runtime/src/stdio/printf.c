/* The printf family, for formats that are known only at run time. */

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <wchar.h>

#include "float/format.h"
#include "primitives.h"
#include "stdio/format.h"
#include "stdio/print.h"
#include "stdlib/errors.h"
#include "wide/print.h"

static unsigned read_flags(const unsigned char **format) {
  for (unsigned flags = 0;; ++*format) {
    switch (**format) {
      case '-': flags |= FLAG_LEFT; break;
      case '+': flags |= FLAG_PLUS; break;
      case ' ': flags |= FLAG_SPACE; break;
      case '#': flags |= FLAG_ALTERNATE; break;
      case '0': flags |= FLAG_ZERO; break;
      case '\'': break; /* The C locale does not group digits. */
      default: return flags;
    }
  }
}

unsigned __topdeck_format_features(void) { return ~0u; }

enum argument_kind { INT_ARGUMENT, LONG_ARGUMENT, POINTER_ARGUMENT, FLOAT_ARGUMENT };

/* What a format such as %2$s needs to find its arguments. The kinds are read from it when the first is wanted. */
static const unsigned char *whole_format;
static va_list *first_argument;
static unsigned char argument_kinds[NL_ARGMAX + 1];
static int highest_position;

RARELY_USED static void note_argument(int position, enum argument_kind kind) {
  if (position > NL_ARGMAX) __topdeck_abort("the position of an argument in the format is too large");
  while (highest_position < position) argument_kinds[++highest_position] = INT_ARGUMENT;
  argument_kinds[position] = (unsigned char)kind;
}

static void note_arguments(const unsigned char *format) {
  while (*format) {
    if (*format++ != '%') continue;
    int position = read_format_position(&format);
    /* The flags, the width and the precision. */
    while (is_between(*format, ' ', '9') && *format != '%')
      if (*format++ == '*') note_argument(read_format_position(&format), INT_ARGUMENT);
    enum argument_kind kind = read_format_length(&format) == 8 ? LONG_ARGUMENT : INT_ARGUMENT;
    int letter = lower_case(*format);
    if (letter == 'a' || is_between(letter, 'e', 'g')) kind = FLOAT_ARGUMENT;
    if (letter == 'n' || letter == 'p' || letter == 's') kind = POINTER_ARGUMENT;
    if (letter == 'c') kind = INT_ARGUMENT;
    note_argument(position, kind);
    if (*format) format++;
  }
}

/* Makes the argument at this position the next. */
RARELY_USED static void seek_argument(va_list *arguments, int position) {
  if (!highest_position) note_arguments(whole_format);
  va_end(*arguments);
  va_copy(*arguments, *first_argument);
  for (int i = 1; i < position; i++) {
    switch (argument_kinds[i]) {
      case LONG_ARGUMENT: (void)va_arg(*arguments, int64_t); break;
      case POINTER_ARGUMENT: (void)va_arg(*arguments, void *); break;
      case FLOAT_ARGUMENT: (void)va_arg(*arguments, double); break;
      default: (void)va_arg(*arguments, int);
    }
  }
}

static int read_amount(const unsigned char **format, va_list *arguments) {
  if (**format != '*') return read_format_number(format);
  ++*format;
  int position = read_format_position(format);
  if (position) seek_argument(arguments, position);
  return va_arg(*arguments, int);
}

static int64_t signed_argument(va_list *arguments, unsigned size) {
  if (size == 8) return va_arg(*arguments, int64_t);
  int value = va_arg(*arguments, int);
  return size == 1 ? (int8_t)value : size == 2 ? (int16_t)value : value;
}

static uint64_t unsigned_argument(va_list *arguments, unsigned size) {
  if (size == 8) return va_arg(*arguments, uint64_t);
  unsigned value = va_arg(*arguments, unsigned);
  return size == 1 ? (uint8_t)value : size == 2 ? (uint16_t)value : value;
}

/* Prints %c, %s, %lc or %ls. */
static void print_text(bool is_string, bool is_wide, va_list *arguments, unsigned flags, int width, int precision) {
  if (is_wide && FORMATS_HAVE(WIDE)) {
    if (is_string) print_wide_string_field(va_arg(*arguments, wchar_t *), flags, width, precision);
    else print_wide_char_field(va_arg(*arguments, wint_t), flags, width);
  } else if (is_string && print_is_wide) {
    print_multibyte_field(va_arg(*arguments, char *), flags, width, precision);
  } else if (is_string) {
    __topdeck_print_string_field(va_arg(*arguments, char *), flags, width, precision);
  } else {
    int c = va_arg(*arguments, int);
    __topdeck_print_char_field(print_is_wide ? (int)btowc((unsigned char)c) : c, flags, width);
  }
}

/* As with glibc, a `%` that begins no conversion is text, as in "100%\n", unless the format ends first. */
static const unsigned char *print_stray_percent(const unsigned char *after_percent, int conversion) {
  if (!FORMATS_HAVE(STRAY_PERCENT)) __topdeck_abort("printf does not know a conversion in its format");
  if (conversion) __topdeck_print_char('%');
  else abandon_printing(EINVAL);
  return after_percent;
}

/* Prints the conversion that follows a `%`, and returns the rest of the format. */
static const unsigned char *print_conversion(const unsigned char *format, va_list *arguments) {
  const unsigned char *start = format;
  int position = read_format_position(&format);
  unsigned flags = read_flags(&format);
  int width = read_amount(&format, arguments), precision = -1;
  if (*format == '.') {
    format++;
    precision = read_amount(&format, arguments);
  }
  bool is_wide = *format == 'l';
  unsigned size = read_format_length(&format);
  int conversion = *format;
  if (position) seek_argument(arguments, position);
  if (FORMATS_HAVE(WIDE) && (conversion == 'C' || conversion == 'S'))
    is_wide = true, conversion = lower_case(conversion);
  if (FORMATS_HAVE(ERROR_TEXT) && conversion == 'm') {
    __topdeck_print_string_field(error_text(errno), flags, width, precision);
    return format + 1;
  }
  if (FORMATS_HAVE(STRAY_PERCENT) && conversion == 'm')
    __topdeck_abort("printf has %m only in a program that calls strerror, or has %m in a literal");

  switch (conversion_family(conversion)) {
    case '%': __topdeck_print_char('%'); break;
    case 'c':
    case 's': print_text(conversion == 's', is_wide, arguments, flags, width, precision); break;
    case 'd':
    case 'i': __topdeck_print_signed_field(signed_argument(arguments, size), flags, width, precision); break;
    case 'b':
    case 'o':
    case 'u':
    case 'x':
      __topdeck_print_unsigned_field(unsigned_argument(arguments, size), conversion, flags, width, precision);
      break;
    case 'a':
    case 'e':
    case 'f':
    case 'g':
      if (!FORMATS_HAVE(FLOATS)) __topdeck_abort("printf's format asks for a float, and none was given");
      __topdeck_print_float_field(bits_of(va_arg(*arguments, double)), conversion, flags, width, precision);
      break;
    case 'p': __topdeck_print_pointer_field(va_arg(*arguments, void *), flags, width); break;
    case 'n': store_integer(va_arg(*arguments, void *), size, printed_so_far()); break;
    default: return print_stray_percent(start, conversion);
  }
  return format + 1;
}

static int print_any_format(const char *text, const wchar_t *wide, va_list given) {
  const unsigned char *start = (const unsigned char *)text;
  va_list first, arguments;
  va_copy(first, given);
  va_copy(arguments, given);
  if (FORMATS_HAVE(POSITIONS)) whole_format = start, first_argument = &first, highest_position = 0;
  for (const unsigned char *format = start; *format && !print_is_abandoned;) {
    if (*format == '%') format = print_conversion(format + 1, &arguments);
    else __topdeck_print_char(print_is_wide ? wide[format++ - start] : *format++);
  }
  va_end(arguments);
  va_end(first);
  return __topdeck_print_end();
}

static int print_format(const char *format, va_list arguments) { return print_any_format(format, NULL, arguments); }

static int print_format_to_stream(FILE *stream, const char *format, va_list arguments) {
  __topdeck_print_to_stream(stream);
  return print_format(format, arguments);
}

static int print_format_to_buffer(char *buffer, size_t size, const char *format, va_list arguments) {
  __topdeck_print_to_buffer(buffer, size);
  return print_format(format, arguments);
}

static int print_format_to_heap(char **result, const char *format, va_list arguments) {
  size_t size = (size_t)print_format_to_buffer(NULL, 0, format, arguments) + 1;
  return size && (*result = malloc(size)) ? print_format_to_buffer(*result, size, format, arguments) : -1;
}

int vprintf(const char *restrict format, va_list arguments) {
  return print_format_to_stream(stdout, format, arguments);
}

int vfprintf(FILE *restrict stream, const char *restrict format, va_list arguments) {
  return print_format_to_stream(stream, format, arguments);
}

int vsprintf(char *restrict buffer, const char *restrict format, va_list arguments) {
  return print_format_to_buffer(buffer, SIZE_MAX, format, arguments);
}

int vsnprintf(char *restrict buffer, size_t size, const char *restrict format, va_list arguments) {
  return print_format_to_buffer(buffer, size, format, arguments);
}

int vasprintf(char **restrict result, const char *restrict format, va_list arguments) {
  return print_format_to_heap(result, format, arguments);
}

int printf(const char *restrict format, ...) { RETURN_WITH_ARGUMENTS(print_format_to_stream, stdout, format); }

int fprintf(FILE *restrict stream, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(print_format_to_stream, stream, format);
}

int sprintf(char *restrict buffer, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(print_format_to_buffer, buffer, SIZE_MAX, format);
}

int snprintf(char *restrict buffer, size_t size, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(print_format_to_buffer, buffer, size, format);
}

int asprintf(char **restrict result, const char *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(print_format_to_heap, result, format);
}
