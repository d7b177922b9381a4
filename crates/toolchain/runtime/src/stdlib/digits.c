/* The old ways to print a float: ecvt, fcvt and gcvt. As in glibc, they give at most 17 places. */

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "float/format.h"
#include "stdio/print.h"
#include "string/strings.h"

static char *print_float_to(char *text, double x, int conversion, int places) {
  __topdeck_print_to_string(text);
  __topdeck_print_float_field(bits_of(x), conversion, 0, 0, places < DBL_DECIMAL_DIG ? places : DBL_DECIMAL_DIG);
  __topdeck_print_end();
  return text;
}

char *gcvt(double x, int digits, char *text) { return print_float_to(text, x, 'g', digits); }

static char *bare_digits(double x, int conversion, int places, int *point, int *is_minus) {
  static char text[DBL_MAX_10_EXP + DBL_DECIMAL_DIG + sizeof "-1."];
  char *digits = print_float_to(text, x, conversion, places);
  *point = *is_minus = 0;
  if (!is_finite(F64, bits_of(x))) return digits;
  digits += *is_minus = *digits == '-';
  char *exponent = strchrnul(digits, 'e');
  if (*exponent) *point = atoi(exponent + 1), *exponent = '\0';
  char *dot = strchrnul(digits, '.');
  *point += (int)(dot - digits);
  if (*dot) copy_string(dot, dot + 1);
  for (; x != 0 && *digits == '0' && (digits[1] || places); digits++) --*point;
  return digits;
}

char *ecvt(double x, int digits, int *restrict point, int *restrict is_minus) {
  int places = digits > DBL_DECIMAL_DIG ? DBL_DECIMAL_DIG - 1 : digits > 0 ? digits - 1 : DBL_DECIMAL_DIG;
  char *text = bare_digits(x, 'e', places, point, is_minus);
  return digits > 0 ? text : strchr(text, '\0');
}

/* Fewer than no places round to tens, hundreds and so on, but keep one digit. */
char *fcvt(double x, int places, int *restrict point, int *restrict is_minus) {
  int zeros = 0;
  for (; places < 0 && __builtin_fabs(x) >= 10 && is_finite(F64, bits_of(x)); places++, zeros++) x /= 10;
  char *text = bare_digits(x, 'f', places < 0 ? 0 : places, point, is_minus), *end = strchr(text, '\0');
  for (*point += zeros; zeros; zeros--) end = copy_string(end, "0");
  return text;
}
