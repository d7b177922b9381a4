/* Arithmetic and series in the working precision. */

#include "math/real.h"

/* In two halves, to stay below 2^126. */
INLINE fixed fixed_multiply(fixed a, fixed b) {
  wide high = (wide)a * (b / FIXED_HALF_WORD), low = (wide)a * (b % FIXED_HALF_WORD);
  return (fixed)((high + low / FIXED_HALF_WORD) / FIXED_HALF_WORD);
}

/* |x|, which must be below 2. */
INLINE fixed fixed_of(real x) { return real_is_below(x, -FIXED_BITS) ? 0 : x.mantissa >> -x.exponent; }

static real real_of_fixed(fixed value, int exponent, bool negative) {
  if (!value) return (real){0, 0, negative};
  if (value >= 2 * FIXED_ONE) return (real){value / 2, exponent + 1, negative};
  for (; value < FIXED_ONE / 128; exponent -= 8) value *= 256;
  for (; value < FIXED_ONE; exponent--) value *= 2;
  return (real){value, exponent, negative};
}

static real real_of(double finite) {
  uint64_t bits = bits_of(finite);
  fixed value = (fixed)significand_of(F64, bits) << (FIXED_BITS - F64);
  return real_of_fixed(value, exponent_of(F64, bits) + F64, has_sign(finite));
}

static real real_of_int(int value) {
  unsigned magnitude = value < 0 ? -(unsigned)value : (unsigned)value;
  return real_of_fixed((fixed)magnitude << (FIXED_BITS - 31), 31, value < 0);
}

static double real_to_double(real x) {
  enum { DROPPED = FIXED_BITS - 60 };
  uint64_t significand = with_sticky((uint64_t)(x.mantissa >> DROPPED), x.mantissa % (1 << DROPPED) != 0);
  double result = double_of(nearest_float(F64, x.negative, significand, x.exponent - FIXED_BITS + DROPPED));
  return x.mantissa ? range_checked(result) : result;
}

static real real_add(real a, real b) {
  if (!b.mantissa) return a;
  if (!a.mantissa) return b;
  if (a.exponent < b.exponent || (a.exponent == b.exponent && a.mantissa < b.mantissa)) return real_add(b, a);
  fixed aligned = fixed_of(real_scale(b, -a.exponent));
  return real_of_fixed(a.negative == b.negative ? a.mantissa + aligned : a.mantissa - aligned, a.exponent, a.negative);
}

static real real_multiply(real a, real b) {
  return real_of_fixed(fixed_multiply(a.mantissa, b.mantissa), a.exponent + b.exponent, a.negative != b.negative);
}

static real real_divide(real a, real b) {
  wide dividend = (wide)a.mantissa * FIXED_HALF_WORD;
  wide quotient = dividend / b.mantissa * FIXED_HALF_WORD + dividend % b.mantissa * FIXED_HALF_WORD / b.mantissa;
  return real_of_fixed((fixed)quotient, a.exponent - b.exponent, a.negative != b.negative);
}

static real factorial_series(real z, unsigned start, unsigned stride) {
  fixed ratio = fixed_of(z), sum = 0;
  bool subtracting = false;
  for (fixed term = FIXED_ONE; term; subtracting = subtracting != z.negative) {
    sum = subtracting ? sum - term : sum + term;
    term = fixed_multiply(term, ratio) / ++start;
    if (stride == 2) term /= ++start;
  }
  return real_of_fixed(sum, 0, false);
}

static real odd_series(real z) {
  fixed ratio = fixed_of(z), sum = 0;
  bool subtracting = false;
  unsigned divisor = 1;
  for (fixed power = FIXED_ONE; power; subtracting = subtracting != z.negative, divisor += 2) {
    sum = subtracting ? sum - power / divisor : sum + power / divisor;
    power = fixed_multiply(power, ratio);
  }
  return real_of_fixed(sum, 0, false);
}
