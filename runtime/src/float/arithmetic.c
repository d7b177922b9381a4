/* Add, subtract, multiply, divide and compare, rounded to nearest. The back end turns float instructions into calls
 * of these. Each operation computes its exact result in one wide integer, and rounds by one division. */

#include "float/format.h"

INLINE uint64_t add_floats(float_format f, uint64_t a, uint64_t b, bool subtract) {
  uint64_t large = magnitude_of(f, a), small = magnitude_of(f, b);
  bool negative = is_negative(f, a), opposed = negative != (is_negative(f, b) != subtract);
  if (large < small) {
    uint64_t swapped = large;
    large = small, small = swapped, negative = negative != opposed;
  }

  uint64_t field = large / hidden_bit(f), small_field = small / hidden_bit(f);
  if (field == top_field(f)) {
    if (large > infinity(f)) return first_nan(f, a, b);
    return opposed && small == large ? invalid(f) : with_sign(f, negative, large);
  }
  if (opposed && small == large) return 0;
  uint64_t small_significand = small % hidden_bit(f);
  if (small_field) small_significand += hidden_bit(f);
  else if (field == 0) return with_sign(f, negative, opposed ? large - small : large + small);
  else small_field = 1;

  uint64_t distance = field - small_field;
  if (distance > f + 2) return with_sign(f, negative, large);
  /* The sum counts in the smaller operand's last place. `unit` is the last place of the result. */
  uint64_t unit = 1ULL << distance;
  wide least_normal = (wide)hidden_bit(f) * unit, sum = (wide)(large % hidden_bit(f)) * unit + least_normal;
  if (opposed) {
    for (sum -= small_significand; sum < least_normal && field > 1; field--) sum *= 2;
  } else if ((sum += small_significand) >= 2 * least_normal) {
    unit *= 2;
    if (++field == top_field(f)) return with_sign(f, negative, infinity(f));
  }
  uint64_t significand = round_to_even((uint64_t)(sum / unit), (uint64_t)(sum % unit), unit);
  return with_sign(f, negative, (field - 1) * hidden_bit(f) + significand);
}

/* For any operands and any result. */
__attribute__((noinline)) static uint64_t multiply_unusual(float_format f, uint64_t a, uint64_t b) {
  bool negative = is_negative(f, a) != is_negative(f, b), has_zero = is_zero(f, a) || is_zero(f, b);
  if (is_nan(f, a) || is_nan(f, b)) return first_nan(f, a, b);
  if (is_infinite(f, a) || is_infinite(f, b)) return has_zero ? invalid(f) : with_sign(f, negative, infinity(f));
  if (has_zero) return with_sign(f, negative, 0);
  wide product = (wide)significand_of(f, a) * significand_of(f, b);
  return nearest_float_to_wide(f, negative, product, exponent_of(f, a) + exponent_of(f, b));
}

__attribute__((noinline)) static uint64_t divide_unusual(float_format f, uint64_t a, uint64_t b) {
  bool negative = is_negative(f, a) != is_negative(f, b);
  if (is_nan(f, a) || is_nan(f, b)) return first_nan(f, a, b);
  if (is_zero(f, b)) return is_zero(f, a) ? invalid(f) : with_sign(f, negative, infinity(f));
  if (is_infinite(f, a)) return is_infinite(f, b) ? invalid(f) : with_sign(f, negative, infinity(f));
  if (is_zero(f, a) || is_infinite(f, b)) return with_sign(f, negative, 0);
  enum { QUOTIENT_BITS = 60 };
  int a_exponent, b_exponent;
  wide dividend = (wide)normal_significand(f, a, &a_exponent) << QUOTIENT_BITS;
  uint64_t divisor = normal_significand(f, b, &b_exponent);
  uint64_t quotient = with_sticky((uint64_t)(dividend / divisor), dividend % divisor != 0);
  return nearest_float(f, negative, quotient, a_exponent - b_exponent - QUOTIENT_BITS);
}

/* A float's sign and exponent field, and its significand if it is normal. */
struct normal_float {
  uint64_t sign, field, significand;
};

