/* Exponentials, logarithms, powers and the hyperbolic functions. */

#include <math.h>

#include "math/real.h"

/* Beyond this power of two, an exponential is out of a double's range whatever is done to it afterwards. */
enum { EXP_LIMIT = 12 };

/* e^x = 2^n e^r, where x = n ln 2 + r. */
static real real_exp(real x) {
  if (real_is_below(x, -1)) return factorial_series(x, 0, 1);
  if (!real_is_below(x, EXP_LIMIT)) return real_scale(REAL_ONE, x.negative ? -(2 << EXP_LIMIT) : 2 << EXP_LIMIT);
  enum { EXTRA_BITS = 20 };
  const wide ln_2 = ((wide)0x2c5c85fdf473d << 50) + 0x39abc9e3b3980;
  wide magnitude = (wide)x.mantissa << (EXTRA_BITS + x.exponent);
  int doublings = (int)(magnitude / ln_2);
  real rest = real_of_fixed((fixed)(magnitude % ln_2 >> EXTRA_BITS), 0, x.negative);
  return real_scale(factorial_series(rest, 0, 1), x.negative ? -doublings : doublings);
}

static real real_expm1(real x) {
  if (real_is_below(x, -1)) return real_multiply(x, factorial_series(x, 1, 1));
  return real_subtract(real_exp(x), REAL_ONE);
}

/* ln(1 + x) = 2 atanh(x / (2 + x)), for |x| <= 1/2. */
static real log1p_series(real x) {
  real ratio = real_divide(x, real_add(real_scale(REAL_ONE, 1), x));
  return real_scale(real_multiply(ratio, odd_series(real_square(ratio))), 1);
}

/* ln |x|. The mantissa is centred on 1, so that nothing cancels when x is near 1. */
static real real_log(real x) {
  bool is_high = x.mantissa > FIXED_ONE / 5 * 7;
  real near_one = log1p_series(real_subtract((real){x.mantissa, -is_high, false}, REAL_ONE));
  return real_add(real_multiply(real_of_int(x.exponent + is_high), REAL_LN_2), near_one);
}

static real real_log1p(real x) { return real_is_below(x, -2) ? log1p_series(x) : real_log(real_add(x, REAL_ONE)); }

static double power_of(real log_base, double x) {
  if (!is_finite(F64, bits_of(x))) return is_number(x) && has_sign(x) ? 0 : x;
  return real_to_double(real_exp(real_multiply(log_base, real_of(x))));
}

double exp(double x) { return power_of(REAL_ONE, x); }
double exp2(double x) { return power_of(REAL_LN_2, x); }
double exp10(double x) { return power_of(REAL_LN_10, x); }

double expm1(double x) {
  if (!is_ordinary(x)) return bits_of(x) == bits_of(-INFINITE) ? -1 : x;
  return real_to_double(real_expm1(real_of(x)));
}

static double logarithm(real log_base, double x, double of_negative) {
  if (size_of(x) == 0) return range_error(-INFINITE);
  if (has_sign(x) && is_number(x)) return domain_error_giving(of_negative);
  if (!is_ordinary(x)) return x;
  return bits_of(x) == bits_of(1) ? 0 : real_to_double(real_divide(real_log(real_of(x)), log_base));
}

/* The NaNs have the signs that glibc gives them, which printf shows. */
double log(double x) { return logarithm(REAL_ONE, x, -NAN); }
double log2(double x) { return logarithm(REAL_LN_2, x, -NAN); }
double log10(double x) { return logarithm(REAL_LN_10, x, NAN); }

double log1p(double x) {
  if (is_number(x) && bits_of(x) >= bits_of(-1))
    return bits_of(x) == bits_of(-1) ? range_error(-INFINITE) : DOMAIN_ERROR;
  return is_ordinary(x) ? real_to_double(real_log1p(real_of(x))) : x;
}

enum parity { FRACTIONAL, EVEN, ODD };

