// The text of the numbers that streams print and read.

#include <bit>
#include <cstdio>
#include <istream>

extern "C" {
#define _Bool bool
#include "stdio/print.h"
#undef _Bool
}

_LIBCPP_BEGIN_NAMESPACE_STD

char *__io::__spell_integer(char *end, unsigned long long magnitude, char sign, ios_base::fmtflags flags) {
  ios_base::fmtflags chosen = __uses_integer_flags ? flags & ios_base::basefield : ios_base::dec;
  unsigned radix = chosen == ios_base::hex ? 16 : chosen == ios_base::oct ? 8 : 10;
  bool is_upper = flags & ios_base::uppercase, has_prefix = radix != 10 && magnitude && flags & ios_base::showbase;
  do {
    unsigned digit = magnitude % radix;
    *--end = static_cast<char>(radix <= 10 || digit < 10 ? '0' + digit : (is_upper ? 'A' : 'a') + digit - 10);
  } while (magnitude /= radix);
  if (has_prefix && radix == 16) *--end = is_upper ? 'X' : 'x';
  if (has_prefix) *--end = '0';
  if (sign) *--end = sign;
  return end;
}

// As a constant format would, this calls only the piece of printf that it needs.
static void print_float(double value, const __io::__state &state) {
  ios_base::fmtflags flags = state.__flags, style = flags & ios_base::floatfield;
  int conversion = style == ios_base::fixed ? 'f' : style == ios_base::scientific ? 'e' : style ? 'a' : 'g';
  int precision = conversion == 'a' ? -1 : static_cast<int>(state.__precision);
  if (flags & ios_base::uppercase && conversion != 'f') conversion += 'A' - 'a';
  unsigned options = (flags & ios_base::showpos ? FLAG_PLUS : 0) + (flags & ios_base::showpoint ? FLAG_ALTERNATE : 0);
  __topdeck_print_float_field(bit_cast<uint64_t>(value), conversion, options, 0, precision);
}

int __io::__spell_float(char *text, size_t room, double value, const __state &state) {
  __topdeck_print_to_buffer(text, room);
  print_float(value, state);
  return __topdeck_print_end();
}

void __io::__print_float(double value, const __state &state) {
  bool is_error = state.__direct == __standard_error;
  if (is_error) __topdeck_print_to_stream(stderr);
  print_float(value, state);
  if (is_error) __topdeck_print_end();
}

namespace __io::__float_text {

// Beyond 767 digits, it only matters to the rounding whether any more are not zero.
constexpr int MOST_DIGITS = 768;
static char text[MOST_DIGITS + sizeof "+01e-9223372036854775808"];
static int digit_count;
static long scale;
static bool has_more;
constexpr char *DIGITS = text + sizeof "+0" - 1;

void __start(bool is_negative) {
  text[0] = is_negative ? '-' : '+';
  text[1] = '0';
  digit_count = scale = has_more = 0;
}

void __add_digit(int digit, bool is_fraction) {
  scale -= is_fraction;
  if (digit_count == MOST_DIGITS) scale++, has_more |= digit != '0';
  else if (digit_count || digit != '0') DIGITS[digit_count++] = static_cast<char>(digit);
}

const char *__finish(long exponent) {
  char *next = DIGITS + digit_count;
  if (has_more) *next++ = '1', scale--;
  *next++ = 'e';
  exponent += scale;
  if (exponent < 0) *next++ = '-', exponent = -exponent;
  for (long rest = exponent / 10; rest; rest /= 10) next++;
  next[1] = '\0';
  do *next-- = static_cast<char>('0' + exponent % 10);
  while (exponent /= 10);
  return text;
}

}

_LIBCPP_END_NAMESPACE_STD
