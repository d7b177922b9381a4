/* printf, with formats made at run time and with constant ones, which the compiler takes apart. */

#include <inttypes.h>
#include <limits.h>
#include <stddef.h>

#include "cases.h"

#pragma clang diagnostic ignored "-Wformat"

static const char *random_format(const char *length, const char *conversions) {
  static char format[40];
  char *end = format;
  *end++ = '%';
  for (const char *flag = "-+ #0"; *flag; flag++)
    if (below(4) == 0) *end++ = *flag;
  if (below(2)) end += sprintf(end, "%u", 1 + below(30));
  if (below(2)) end += sprintf(end, ".%u", below(below(8) ? 20 : 60));
  sprintf(end, "%s%c|", length, conversions[below((unsigned)strlen(conversions))]);
  printf("%s ", format);
  return format;
}

static void check_random_formats(void) {
  static const char *const lengths[] = {"", "h", "hh", "l", "z"};
  uint64_t n = lumpy_bits();
  double x = any_double(), few_digits = (int)below(4000) / 16.0;
  printf("%d\n", printf(random_format(lengths[below(LENGTH(lengths))], "diuoxX"), (long)n));
  printf("%d\n", printf(random_format("ll", "diuoxX"), (long long)n));
  printf("%d\n", printf(random_format("", "s"), "a short string" + n % 15));
  printf("%d\n", printf(random_format("", "c"), 'a' + (int)(n % 26)));
  printf("%d\n", printf(random_format("", "efgaEFGA"), x));
  printf("%d\n", printf(random_format("", "efg"), few_digits));
}

static void check_constant_formats(long long n, double x, int amount) {
  int i = (int)n;
  printf("%d %i %u %x %X %o %hd %hhd %hu %hhx %ld %zu %c%%\n", i, i, i, i, i, i, i, i, i, i, (long)i, (size_t)i, 'q');
  printf("%lld %llu %#llx %jd %" PRId64 " [%5d|%-5d|%05d|%+d|% d|%.3d|%#o]\n", n, n, n, n, (int64_t)n, i, i, i, i,
      i, i, i);
  printf("[%*d|%-*d|%.*d|%*.*s|%3c|%-3c|%10s|%.2s]\n", amount, i, amount, i, amount, i, amount, amount, "text", 'a',
      'b', "s", "long");
  printf("%f %.0f %e %g %G %a %12.3f %-12.3e %+.17g %#g %.*f\n", x, x, x, x, x, x, x, x, x, x, amount, x);

  char buffer[16] = "untouched";
  int length = snprintf(buffer, (size_t)(amount < 0 ? 0 : amount), "<%lld>%s", n, "end");
  printf("%d %s %d\n", length, buffer, snprintf(NULL, 0, "%g", x));
  length = sprintf(buffer, "%c%d", 0, i);
  fprintf(stdout, "%d %s\n", length, buffer + 1);
}

int main(void) {
  static const long long edges[] = {0, 1, -1, 9, 10, 255, INT_MAX, INT_MIN, UINT_MAX, LLONG_MAX, LLONG_MIN};
  static const double ties[] = {0.5, 1.5, 2.5, 0.05, 0.25, 9.5, 99999.95, 999999999.5, 1e-5, 0.0001, 1e100, 1e23};
  for (unsigned i = 0; i < LENGTH(edge_doubles); i++)
    check_constant_formats(edges[i % LENGTH(edges)], edge_doubles[i], (int)(i % 16) - 4);
  for (unsigned i = 0; i < LENGTH(ties); i++)
    printf("%.0f %.1f %g %.0e %.1g %.0a\n", ties[i], ties[i], ties[i], ties[i], ties[i], ties[i]);
  printf("%.1074f\n", 0x1.fffffffffffffp-1022);

  for (int i = 0; i < COUNT; i++) {
    check_random_formats();
    long long n = (long long)lumpy_bits();
    double x = double_between(-40, 40);
    check_constant_formats(n, x, (int)below(20) - 5);
  }

  int so_far;
  const char *volatile nothing = NULL;
  printf("%p %8p %p %s|%n", NULL, NULL, (void *)0x1234, nothing, &so_far);
  printf("%d %d\n", so_far, printf(""));
  printf("A literal that is long enough to be kept as data, rather than as an instruction for each of its letters.\n");
  printf("%d\n", puts("puts") > 0 && fputs("fputs\n", stdout) >= 0);
}
