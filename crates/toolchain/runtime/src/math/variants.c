/* The float and long double forms of the math functions, by way of double. */

#include <math.h>

#include "math/real.h"

/* On the bits, so that LLVM cannot turn (float)floor((double)x) back into a call of floorf. */
INLINE double widen(float x) { return double_of(__topdeck_f32_to_f64(bits_of_float(x))); }

INLINE float narrow(double x) {
  uint32_t bits = __topdeck_f64_to_f32(bits_of(x));
  if (is_ordinary(x) && (is_zero(F32, bits) || is_infinite(F32, bits))) errno = ERANGE;
  return float_of(bits);
}

#define FLOAT_UNARY(name) \
  float name##f(float x) { return narrow(name(widen(x))); }
#define FLOAT_BINARY(name) \
  float name##f(float x, float y) { return narrow(name(widen(x), widen(y))); }
#define FLOAT_WITH(name, type) \
  float name##f(float x, type other) { return narrow(name(widen(x), other)); }
#define FLOAT_TO(name, type) \
  type name##f(float x) { return name(widen(x)); }

__MATH_FUNCTIONS(FLOAT_UNARY, FLOAT_BINARY, FLOAT_WITH, FLOAT_TO)

float lgammaf_r(float x, int *sign) { return narrow(lgamma_r(widen(x), sign)); }
float remquof(float x, float y, int *quotient) { return narrow(remquo(widen(x), widen(y), quotient)); }

float modff(float x, float *whole) {
  double wide_whole, fraction = modf(widen(x), &wide_whole);
  *whole = narrow(wide_whole);
  return narrow(fraction);
}

void sincosf(float x, float *sine, float *cosine) {
  *sine = sinf(x);
  *cosine = cosf(x);
}

#if __LDBL_MANT_DIG__ == __DBL_MANT_DIG__

#define LONG_UNARY(name) \
  long double name##l(long double x) { return name(x); }
#define LONG_BINARY(name) \
  long double name##l(long double x, long double y) { return name(x, y); }
#define LONG_WITH(name, type) \
  long double name##l(long double x, type other) { return name(x, other); }
#define LONG_TO(name, type) \
  type name##l(long double x) { return name(x); }

__MATH_FUNCTIONS(LONG_UNARY, LONG_BINARY, LONG_WITH, LONG_TO)
LONG_BINARY(nextafter)

long double nanl(const char *payload) { return nan(payload); }
long double fmal(long double x, long double y, long double z) { return fma(x, y, z); }
long double remquol(long double x, long double y, int *quotient) { return remquo(x, y, quotient); }

void sincosl(long double x, long double *sine, long double *cosine) {
  *sine = sin(x);
  *cosine = cos(x);
}

long double modfl(long double x, long double *whole) {
  double plain_whole, fraction = modf(x, &plain_whole);
  *whole = plain_whole;
  return fraction;
}

#endif
