/* Rounding to a float, and conversions among floats and integers. A conversion to an integer drops the fraction. What
 * does not fit saturates, with 0 for a NaN, as Rust asks; or in the `truncate_to` forms gives what x86 gives. */

#include "float/format.h"

typedef unsigned __int128 uint128;

static uint64_t nearest_float(float_format f, bool negative, uint64_t significand, int exponent) {
  if (significand == 0) return with_sign(f, negative, 0);
  int length = 64 - __builtin_clzll(significand);
  int field = exponent + length - 1 + (int)bias(f), dropped = length - 1 - (int)f;
  if (field >= (int)top_field(f)) return with_sign(f, negative, infinity(f));
  if (field < 1) dropped += 1 - field, field = 1;

  if (dropped <= 0) {
    significand <<= -dropped;
  } else if (dropped < 64) {
    uint64_t unit = power_of_two((unsigned)dropped);
    significand = round_to_even(significand / unit, significand % unit, unit);
  } else {
    significand = dropped == 64 && significand > 1ULL << 63;
  }
  return with_sign(f, negative, (unsigned)(field - 1) * hidden_bit(f) + significand);
}

INLINE uint64_t change_format(float_format from, float_format to, uint64_t bits) {
  bool negative = is_negative(from, bits);
  if (is_finite(from, bits)) return nearest_float(to, negative, significand_of(from, bits), exponent_of(from, bits));
  uint64_t payload = bits % hidden_bit(from), ratio = hidden_bit(F64) / hidden_bit(F32);
  uint64_t result = with_sign(to, negative, infinity(to) + (to == F64 ? payload * ratio : payload / ratio));
  return payload ? quiet(to, result) : result;
}

/* Between normal floats, the field and fraction scale together and only the bias differs. */
#define FORMAT_RATIO (1ULL << (F64 - F32))
#define BIAS_DIFFERENCE ((bias(F64) - bias(F32)) * hidden_bit(F64))

uint64_t __topdeck_f32_to_f64(uint32_t bits) {
  uint64_t magnitude = magnitude_of(F32, bits);
  if (magnitude < hidden_bit(F32) || magnitude >= infinity(F32)) return change_format(F32, F64, bits);
  return with_sign(F64, is_negative(F32, bits), magnitude * FORMAT_RATIO + BIAS_DIFFERENCE);
}

uint32_t __topdeck_f64_to_f32(uint64_t bits) {
  uint64_t magnitude = magnitude_of(F64, bits);
  if (magnitude < bits_of(0x1p-126) || magnitude >= bits_of(0x1p128)) return (uint32_t)change_format(F64, F32, bits);
  magnitude -= BIAS_DIFFERENCE;
  magnitude = round_to_even(magnitude / FORMAT_RATIO, magnitude % FORMAT_RATIO, FORMAT_RATIO);
  return (uint32_t)with_sign(F32, is_negative(F64, bits), magnitude);
}

INLINE uint64_t float_from_i64(float_format f, int64_t value) {
  return nearest_float(f, value < 0, value < 0 ? -(uint64_t)value : (uint64_t)value, 0);
}

static uint64_t float_from_u128(float_format f, bool negative, uint128 magnitude) {
  if (magnitude <= UINT64_MAX) return nearest_float(f, negative, (uint64_t)magnitude, 0);
  return nearest_float_to_wide(f, negative, (wide)(magnitude / 4) | (magnitude % 4 != 0), 2);
}

INLINE uint64_t float_from_i128(float_format f, __int128 value) {
  return float_from_u128(f, value < 0, value < 0 ? -(uint128)value : (uint128)value);
}

/* Defines the conversions of a float to the unsigned and signed integers of `WIDTH` bits. */
#define TO_INTEGERS(WIDTH, type)                                                                     \
  INLINE type truncate_to_##WIDTH(float_format f, uint64_t bits, type largest) {                     \
    unsigned field = field_of(f, bits), point = bias(f) + f;                                         \
    if (field < bias(f) || is_nan(f, bits)) return 0;                                                \
    if (field >= bias(f) + WIDTH) return largest;                                                    \
    type significand = bits % hidden_bit(f) + hidden_bit(f);                                         \
    type magnitude = field < point ? significand >> (point - field) : significand << (field - point); \
    return magnitude < largest ? magnitude : largest;                                                \
  }                                                                                                  \
  INLINE type float_to_u##WIDTH(float_format f, uint64_t bits) {                                     \
    return is_negative(f, bits) ? 0 : truncate_to_##WIDTH(f, bits, (type)-1);                        \
  }                                                                                                  \
  INLINE type float_to_i##WIDTH(float_format f, uint64_t bits) {                                     \
    type magnitude = truncate_to_##WIDTH(f, bits, (type)-1 / 2 + is_negative(f, bits));              \
    return is_negative(f, bits) ? -magnitude : magnitude;                                            \
  }

