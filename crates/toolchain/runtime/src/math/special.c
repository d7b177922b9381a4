/* The error and gamma functions. */

#include <math.h>

#include "math/real.h"

#define REAL_ROOT_PI REAL(0x1c5bf891b4e, 0xf6aa79c3b0, 0)
#define REAL_HALF_LN_TAU REAL(0x1d67f1c864b, 0xeb4a692979, -1)

/* Below this size erf is summed, and above it erfc is a continued fraction. */
#define ERF_CROSSOVER 3

/* e^(-x^2) / sqrt(pi) */
static real bell_curve(real x) { return real_divide(real_exp(real_negate(real_square(x))), REAL_ROOT_PI); }

/* 2 bell(x) (x + 2x^3/3 + 4x^5/15 + ...), in which nothing cancels. */
static real erf_series(real x) {
  real ratio = real_scale(real_square(x), 1), sum = x, term = x;
  for (int n = 3; !real_is_below(term, sum.exponent - FIXED_BITS); n += 2) {
    term = real_divide(real_multiply(term, ratio), real_of_int(n));
    sum = real_add(sum, term);
  }
  return real_scale(real_multiply(sum, bell_curve(x)), 1);
}

/* erfc |x| = bell(x) / (x + (1/2) / (x + (2/2) / (x + (3/2) / ...))) */
static real erfc_fraction(real x) {
  real magnitude = real_signed(x, false), denominator = magnitude;
  for (int n = 60; n > 0; n--)
    denominator = real_add(magnitude, real_divide(real_scale(real_of_int(n), -1), denominator));
  return real_divide(bell_curve(x), denominator);
}

double erf(double x) {
  if (!is_number(x)) return x;
  if (size_of(x) < size_of(ERF_CROSSOVER)) return real_to_double(erf_series(real_of(x)));
  if (!is_ordinary(x)) return signed_as(has_sign(x), 1);
  return signed_as(has_sign(x), real_to_double(real_subtract(REAL_ONE, erfc_fraction(real_of(x)))));
}

double erfc(double x) {
  if (!is_number(x)) return x;
  if (size_of(x) < size_of(ERF_CROSSOVER)) return real_to_double(real_subtract(REAL_ONE, erf_series(real_of(x))));
  if (!is_ordinary(x)) return has_sign(x) ? 2 : 0;
  real tail = erfc_fraction(real_of(x));
  return real_to_double(has_sign(x) ? real_subtract(real_of_int(2), tail) : tail);
}

/* ln Gamma(x) for x > 0: Stirling's series, once Gamma(x + 1) = x Gamma(x) has carried x to 32 or more. */
static real log_gamma_of_positive(real x) {
  static const int fractions[][2] = {{1, 156}, {-691, 360360}, {1, 1188}, {-1, 1680}, {1, 1260}, {-1, 360}, {1, 12}};
  real product = REAL_ONE, series = real_of_int(0);
  for (; real_is_below(x, 5); x = real_add(x, REAL_ONE)) product = real_multiply(product, x);
  for (unsigned i = 0; i < sizeof fractions / sizeof *fractions; i++) {
    real coefficient = real_divide(real_of_int(fractions[i][0]), real_of_int(fractions[i][1]));
    series = real_add(coefficient, real_divide(series, real_square(x)));
  }
  real leading = real_subtract(real_multiply(real_subtract(x, real_scale(REAL_ONE, -1)), real_log(x)), x);
  return real_add(real_subtract(leading, real_log(product)), real_add(REAL_HALF_LN_TAU, real_divide(series, x)));
}

static bool is_pole_of_gamma(double x) { return size_of(x) == 0 || (has_sign(x) && bits_of(trunc(x)) == bits_of(x)); }

/* ln |Gamma(x)|, with Gamma(x) Gamma(1 - x) = pi / sin(pi x) for negative x. */
static real log_gamma(double x, bool *negative) {
  *negative = false;
  if (!has_sign(x)) return log_gamma_of_positive(real_of(x));
  double halves = rint(scalbn(x, 1));
  real rest = real_subtract(real_of(x), real_scale(real_of(halves), -1));
  real sine = real_sine((unsigned)(long long)halves % 4, real_multiply(rest, REAL_PI));
  *negative = sine.negative;
  return real_subtract(real_log(real_divide(REAL_PI, sine)), log_gamma_of_positive(real_subtract(REAL_ONE,
      real_of(x))));
}

double tgamma(double x) {
  if (!is_number(x) || bits_of(x) == bits_of(INFINITE)) return x;
  if (is_pole_of_gamma(x)) return size_of(x) ? domain_error_giving(NAN) : range_error(signed_as(has_sign(x), INFINITE));
  bool negative;
  real logarithm = log_gamma(x, &negative);
  return real_to_double(real_signed(real_exp(logarithm), negative));
}

double lgamma_r(double x, int *sign) {
  *sign = bits_of(x) == bits_of(-0.0) ? -1 : 1;
  if (!is_number(x)) return x;
  if (is_infinite(F64, bits_of(x))) return INFINITE;
  if (is_pole_of_gamma(x)) return range_error(INFINITE);

  /* Beside the zeros at 1 and 2 the general formula cancels, and Taylor's series at 1 is short. */
  for (int zero = 1; zero <= 2; zero++) {
    static const double coefficients[] = {0.27058080842778454, -0.40068563438653143, 0.8224670334241132};
    real distance = real_subtract(real_of(x), real_of_int(zero)), series = real_of_int(0);
    if (!real_is_below(distance, -15)) continue;
    for (unsigned i = 0; i < 3; i++) series = real_multiply(real_add(series, real_of(coefficients[i])), distance);
    series = real_multiply(real_subtract(series, REAL_EULER), distance);
    return distance.mantissa ? real_to_double(zero == 1 ? series : real_add(series, real_log1p(distance))) : 0;
  }
  bool negative;
  real logarithm = log_gamma(x, &negative);
  if (negative) *sign = -1;
  return real_to_double(logarithm);
}

int signgam;

double lgamma(double x) { return lgamma_r(x, &signgam); }
double gamma(double x) { return lgamma_r(x, &signgam); }
