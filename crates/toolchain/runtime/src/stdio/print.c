/* Where printf's characters go, and its conversions of strings and integers. */

#include "stdio/print.h"

#include <errno.h>
#include <stdbool.h>

#include "primitives.h"
#include "stdio/streams.h"
#include "wide/print.h"

/* Never set in a program that only prints to standard output, where the optimiser then drops all of this state. */
static bool print_is_redirected;
/* Null when printing to a buffer. */
static FILE *print_stream;
/* Only a stream that the program opened can fail part of the way. */
static bool print_has_failed;
static char *print_buffer;
static size_t print_buffer_size, print_count;

static void redirect_printing(FILE *stream) {
  print_is_redirected = true;
  print_stream = stream;
  print_count = 0;
  print_has_failed = false;
}

void __topdeck_print_to_stream(FILE *stream) {
  check_stream(stream);
  redirect_printing(stream);
}

void __topdeck_print_to_buffer(char *buffer, size_t size) {
  redirect_printing(NULL);
  print_buffer = buffer;
  print_buffer_size = size;
}

void __topdeck_print_to_output(void) { __topdeck_print_to_stream(stdout); }
void __topdeck_print_to_string(char *buffer) { __topdeck_print_to_buffer(buffer, SIZE_MAX); }

static void abandon_printing(int error) {
  print_is_abandoned = true;
  errno = error;
}

int __topdeck_print_end(void) {
  print_is_redirected = false;
  if (!print_stream && print_buffer_size)
    print_buffer[print_count < print_buffer_size ? print_count : print_buffer_size - 1] = '\0';
  if (print_is_abandoned) return print_is_abandoned = false, EOF;
  return (has_opened_streams ? print_has_failed : print_stream == stdin) ? EOF : (int)print_count;
}

static size_t printed_so_far(void) { return print_count; }

__attribute__((noinline)) static void print_redirected(int c) {
  if (print_is_wide) {
    print_wide((wint_t)c, print_stream, print_count);
  } else if (print_stream) {
    if (write_stream(c, print_stream) == EOF) print_has_failed = true;
  } else if (print_count < print_buffer_size) {
    print_buffer[print_count] = (char)c;
  }
  print_count++;
}

void __topdeck_print_char(int c) {
  if (print_is_redirected) print_redirected(c);
  else write_output(c);
}

void __topdeck_print_string(const char *text) {
  for (text = text ? text : "(null)"; *text; text++) __topdeck_print_char((unsigned char)*text);
}

static void print_digits(uint64_t value, unsigned base, bool upper_case) {
  uint64_t place = 1;
  for (uint64_t rest = value / base; rest; rest /= base)
    if (__builtin_mul_overflow(place, base, &place)) __builtin_unreachable();
  do {
    unsigned digit = (unsigned)(value / place);
    value %= place;
    __topdeck_print_char((int)(base <= 10 || digit < 10 ? '0' + digit : (upper_case ? 'A' : 'a') + digit - 10));
  } while (place /= base);
}

void __topdeck_print_unsigned(uint64_t value) { print_digits(value, 10, false); }

void __topdeck_print_int(int32_t value) {
  if (value < 0) __topdeck_print_char('-');
  __topdeck_print_unsigned(value < 0 ? -(uint32_t)value : (uint32_t)value);
}

void __topdeck_print_long(int64_t value) {
  if (value < 0) __topdeck_print_char('-');
  __topdeck_print_unsigned(value < 0 ? -(uint64_t)value : (uint64_t)value);
}

static void print_repeated(int c, int count) {
  for (; count > 0; count--) __topdeck_print_char(c);
}

static int sign_character(bool negative, unsigned flags) {
  return negative ? '-' : flags & FLAG_PLUS ? '+' : flags & FLAG_SPACE ? ' ' : 0;
}

/* Prints all that precedes a field's `length` characters, and returns how many spaces are due after them. */
static int open_field(unsigned flags, int width, int length, int sign, int radix_letter) {
  bool left = flags & FLAG_LEFT || width < 0, zeros = flags & FLAG_ZERO;
  int padding = (width < 0 ? -width : width) - length - (sign != 0) - (radix_letter ? 2 : 0);
  if (!left && !zeros) print_repeated(' ', padding);
  if (sign) __topdeck_print_char(sign);
  if (radix_letter) {
    __topdeck_print_char('0');
    __topdeck_print_char(radix_letter);
  }
  if (!left && zeros) print_repeated('0', padding);
  return left ? padding : 0;
}

void __topdeck_print_char_field(int c, unsigned flags, int width) {
  int padding = open_field(flags & FLAG_LEFT, width, 1, 0, 0);
  __topdeck_print_char(c);
  print_repeated(' ', padding);
}

void __topdeck_print_string_field(const char *text, unsigned flags, int width, int precision) {
  if (!text) text = precision < 0 || precision >= 6 ? "(null)" : "";
  int length = 0;
  while (length != precision && text[length]) length++;
  int padding = open_field(flags & FLAG_LEFT, width, length, 0, 0);
  for (int i = 0; i < length; i++) __topdeck_print_char((unsigned char)text[i]);
  print_repeated(' ', padding);
}

/* Zero has none. */
static int count_digits(uint64_t value, unsigned base) {
  int count = 0;
  for (; value; value /= base) count++;
  return count;
}

static void print_integer_field(uint64_t value, int sign, int conversion, unsigned flags, int width, int precision) {
  bool is_hex = conversion == 'x' || conversion == 'X', is_binary = conversion == 'b' || conversion == 'B';
  unsigned base = is_hex ? 16 : is_binary ? 2 : conversion == 'o' ? 8 : 10;
  int digits = count_digits(value, base), radix_letter = 0;
  if (precision < 0) precision = 1;
  else flags &= ~(unsigned)FLAG_ZERO;
  int zeros = precision > digits ? precision - digits : 0;
  if (flags & FLAG_ALTERNATE) {
    if (base == 8 && zeros == 0) zeros = 1;
    if (value && (is_hex || is_binary)) radix_letter = conversion;
  }
  int padding = open_field(flags, width, zeros + digits, sign, radix_letter);
  print_repeated('0', zeros);
  if (value) print_digits(value, base, conversion == 'X');
  print_repeated(' ', padding);
}

void __topdeck_print_signed_field(int64_t value, unsigned flags, int width, int precision) {
  uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
  print_integer_field(magnitude, sign_character(value < 0, flags), 'u', flags, width, precision);
}

void __topdeck_print_unsigned_field(uint64_t value, int conversion, unsigned flags, int width, int precision) {
  print_integer_field(value, 0, conversion, flags, width, precision);
}

void __topdeck_print_pointer_field(const void *pointer, unsigned flags, int width) {
  int sign = sign_character(false, flags);
  if (pointer) print_integer_field((uintptr_t)pointer, sign, 'x', flags | FLAG_ALTERNATE, width, -1);
  else __topdeck_print_string_field("(nil)", flags, width, -1);
}