TO_INTEGERS(64, uint64_t)
TO_INTEGERS(128, uint128)

/* What does not fit a signed integer of `width` bits gives the least one. */
INLINE uint64_t truncate_as_x86(float_format f, uint64_t bits, unsigned width) {
  unsigned field = field_of(f, bits), point = bias(f) + f;
  if (field < bias(f)) return 0;
  if (field >= bias(f) + width - 1) return 1ULL << (width - 1);
  uint64_t significand = bits % hidden_bit(f) + hidden_bit(f);
  uint64_t magnitude = field < point ? significand >> (point - field) : significand << (field - point);
  return is_negative(f, bits) ? -magnitude : magnitude;
}

/* From 2^63 up, x86 converts what lies above that, and then flips the top bit. */
INLINE uint64_t truncate_as_x86_unsigned(float_format f, uint64_t bits) {
  unsigned field = field_of(f, bits);
  if (field < bias(f) + 63 || is_negative(f, bits) || is_nan(f, bits)) return truncate_as_x86(f, bits, 64);
  return field == bias(f) + 63 ? (bits % hidden_bit(f) + hidden_bit(f)) << (63 - f) : 0;
}

uint32_t __topdeck_f32_truncate_to_i32(uint32_t bits) { return (uint32_t)truncate_as_x86(F32, bits, 32); }
uint64_t __topdeck_f32_truncate_to_i64(uint32_t bits) { return truncate_as_x86(F32, bits, 64); }
uint64_t __topdeck_f32_truncate_to_u64(uint32_t bits) { return truncate_as_x86_unsigned(F32, bits); }
uint32_t __topdeck_f64_truncate_to_i32(uint64_t bits) { return (uint32_t)truncate_as_x86(F64, bits, 32); }
uint64_t __topdeck_f64_truncate_to_i64(uint64_t bits) { return truncate_as_x86(F64, bits, 64); }
uint64_t __topdeck_f64_truncate_to_u64(uint64_t bits) { return truncate_as_x86_unsigned(F64, bits); }

uint32_t __topdeck_f32_from_i64(int64_t value) { return (uint32_t)float_from_i64(F32, value); }
uint32_t __topdeck_f32_from_u64(uint64_t value) { return (uint32_t)nearest_float(F32, false, value, 0); }
uint32_t __topdeck_f32_from_i128(__int128 value) { return (uint32_t)float_from_i128(F32, value); }
uint32_t __topdeck_f32_from_u128(uint128 value) { return (uint32_t)float_from_u128(F32, false, value); }
int64_t __topdeck_f32_to_i64(uint32_t bits) { return (int64_t)float_to_i64(F32, bits); }
uint64_t __topdeck_f32_to_u64(uint32_t bits) { return float_to_u64(F32, bits); }
__int128 __topdeck_f32_to_i128(uint32_t bits) { return (__int128)float_to_i128(F32, bits); }
uint128 __topdeck_f32_to_u128(uint32_t bits) { return float_to_u128(F32, bits); }

uint64_t __topdeck_f64_from_i64(int64_t value) { return float_from_i64(F64, value); }
uint64_t __topdeck_f64_from_u64(uint64_t value) { return nearest_float(F64, false, value, 0); }
uint64_t __topdeck_f64_from_i128(__int128 value) { return float_from_i128(F64, value); }
uint64_t __topdeck_f64_from_u128(uint128 value) { return float_from_u128(F64, false, value); }
int64_t __topdeck_f64_to_i64(uint64_t bits) { return (int64_t)float_to_i64(F64, bits); }
uint64_t __topdeck_f64_to_u64(uint64_t bits) { return float_to_u64(F64, bits); }
__int128 __topdeck_f64_to_i128(uint64_t bits) { return (__int128)float_to_i128(F64, bits); }
uint128 __topdeck_f64_to_u128(uint64_t bits) { return float_to_u128(F64, bits); }
