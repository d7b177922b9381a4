/* Bessel functions of whole order. Their error is about 2^-53 of their swing, and so larger beside a zero. */

#include <math.h>

#include "math/real.h"

/* Below this the power series loses fewer bits than the working precision can spare, and above it Hankel's expansion
 * reaches a double's precision. */
#define BESSEL_CROSSOVER 19

/* J or Y of order 0 or 1. */
static real bessel_series(bool is_second_kind, int order, real x) {
  real half = real_scale(x, -1), ratio = real_negate(real_square(half)), term = order ? half : REAL_ONE;
  /* Y weights each term of J with 2 ln(x/2) - psi(k + 1) - psi(k + order + 1). */
  real weight = real_subtract(real_scale(real_add(real_log(half), REAL_EULER), 1), real_of_int(order));
  real sum = real_of_int(0);
  for (int k = 1; k == 1 || !real_is_below(term, -FIXED_BITS); k++) {
    sum = real_add(sum, is_second_kind ? real_multiply(term, weight) : term);
    real divisor = real_of_int(k * (k + order));
    term = real_divide(real_multiply(term, ratio), divisor);
    weight = real_subtract(weight, real_divide(real_of_int(2 * k + order), divisor));
  }
  if (!is_second_kind) return sum;
  return real_divide(order ? real_subtract(sum, real_divide(REAL_ONE, half)) : sum, REAL_PI);
}

static real bessel_expansion(bool is_second_kind, int order, double size) {
  unsigned quarters;
  real x = real_of(size), rest = reduce_angle(size, &quarters), term = REAL_ONE, sum = real_of_int(0);
  /* The phase of J's first term, as a sine, is x + pi/4 - order pi/2. Each term is a quarter turn further. */
  quarters += 4 - (unsigned)order - is_second_kind;
  real sines[4];
  for (unsigned i = 0; i < 4; i++) sines[i] = real_sine(quarters + i, rest);
  for (int k = 0; k < 2 * BESSEL_CROSSOVER && !real_is_below(term, -FIXED_BITS); k++) {
    sum = real_add(sum, real_multiply(term, real_add(sines[k % 4], sines[(k + 1) % 4])));
    real factor = real_of_int(4 * order - (2 * k + 1) * (2 * k + 1));
    term = real_divide(real_multiply(term, factor), real_multiply(real_of_int(8 * (k + 1)), x));
  }
  return real_divide(sum, real_sqrt(real_multiply(REAL_PI, x)));
}

static real low_bessel(bool is_second_kind, int order, double x) {
  if (x < BESSEL_CROSSOVER) return bessel_series(is_second_kind, order, real_of(x));
  return bessel_expansion(is_second_kind, order, x);
}

/* 2 order / x */
static real bessel_factor(unsigned order, double x) { return real_divide(real_of(2.0 * order), real_of(x)); }

/* Far beyond a double's range. */
static bool is_out_of_reach(real x) { return x.exponent > 2048 || x.exponent < -2048; }

static real rising_bessel(bool is_second_kind, unsigned order, double x) {
  real lower = low_bessel(is_second_kind, 0, x);
  if (order == 0) return lower;
  real upper = low_bessel(is_second_kind, 1, x);
  for (unsigned k = 1; k < order && !is_out_of_reach(upper); k++) {
    real next = real_subtract(real_multiply(bessel_factor(k, x), upper), lower);
    lower = upper, upper = next;
  }
  return upper;
}

/* Above x, J shrinks and the rising recurrence is unstable. The ratios of neighbours are stable coming down. */
static real shrinking_bessel(unsigned order, double x) {
  unsigned base = (unsigned)x, extra = 20 + (unsigned)(10 * cbrt(x));
  real ratio = real_of_int(0), product = rising_bessel(false, base, x);
  for (unsigned k = order + extra; k > base && !is_out_of_reach(product); k--) {
    ratio = real_divide(REAL_ONE, real_subtract(bessel_factor(k, x), ratio));
    if (k <= order) product = real_multiply(product, ratio);
  }
  return product;
}

static double first_kind(unsigned order, double x) {
  double size = signed_as(false, x);
  bool turns = order % 2 && has_sign(x);
  if (!is_ordinary(x)) return !is_number(x) ? x : signed_as(turns, order == 0 && size == 0);
  real value = order > 1 && order > size ? shrinking_bessel(order, size) : rising_bessel(false, order, size);
  return real_to_double(turns ? real_negate(value) : value);
}

static double second_kind(unsigned order, double x) {
  if (!is_number(x)) return x;
  if (size_of(x) == 0) return range_error(-INFINITE);
  if (has_sign(x)) return domain_error_giving(NAN);
  return is_ordinary(x) ? real_to_double(rising_bessel(true, order, x)) : 0;
}

double j0(double x) { return first_kind(0, x); }
double j1(double x) { return first_kind(1, x); }
double jn(int order, double x) { return order < 0 ? first_kind(-(unsigned)order, -x) : first_kind((unsigned)order, x); }
double y0(double x) { return second_kind(0, x); }
double y1(double x) { return second_kind(1, x); }

double yn(int order, double x) {
  double value = second_kind(order < 0 ? -(unsigned)order : (unsigned)order, x);
  return order < 0 && order % 2 ? -value : value;
}
