/* What the math functions leave in errno, with the sign of any NaN that they make. */

#define _GNU_SOURCE
#include <errno.h>
#include <math.h>

#include "cases.h"

static const double values[] = {
    0.0, -0.0, 1, -1, 0.5, -2, -2.5, 3, 30, 90, -110, -200.5, 1000, -1000, 1e38, 1e-40, 1e300, -1e300, 1e-300,
    0x1p-1074, 0x1.fffffffffffffp1023, INFINITY, -INFINITY, NAN,
};

static void show(double result) {
  int error = errno;
  putchar(error == EDOM ? 'D' : error == ERANGE ? 'R' : error ? '?' : '.');
  if (error == EDOM) putchar(signbit(result) ? '-' : '+');
}

#define ROW(call)                                  \
  for (unsigned i = 0; i < LENGTH(values); i++) {  \
    volatile double x = values[i];                 \
    errno = 0;                                     \
    show(call);                                    \
  }
#define UNARY(name) \
  ROW(name(x)) puts(" " #name); \
  ROW(name##f(x)) puts(" " #name "f");
#define TABLE(call)                               \
  for (unsigned j = 0; j < LENGTH(values); j++) { \
    volatile double y = values[j];                \
    ROW(call) printf(" " #call " %u\n", j);       \
  }
#define BINARY(name) TABLE(name(x, y)) TABLE(name##f(x, y))

int main(void) {
  UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan)
  UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
  UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
  UNARY(sqrt) UNARY(cbrt) UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma) UNARY(logb) UNARY(ilogb) UNARY(lround)
  BINARY(pow) BINARY(atan2) BINARY(hypot) BINARY(fmod) BINARY(remainder) BINARY(fdim) BINARY(nextafter)
  TABLE(remquo(x, y, &(int){0})) TABLE(fma(x, y, 1))
  TABLE(ldexp(x, (int)j * 200 - 2200)) TABLE(scalbnf(x, (int)j * 30 - 330))
}