INLINE struct normal_float take_apart(float_format f, uint64_t bits) {
  uint64_t high = bits / hidden_bit(f), fields = top_field(f) + 1;
  return (struct normal_float){high / fields, high % fields, bits % hidden_bit(f) + hidden_bit(f)};
}

INLINE bool is_normal_field(float_format f, uint64_t field) { return field != 0 && field != top_field(f); }

/* Whether a product or quotient is normal, given its field with the bias still in it twice, before it is normalised. */
INLINE bool stays_normal(float_format f, uint64_t field) { return field > bias(f) && field < top_field(f) + bias(f) - 1; }

INLINE uint64_t put_together(float_format f, bool negative, uint64_t field, wide value, uint64_t unit) {
  uint64_t significand = round_to_even((uint64_t)(value / unit), (uint64_t)(value % unit), unit);
  return with_sign(f, negative, (field - bias(f) - 1) * hidden_bit(f) + significand);
}

INLINE uint64_t multiply_floats(float_format f, uint64_t a, uint64_t b) {
  struct normal_float x = take_apart(f, a), y = take_apart(f, b);
  uint64_t field = x.field + y.field, unit = hidden_bit(f);
  if (!is_normal_field(f, x.field) || !is_normal_field(f, y.field) || !stays_normal(f, field))
    return multiply_unusual(f, a, b);
  wide product = (wide)x.significand * y.significand;
  if (product >= (wide)2 * unit * unit) unit *= 2, field++;
  return put_together(f, x.sign != y.sign, field, product, unit);
}

INLINE uint64_t divide_floats(float_format f, uint64_t a, uint64_t b) {
  struct normal_float x = take_apart(f, a), y = take_apart(f, b);
  uint64_t field = x.field + 2 * bias(f) - 1 - y.field;
  if (!is_normal_field(f, x.field) || !is_normal_field(f, y.field) || !stays_normal(f, field))
    return divide_unusual(f, a, b);
  if (x.significand < y.significand) x.significand *= 2;
  else field++;
  return put_together(f, x.sign != y.sign, field, (wide)x.significand * hidden_bit(f), y.significand);
}

enum { LESS, EQUAL, GREATER, UNORDERED };

INLINE int compare_floats(float_format f, uint64_t a, uint64_t b) {
  uint64_t x = magnitude_of(f, a), y = magnitude_of(f, b);
  if (x > infinity(f) || y > infinity(f)) return UNORDERED;
  if (a == b || x + y == 0) return EQUAL;
  /* Where either is negative, the larger pattern is the smaller number. */
  if (is_negative(f, a) || is_negative(f, b)) return a > b ? LESS : GREATER;
  return a < b ? LESS : GREATER;
}

uint32_t __topdeck_f32_add(uint32_t a, uint32_t b) { return (uint32_t)add_floats(F32, a, b, false); }
uint32_t __topdeck_f32_sub(uint32_t a, uint32_t b) { return (uint32_t)add_floats(F32, a, b, true); }
uint32_t __topdeck_f32_mul(uint32_t a, uint32_t b) { return (uint32_t)multiply_floats(F32, a, b); }
uint32_t __topdeck_f32_div(uint32_t a, uint32_t b) { return (uint32_t)divide_floats(F32, a, b); }
int __topdeck_f32_compare(uint32_t a, uint32_t b) { return compare_floats(F32, a, b); }

uint64_t __topdeck_f64_add(uint64_t a, uint64_t b) { return add_floats(F64, a, b, false); }
uint64_t __topdeck_f64_sub(uint64_t a, uint64_t b) { return add_floats(F64, a, b, true); }
uint64_t __topdeck_f64_mul(uint64_t a, uint64_t b) { return multiply_floats(F64, a, b); }
uint64_t __topdeck_f64_div(uint64_t a, uint64_t b) { return divide_floats(F64, a, b); }
int __topdeck_f64_compare(uint64_t a, uint64_t b) { return compare_floats(F64, a, b); }
