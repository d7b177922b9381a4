/* The printf family, for formats that are known only at run time. */

#include <stdarg.h>
#include <stdlib.h>

#include "float/format.h"
#include "primitives.h"
#include "stdio/format.h"
#include "stdio/print.h"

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

static int read_amount(const unsigned char **format, va_list *arguments) {
  if (**format != '*') return read_format_number(format);
  ++*format;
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

/* The back end replaces this in a program that passes no float to any variadic function. */
void __topdeck_print_float_argument(uint64_t bits, int conversion, unsigned flags, int width, int precision) {
  __topdeck_print_float_field(bits, conversion, flags, width, precision);
}

/* Prints the conversion that follows a `%`, and returns the rest of the format. */
static const unsigned char *print_conversion(const unsigned char *format, va_list *arguments) {
  unsigned flags = read_flags(&format);
  int width = read_amount(&format, arguments), precision = -1;
  if (*format == '.') {
    format++;
    precision = read_amount(&format, arguments);
  }
  bool is_wide = *format == 'l';
  unsigned size = read_format_length(&format);
  int conversion = *format;

  switch (conversion_family(conversion)) {
    case '%': __topdeck_print_char('%'); break;
    case 'c':
    case 's':
      if (is_wide) __topdeck_abort("printf has no wide characters");
      if (conversion == 'c') __topdeck_print_char_field(va_arg(*arguments, int), flags, width);
      else __topdeck_print_string_field(va_arg(*arguments, char *), flags, width, precision);
      break;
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
      __topdeck_print_float_argument(bits_of(va_arg(*arguments, double)), conversion, flags, width, precision);
      break;
    case 'p': __topdeck_print_pointer_field(va_arg(*arguments, void *), flags, width); break;
    case 'n': store_integer(va_arg(*arguments, void *), size, printed_so_far()); break;
    default: __topdeck_abort("printf does not know a conversion in its format");
  }
  return format + 1;
}

static int print_format(const char *text, va_list given) {
  va_list arguments;
  va_copy(arguments, given);
  for (const unsigned char *format = (const unsigned char *)text; *format;) {
    if (*format == '%') format = print_conversion(format + 1, &arguments);
    else __topdeck_print_char(*format++);
  }
  va_end(arguments);
  return __topdeck_print_end();
}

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
  return (*result = malloc(size)) ? print_format_to_buffer(*result, size, format, arguments) : -1;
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
