/* The math functions whose results are exact, or rounded just once. */

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "math/real.h"
#include "string/characters.h"

enum direction { DOWN, UP, TOWARD_ZERO, TIES_AWAY, TIES_TO_EVEN };

INLINE double round_whole(double x, enum direction direction) {
  uint64_t magnitude = size_of(x);
  if (magnitude >= size_of(0x1p52)) return x;
  bool away = direction == (has_sign(x) ? DOWN : UP);
  if (magnitude < size_of(1)) {
    if (direction == TIES_AWAY) away = magnitude >= size_of(0.5);
    if (direction == TIES_TO_EVEN) away = magnitude > size_of(0.5);
    return signed_as(has_sign(x), away && magnitude ? 1 : 0);
  }
  /* A carry out of the fraction lands in the exponent field, as it should. The field of 1 is odd, like 1 itself. */
  uint64_t unit = power_of_two(bias(F64) + F64 - field_of(F64, magnitude));
  uint64_t whole = magnitude / unit, rest = magnitude % unit;
  if (direction == TIES_TO_EVEN) whole = round_to_even(whole, rest, unit);
  else if (direction == TIES_AWAY ? 2 * rest >= unit : away && rest) whole++;
  return double_of(with_sign(F64, has_sign(x), whole * unit));
}

double floor(double x) { return round_whole(x, DOWN); }
double ceil(double x) { return round_whole(x, UP); }
double trunc(double x) { return round_whole(x, TOWARD_ZERO); }
double round(double x) { return round_whole(x, TIES_AWAY); }
double rint(double x) { return round_whole(x, TIES_TO_EVEN); }
double nearbyint(double x) { return round_whole(x, TIES_TO_EVEN); }
double roundeven(double x) { return round_whole(x, TIES_TO_EVEN); }
long lround(double x) { return (long)round_whole(x, TIES_AWAY); }
long lrint(double x) { return (long)round_whole(x, TIES_TO_EVEN); }
long long llround(double x) { return (long long)round_whole(x, TIES_AWAY); }
long long llrint(double x) { return (long long)round_whole(x, TIES_TO_EVEN); }

double modf(double x, double *whole) {
  *whole = round_whole(x, TOWARD_ZERO);
  return signed_as(has_sign(x), is_infinite(F64, bits_of(x)) ? 0 : x - *whole);
}

int finite(double x) { return is_finite(F64, bits_of(x)); }
int finitef(float x) { return is_finite(F32, bits_of_float(x)); }
int isinff(float x) { return __builtin_isinf_sign(x); }
int isnanf(float x) { return is_nan(F32, bits_of_float(x)); }
/* Programs that include no header call these two, which are otherwise macros. */
int(isinf)(double x) { return __builtin_isinf_sign(x); }
int(isnan)(double x) { return !is_number(x); }

double fabs(double x) { return signed_as(false, x); }
double copysign(double x, double y) { return signed_as(has_sign(y), x); }
double fmax(double x, double y) { return !is_number(x) || y > x ? y : x; }
double fmin(double x, double y) { return !is_number(x) || y < x ? y : x; }

double fdim(double x, double y) {
  double excess = x <= y ? 0 : x - y;
  return is_infinite(F64, bits_of(excess)) && is_ordinary(x) && is_ordinary(y) ? range_error(excess) : excess;
}

INLINE uint64_t nan_with(float_format f, const char *payload) {
  char *end;
  uint64_t number = is_digit(*payload) ? strtoull(payload, &end, 0) : 0;
  return quiet(f, infinity(f) + (number && !*end ? number % hidden_bit(f) : 0));
}

double nan(const char *payload) { return double_of(nan_with(F64, payload)); }
float nanf(const char *payload) { return float_of(nan_with(F32, payload)); }

static double scale_by(double x, long doublings) {
  if (!is_ordinary(x)) return x;
  enum { FAR = 5000 };
  int exponent = exponent_of(F64, bits_of(x)) + (int)(doublings > FAR ? FAR : doublings < -FAR ? -FAR : doublings);
  return range_checked(double_of(nearest_float(F64, has_sign(x), significand_of(F64, bits_of(x)), exponent)));
}

double ldexp(double x, int doublings) { return scale_by(x, doublings); }
double scalbn(double x, int doublings) { return scale_by(x, doublings); }
double scalbln(double x, long doublings) { return scale_by(x, doublings); }

static double split_exponent(double x, int *exponent) {
  *exponent = 0;
  if (!is_ordinary(x)) return x;
  uint64_t fraction = normal_significand(F64, bits_of(x), exponent) - hidden_bit(F64);
  *exponent += F64 + 1;
  return double_of(with_sign(F64, has_sign(x), bits_of(0.5) + fraction));
}

double frexp(double x, int *exponent) { return split_exponent(x, exponent); }

int ilogb(double x) {
  if (!is_ordinary(x)) return errno = EDOM, is_infinite(F64, bits_of(x)) ? INT_MAX : FP_ILOGB0;
  int exponent;
  split_exponent(x, &exponent);
  return exponent - 1;
}

double logb(double x) { return is_ordinary(x) ? ilogb(x) : size_of(x) ? signed_as(false, x) : -INFINITE; }

