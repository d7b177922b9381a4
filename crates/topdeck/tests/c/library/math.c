/* The math functions. A result after `~` may be 2 units in the last place from the host's long double one, which is
 * the reference because the host's double functions stray further than that. All others must be exact. */

#define _GNU_SOURCE
#include <math.h>

#include "cases.h"

#ifdef __topdeck__
#define PRECISE(name) name
#define PRECISE_FLOAT(name) name##f
#else
#define PRECISE(name) name##l
#define PRECISE_FLOAT(name) name##l
#endif

#define NEAR(name, x) printf(#name " %llx ~%llx\n", bits_of(x), bits_of((double)PRECISE(name)(x)))
#define NEAR_2(name, x, y) \
  printf(#name " %llx %llx ~%llx\n", bits_of(x), bits_of(y), bits_of((double)PRECISE(name)(x, y)))
#define NEAR_FLOAT(name, x) \
  printf(#name "f %x ~%x\n", bits_of_float(x), bits_of_float((float)PRECISE_FLOAT(name)(x)))
#define EXACT(call) printf(#call " %llx %llx %llx\n", bits_of(x), bits_of(y), bits_of(call))

static void check_one(double x) {
  NEAR(sin, x), NEAR(cos, x), NEAR(tan, x), NEAR(asin, x), NEAR(acos, x), NEAR(atan, x);
  NEAR(sinh, x), NEAR(cosh, x), NEAR(tanh, x), NEAR(asinh, x), NEAR(acosh, x), NEAR(atanh, x);
  NEAR(exp, x), NEAR(exp2, x), NEAR(exp10, x), NEAR(expm1, x), NEAR(log, x), NEAR(log2, x), NEAR(log10, x);
  NEAR(log1p, x), NEAR(cbrt, x), NEAR(erf, x), NEAR(erfc, x), NEAR(tgamma, x), NEAR(lgamma, x);
  float f = (float)x;
  NEAR_FLOAT(sin, f), NEAR_FLOAT(exp, f), NEAR_FLOAT(log, f), NEAR_FLOAT(atan, f);
}

static void check_two(double x, double y) {
  NEAR_2(pow, x, y), NEAR_2(atan2, x, y), NEAR_2(hypot, x, y);
  EXACT(fmod(x, y)), EXACT(remainder(x, y)), EXACT(nextafter(x, y)), EXACT(copysign(x, y));
  if (x != y) EXACT(fmin(x, y)), EXACT(fmax(x, y));
}

static void check_exact(double x, double y, double z, int n) {
  double whole;
  int exponent = 0;
  EXACT(sqrt(x)), EXACT(floor(x)), EXACT(ceil(x)), EXACT(trunc(x)), EXACT(round(x)), EXACT(rint(x)), EXACT(logb(x));
  EXACT(modf(x, &whole)), EXACT(whole), EXACT(frexp(x, &exponent)), EXACT(isfinite(x) ? exponent : 0);
  EXACT(ldexp(x, n)), EXACT(fma(x, y, z)), EXACT(fma(x, y, -(x * y))), EXACT(fmaf((float)x, (float)y, (float)z));
  EXACT(sqrtf((float)x)), EXACT(floorf((float)x)), EXACT(fpclassify(x)), EXACT(fabs(x) < 1e9 ? lround(x) : 0);
}

int main(void) {
  /* The closest approach of any double to a multiple of pi/2, and the edges of the series and of overflow. */
  static const double hard[] = {0x1.6ac5b262ca1ffp849, M_PI, M_PI_2, 1e22, 709.78, -745.1, 171.6, 26.5, 1.00001,
      1.99999};
  for (unsigned i = 0; i < LENGTH(hard); i++) check_one(hard[i]);
  for (unsigned i = 0; i < LENGTH(edge_doubles); i++) {
    double x = edge_doubles[i];
    check_one(x);
    check_exact(x, 3, -1, -1);
    for (unsigned j = 0; j < LENGTH(edge_doubles); j++) check_two(x, edge_doubles[j]);
  }
  for (int i = 0; i < COUNT; i++) {
    double x = any_double(), y = any_double(), z = any_double(), near_one = 1 + double_between(-52, -1);
    check_one(i % 2 ? x : double_between(-4, 9));
    check_two(x, y);
    double power = double_between(0, 8) / (near_one - 1);
    NEAR_2(pow, near_one, power);
    check_exact(x, y, z, (int)below(2200) - 1100);
  }
}