static enum parity parity_of(double x) {
  int exponent = exponent_of(F64, bits_of(x));
  if (exponent > 0 || size_of(x) == 0) return EVEN;
  if (exponent < -F64) return FRACTIONAL;
  uint64_t significand = significand_of(F64, bits_of(x)), unit = power_of_two((unsigned)-exponent);
  return significand % unit ? FRACTIONAL : significand / unit % 2 ? ODD : EVEN;
}

double pow(double x, double y) {
  if (size_of(y) == 0 || bits_of(x) == bits_of(1)) return 1;
  if (!is_number(x) || !is_number(y)) return is_number(x) ? y : x;
  enum parity parity = parity_of(y);
  bool negative = has_sign(x) && parity == ODD;
  if (has_sign(x) && is_ordinary(x) && parity == FRACTIONAL) return DOMAIN_ERROR;
  if (size_of(x) == size_of(1)) return signed_as(negative, 1);
  if (size_of(x) == 0 && has_sign(y) && is_ordinary(y)) errno = ERANGE;
  if (!is_ordinary(x) || !is_ordinary(y))
    return signed_as(negative, (size_of(x) > size_of(1)) != has_sign(y) ? INFINITE : 0);

  /* Small whole powers are quicker by squaring, and exact whenever the result lies halfway between two doubles. */
  real power = REAL_ONE;
  if (parity != FRACTIONAL && bits_of(y) < bits_of(64)) {
    real square = real_of(x);
    for (unsigned n = (unsigned)(significand_of(F64, bits_of(y)) >> -exponent_of(F64, bits_of(y))); n; n /= 2) {
      if (n % 2) power = real_multiply(power, square);
      square = real_square(square);
    }
  } else {
    power = real_exp(real_multiply(real_log(real_of(x)), real_of(y)));
  }
  return real_to_double(real_signed(power, negative));
}

INLINE real real_magnitude_of(double x) { return real_of(signed_as(false, x)); }

double sinh(double x) {
  if (!is_ordinary(x)) return x;
  real grown = real_expm1(real_magnitude_of(x));
  real twice = real_add(grown, real_divide(grown, real_add(grown, REAL_ONE)));
  return real_to_double(real_signed(real_scale(twice, -1), has_sign(x)));
}

double cosh(double x) {
  if (!is_finite(F64, bits_of(x))) return is_number(x) ? INFINITE : x;
  real power = real_exp(real_of(x));
  return real_to_double(real_scale(real_add(power, real_divide(REAL_ONE, power)), -1));
}

double tanh(double x) {
  if (!is_ordinary(x)) return is_infinite(F64, bits_of(x)) ? signed_as(has_sign(x), 1) : x;
  real grown = real_expm1(real_scale(real_of(x), 1));
  return real_to_double(real_divide(grown, real_add(grown, real_scale(REAL_ONE, 1))));
}

double asinh(double x) {
  if (!is_ordinary(x)) return x;
  real magnitude = real_magnitude_of(x), square = real_square(magnitude);
  real excess = real_divide(square, real_add(REAL_ONE, real_sqrt(real_add(square, REAL_ONE))));
  return real_to_double(real_signed(real_log1p(real_add(magnitude, excess)), has_sign(x)));
}

double acosh(double x) {
  if (is_number(x) && (has_sign(x) || size_of(x) < size_of(1))) return DOMAIN_ERROR;
  if (!is_ordinary(x)) return x;
  real excess = real_subtract(real_of(x), REAL_ONE);
  return real_to_double(real_log1p(real_add(excess, real_sqrt(real_multiply(excess, real_add(real_of(x), REAL_ONE))))));
}

double atanh(double x) {
  if (!is_number(x) || size_of(x) == 0) return x;
  if (size_of(x) >= size_of(1))
    return size_of(x) == size_of(1) ? range_error(signed_as(has_sign(x), INFINITE)) : DOMAIN_ERROR;
  real magnitude = real_magnitude_of(x);
  real twice = real_log1p(real_divide(real_scale(magnitude, 1), real_subtract(REAL_ONE, magnitude)));
  return real_to_double(real_signed(real_scale(twice, -1), has_sign(x)));
}