INLINE uint64_t neighbour(float_format f, uint64_t bits, bool downward) {
  if (is_zero(f, bits)) return with_sign(f, downward, 1);
  uint64_t next = is_negative(f, bits) == downward ? bits + 1 : bits - 1;
  if (field_of(f, next) == 0 || is_infinite(f, next)) errno = ERANGE;
  return next;
}

double nextafter(double x, double toward) {
  if (!is_number(x) || !is_number(toward) || x == toward) return is_number(x) ? toward : x;
  return double_of(neighbour(F64, bits_of(x), toward < x));
}

float nextafterf(float x, float toward) {
  if (x != x || toward != toward || x == toward) return x == x ? toward : x;
  return float_of(neighbour(F32, bits_of_float(x), toward < x));
}

#if __LDBL_MANT_DIG__ == __DBL_MANT_DIG__
double nexttoward(double x, long double toward) { return nextafter(x, toward); }
long double nexttowardl(long double x, long double toward) { return nextafter(x, toward); }

float nexttowardf(float x, long double toward) {
  if (x != x || toward != toward || x == toward) return x == x ? (float)toward : x;
  return float_of(neighbour(F32, bits_of_float(x), toward < x));
}
#endif

INLINE bool has_no_remainder(double x, double y) {
  return size_of(y) == 0 ? is_number(x) : is_infinite(F64, bits_of(x)) && is_number(y);
}

/* Long division. Gives the remainder, and the low bits of the quotient's size, which is rounded to even or down. */
static double divide_exactly(double x, double y, bool to_nearest, unsigned *quotient) {
  *quotient = 0;
  if (has_no_remainder(x, y)) return DOMAIN_ERROR;
  if (!is_number(x) || !is_number(y)) return is_number(x) ? y : x;
  int exponent = exponent_of(F64, bits_of(y)), distance = exponent_of(F64, bits_of(x)) - exponent;
  if (distance < -1 || !is_ordinary(y)) return x;

  /* Both count in halves of y's last place. */
  uint64_t rest = significand_of(F64, bits_of(x)), divisor = 2 * significand_of(F64, bits_of(y));
  for (unsigned bits_left = (unsigned)(distance + 1), bits; bits_left; bits_left -= bits) {
    bits = bits_left < 63 ? bits_left : 63;
    wide dividend = (wide)rest << bits;
    *quotient = (unsigned)((uint64_t)*quotient << bits) + (unsigned)(dividend / divisor);
    rest = (uint64_t)(dividend % divisor);
  }
  bool overshoots = to_nearest && 2 * rest + *quotient % 2 > divisor;
  *quotient += overshoots;
  return double_of(nearest_float(F64, has_sign(x) != overshoots, overshoots ? divisor - rest : rest, exponent - 1));
}

double fmod(double x, double y) { return divide_exactly(x, y, false, &(unsigned){0}); }
double remainder(double x, double y) { return divide_exactly(x, y, true, &(unsigned){0}); }
double drem(double x, double y) { return remainder(x, y); }

double remquo(double x, double y, int *quotient) {
  /* Unlike its two kin, it leaves errno alone in glibc. */
  if (has_no_remainder(x, y)) return *quotient = 0, double_of(invalid(F64));
  unsigned low_bits;
  double rest = divide_exactly(x, y, true, &low_bits);
  *quotient = has_sign(x) != has_sign(y) ? -(int)(low_bits % 8) : (int)(low_bits % 8);
  return rest;
}

/* x y + z, rounded once to the format. */
static uint64_t fused(float_format f, double x, double y, double z) {
  if (!is_ordinary(x) || !is_ordinary(y) || !is_finite(F64, bits_of(z))) {
    double result = is_ordinary(x) && is_ordinary(y) ? z : x * y + z;
    return f == F64 ? bits_of(result) : __topdeck_f64_to_f32(bits_of(result));
  }
  /* Both terms get about 122 bits. Then the smaller loses bits only when too small to cancel much of the larger. */
  enum { PRODUCT_SHIFT = 17, ADDEND_SHIFT = 69 };
  int x_exponent, y_exponent, small_exponent;
  uint64_t x_significand = normal_significand(F64, bits_of(x), &x_exponent) % (2 * hidden_bit(F64));
  uint64_t y_significand = normal_significand(F64, bits_of(y), &y_exponent) % (2 * hidden_bit(F64));
  wide large = (wide)x_significand * y_significand << PRODUCT_SHIFT;
  int exponent = x_exponent + y_exponent - PRODUCT_SHIFT;
  bool negative = has_sign(x) != has_sign(y), opposed = negative != has_sign(z);
  if (size_of(z) == 0) return nearest_float_to_wide(f, negative, large, exponent);

  wide small = (wide)normal_significand(F64, bits_of(z), &small_exponent) << ADDEND_SHIFT;
  int distance = exponent - (small_exponent - ADDEND_SHIFT);
  if (distance < 0) {
    wide swapped = large;
    large = small, small = swapped, exponent -= distance, distance = -distance, negative = has_sign(z);
  }
  wide unit = (wide)1 << (distance < 124 ? distance : 124);
  small = small / unit | (small % unit != 0);
  if (!opposed) return nearest_float_to_wide(f, negative, large + small, exponent);
  if (large == small) return 0;
  return nearest_float_to_wide(f, negative != (small > large), small > large ? small - large : large - small, exponent);
}

double fma(double x, double y, double z) { return double_of(fused(F64, x, y, z)); }
float fmaf(float x, float y, float z) { return float_of(fused(F32, x, y, z)); }
