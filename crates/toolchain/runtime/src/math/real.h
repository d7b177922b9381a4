/* The working precision of the math functions: a float with 81 significant bits and no limit on its exponent.
 *
 * Wide multiplication and division are single steps here, so this costs less than computing in doubles. With 28 bits
 * to spare, textbook formulas and plain Taylor series give results that are nearly always correctly rounded, and no
 * tables of coefficients are needed. */

#pragma once

#include <errno.h>

#include "float/format.h"

enum { FIXED_BITS = 80 };

/* A number in [0, 4), in units of 2^-FIXED_BITS. */
typedef unsigned _BitInt(FIXED_BITS + 2) fixed;

#define FIXED_ONE ((fixed)1 << FIXED_BITS)
#define FIXED_HALF_WORD ((fixed)1 << FIXED_BITS / 2)

/* mantissa * 2^exponent, with the mantissa in [1, 2) or 0. Operations truncate. */
typedef struct {
  fixed mantissa;
  int exponent;
  bool negative;
} real;

#define REAL(high, low, exponent) ((real){(high) * FIXED_HALF_WORD + (low), exponent, false})
#define REAL_ONE ((real){FIXED_ONE, 0, false})
#define REAL_PI REAL(0x1921fb54442, 0xd18469898d, 1)
#define REAL_LN_2 REAL(0x162e42fefa3, 0x9ef35793c7, -1)
#define REAL_LN_10 REAL(0x126bb1bbb55, 0x51582dd4ae, 1)
#define REAL_EULER REAL(0x12788cfc6fb, 0x618f49a37c, -1)

static real real_of(double finite);
static real real_of_int(int value);
static real real_of_fixed(fixed value, int exponent, bool negative);
static double real_to_double(real x);

static real real_add(real a, real b);
static real real_multiply(real a, real b);
static real real_divide(real a, real b);
static real real_sqrt(real x);

/* 1 + z/D1 + z^2/(D1 D2) + ... for |z| < 1, where each D is the product of the next `stride` numbers after `start`. */
static real factorial_series(real z, unsigned start, unsigned stride);
/* 1 + z/3 + z^2/5 + ... for |z| < 1/2. */
static real odd_series(real z);

static real real_exp(real x);
static real real_expm1(real x);
static real real_log(real x);
static real real_log1p(real x);
/* Splits |x| into whole quarter turns and a rest below 1. */
static real reduce_angle(double x, unsigned *quarters);
/* sin(pi/2 * quarters + x), for |x| < 1. */
static real real_sine(unsigned quarters, real x);

INLINE real real_scale(real x, int doublings) { return (real){x.mantissa, x.exponent + doublings, x.negative}; }
INLINE real real_signed(real x, bool negative) { return (real){x.mantissa, x.exponent, negative}; }
INLINE real real_negate(real x) { return real_signed(x, !x.negative); }
INLINE real real_subtract(real a, real b) { return real_add(a, real_negate(b)); }
INLINE real real_square(real x) { return real_multiply(x, x); }
/* Whether |x| < 2^exponent. */
INLINE bool real_is_below(real x, int exponent) { return !x.mantissa || x.exponent < exponent; }

/* Special cases are told apart on the bits, which is far cheaper than comparing floats. */
INLINE uint64_t size_of(double x) { return magnitude_of(F64, bits_of(x)); }
INLINE bool has_sign(double x) { return is_negative(F64, bits_of(x)); }
INLINE bool is_number(double x) { return !is_nan(F64, bits_of(x)); }
INLINE bool is_ordinary(double x) { return size_of(x) != 0 && is_finite(F64, bits_of(x)); }
INLINE double signed_as(bool negative, double x) { return double_of(with_sign(F64, negative, size_of(x))); }

#define INFINITE __builtin_inf()

/* In a program that never reads errno, the optimiser drops these stores and the tests that lead to them. */
INLINE double domain_error_giving(double result) { return errno = EDOM, result; }
INLINE double range_error(double result) { return errno = ERANGE, result; }
/* For a result that is finite and not zero until it is rounded. */
INLINE double range_checked(double result) { return is_ordinary(result) ? result : range_error(result); }

#define DOMAIN_ERROR domain_error_giving(double_of(invalid(F64)))
