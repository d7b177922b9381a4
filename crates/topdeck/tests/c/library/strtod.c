/* Numbers from text: the value, where it ends, and whether it was in range. */

#include <errno.h>
#include <stdlib.h>

#include "cases.h"

static void check_float(const char *text) {
  char *end;
  errno = 0;
  double x = strtod(text, &end);
  /* The standard leaves ERANGE open for results that are subnormal or nearly so. */
  int out_of_range = errno == ERANGE && (x == 0 || x > 1 || x < -1);
  printf("%.40s: %llx %x %d %d\n", text, bits_of(x), bits_of_float(strtof(text, NULL)), (int)(end - text),
      out_of_range);
}

#define CHECK_INTEGER(function)                                                  \
  do {                                                                           \
    char *end;                                                                   \
    errno = 0;                                                                   \
    long long value = (long long)function(text, &end, base);                     \
    printf(" %lld %d %d", value, (int)(end - text), errno == ERANGE);            \
  } while (0)

static void check_integer(const char *text, int base) {
  printf("%s in base %d:", text, base);
  CHECK_INTEGER(strtol);
  CHECK_INTEGER(strtoul);
  CHECK_INTEGER(strtoll);
  CHECK_INTEGER(strtoull);
  printf(" %d\n", atoi(text));
}

static char *append_digits(char *end, unsigned count, unsigned base) {
  while (count--) *end++ = "0123456789abcdef"[below(base)];
  *end = '\0';
  return end;
}

int main(void) {
  static const char *const texts[] = {
      "", " ", "-", "+.", ".", ".e1", "0", "-0", "0.", "1.", ".5", "  +1.5x", "1e", "1e+", "1e+2", "1.e2",
      "00.0012E-03",
      "inf", "-INFINITY", "infinit", "in", "nan", "NaN(12_a)", "nan(", "0x", "0x.", "0x.p1", "0xp1", "0x1p", "0x1.8p1",
      "0X.Ap-2", "0x1.00000000000008p0", "0x1.000000000000080000001p0", "0x1p-1075", "0x1.1p-1075", "0x1p1024", "1e309",
      "1e-400", "0e999999999999", "1e999999999999", "1e23", "9007199254740993", "9007199254740993.000000000000000001",
      "1.7976931348623158e308", "1.7976931348623159e308", "2.4703282292062327e-324", "2.4703282292062328e-324",
      "2.2250738585072011e-308", "3.4028235677973366e38", "16777217", "2147483647", "2147483648", "-2147483648",
      "-2147483649", "4294967295", "4294967296", "-9223372036854775808", "9223372036854775808", "18446744073709551615",
      "18446744073709551616", "-18446744073709551615", "0x7fG", "0779", "zZ", "\t\n-12 3",
  };
  for (unsigned i = 0; i < LENGTH(texts); i++) {
    check_float(texts[i]);
    for (const char *base = (const char[]){0, 2, 10, 16, 36, -1}; *base >= 0; base++) check_integer(texts[i], *base);
  }

  static char text[1500];
  for (int i = 0; i < COUNT; i++) {
    double x = any_double();
    sprintf(text, "%.*e", (int)below(20), x);
    check_float(text);

    char *end = append_digits(text, below(20), 10);
    *end++ = '.';
    sprintf(append_digits(end, below(i % 50 ? 30 : 1000), 10), "e%d", (int)below(680) - 350);
    check_float(text);

    end = append_digits(text + sprintf(text, "0x"), below(10), 16);
    *end++ = '.';
    sprintf(append_digits(end, below(20), 16), "p%d", (int)below(2000) - 1000);
    check_float(text);

    /* Exactly halfway between two floats, then just above. */
    float low = float_of(below(0x7f000000));
    sprintf(text, "%.150f", ((double)low + float_of(bits_of_float(low) + 1)) / 2);
    check_float(text);
    check_float(strcat(text, "1"));

    append_digits(text + sprintf(text, "%c", " +-0"[below(4)]), below(22), 10);
    check_integer(text, i % 2 ? 0 : 2 + (int)below(35));
  }
}
