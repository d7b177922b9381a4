/* The circular functions and their inverses. */

#include <math.h>

#include "math/real.h"

#define REAL_QUARTER_TURN real_scale(REAL_PI, -1)

enum { WORD_BITS = 60, TURN_BITS = 124, QUARTER_BITS = TURN_BITS - 2 };

/* The binary digits of 2/pi after the point, WORD_BITS to a word: enough for the largest double. */
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e44152, 0x9fc2757d1f534dd, 0xc0db6295993c439, 0x041fe5163abdebb, 0xc561b7246e3a424,
    0xdd2e006492eea09, 0xd1921cfe1deb1cb, 0x129a73ee88235f5, 0x2ebb4484e99c702, 0x6b45f7e413991d6,
    0x39835339f49c845, 0xf8bbdf9283b1ff8, 0x97ffde05980fef2, 0xf118b5a0a6d1f6d, 0x367ecf27cb09b74,
    0xf463f669e5fea2d, 0x7527bac7ebe5f17, 0xb3d0739f78a5292, 0xea6bfb5fb11f8d5, 0xd0856033046fc7b,
};

/* By Payne and Hanek's method: of the product with 2/pi, only the words that touch the bits near the point are
 * multiplied out. */
static real reduce_angle(double x, unsigned *quarters) {
  *quarters = 0;
  if (size_of(x) < size_of(1)) return real_of(signed_as(false, x));

  const wide quarter = (wide)1 << QUARTER_BITS;
  uint64_t significand = significand_of(F64, bits_of(x));
  const uint64_t *word = two_over_pi;
  wide angle = 0;
  for (int shift = exponent_of(F64, bits_of(x)) + QUARTER_BITS - WORD_BITS; shift > -(WORD_BITS + F64 + 1);
       shift -= WORD_BITS, word++) {
    if (shift >= TURN_BITS) continue;
    wide product = (wide)significand * (*word % (1ULL << WORD_BITS));
    angle += shift < 0 ? product >> -shift : product % ((wide)1 << (TURN_BITS - shift)) << shift;
    angle %= 4 * quarter;
  }

  wide rest = angle % quarter;
  bool overshoots = rest > quarter / 2;
  *quarters = (unsigned)(angle / quarter) + overshoots;
  if (overshoots) rest = quarter - rest;
  int exponent = 0;
  for (; rest && rest < quarter / 256; exponent -= 8) rest *= 256;
  real turned = real_of_fixed((fixed)(rest >> (QUARTER_BITS - FIXED_BITS)), exponent, overshoots);
  return real_multiply(turned, REAL_QUARTER_TURN);
}

static real real_sine(unsigned quarters, real x) {
  bool is_cosine = quarters % 2;
  real series = factorial_series(real_negate(real_square(x)), !is_cosine, 2);
  real value = is_cosine ? series : real_multiply(x, series);
  return quarters % 4 >= 2 ? real_negate(value) : value;
}

/* sin(|x| + pi/2 * shift) */
static double shifted_sine(double x, unsigned shift) {
  if (!is_finite(F64, bits_of(x))) return is_number(x) ? DOMAIN_ERROR : x;
  unsigned quarters;
  real rest = reduce_angle(x, &quarters);
  return real_to_double(real_sine(quarters + shift, rest));
}

double sin(double x) { return shifted_sine(x, has_sign(x) ? 2 : 0); }
double cos(double x) { return shifted_sine(x, 1); }

void sincos(double x, double *sine, double *cosine) {
  *sine = shifted_sine(x, has_sign(x) ? 2 : 0);
  *cosine = shifted_sine(x, 1);
}

double tan(double x) {
  if (!is_finite(F64, bits_of(x))) return is_number(x) ? DOMAIN_ERROR : x;
  unsigned quarters;
  real rest = reduce_angle(x, &quarters);
  return real_to_double(real_divide(real_sine(quarters + (has_sign(x) ? 2 : 0), rest), real_sine(quarters + 1, rest)));
}

/* For |ratio| <= 3/5. */
static real arctangent_series(real ratio) { return real_multiply(ratio, odd_series(real_negate(real_square(ratio)))); }

/* The angle of the point (x, y), measured from whichever axis or diagonal makes the series short. */
static double angle_of(real y, real x) {
  real rise = real_signed(y, false), run = real_signed(x, false), angle = rise;
  if (rise.mantissa && (!run.mantissa || rise.exponent > run.exponent + 1)) {
    angle = real_subtract(REAL_QUARTER_TURN, arctangent_series(real_divide(run, rise)));
  } else if (rise.mantissa && rise.exponent >= run.exponent - 1) {
    real past_diagonal = real_divide(real_subtract(rise, run), real_add(rise, run));
    angle = real_add(real_scale(REAL_PI, -2), arctangent_series(past_diagonal));
  } else if (rise.mantissa) {
    angle = arctangent_series(real_divide(rise, run));
  }
  if (x.negative) angle = real_subtract(REAL_PI, angle);
  return real_to_double(real_signed(angle, y.negative));
}

/* An infinity becomes a number that dwarfs every double. */
static real real_of_coordinate(double x) {
  return is_infinite(F64, bits_of(x)) ? (real){FIXED_ONE, 4096, has_sign(x)} : real_of(x);
}

double atan2(double y, double x) {
  if (!is_number(x) || !is_number(y)) return is_number(x) ? y : x;
  if (bits_of(x) == bits_of(INFINITE) && is_finite(F64, bits_of(y))) return signed_as(has_sign(y), 0);
  return angle_of(real_of_coordinate(y), real_of_coordinate(x));
}

double atan(double x) { return is_number(x) ? angle_of(real_of_coordinate(x), REAL_ONE) : x; }

/* sqrt(1 - x^2) */
static real other_leg(real x) {
  return real_signed(real_sqrt(real_multiply(real_subtract(REAL_ONE, x), real_add(REAL_ONE, x))), false);
}

double asin(double x) {
  if (size_of(x) > size_of(1)) return is_number(x) ? domain_error_giving(NAN) : x;
  return angle_of(real_of(x), other_leg(real_of(x)));
}

double acos(double x) {
  if (size_of(x) > size_of(1)) return is_number(x) ? domain_error_giving(NAN) : x;
  return angle_of(other_leg(real_of(x)), real_of(x));
}
