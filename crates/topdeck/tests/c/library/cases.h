/* Seeded values for the programs here, which run on topdeck and natively and must print the same. */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifndef COUNT
#define COUNT 200
#endif
#define LENGTH(array) (sizeof(array) / sizeof *(array))

static uint64_t seed = 2024;

static inline uint32_t random_word(void) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t)(seed >> 32);
}

static inline unsigned below(unsigned limit) { return random_word() % limit; }

static inline uint64_t random_bits(void) {
  uint64_t high = random_word();
  return high << 32 | random_word();
}

/* Long runs of ones and zeros find the ties and carries that uniform bits miss. */
static inline uint64_t lumpy_bits(void) {
  uint64_t bits = random_bits();
  switch (below(4)) {
    case 0: return bits << below(64);
    case 1: return ~(bits << below(64));
    case 2: return bits >> below(64);
    default: return bits;
  }
}

static inline double double_of(uint64_t bits) { return __builtin_bit_cast(double, bits); }
static inline float float_of(uint32_t bits) { return __builtin_bit_cast(float, bits); }

/* NaNs differ in sign and payload from one processor to another, so all count as one. */
static inline unsigned long long bits_of(double x) { return x != x ? UINT64_MAX : __builtin_bit_cast(uint64_t, x); }
static inline unsigned bits_of_float(float x) { return x != x ? UINT32_MAX : __builtin_bit_cast(uint32_t, x); }

/* Of either sign, with a size from 2^low to 2^(high + 1). */
static inline double double_between(int low, int high) {
  uint64_t field = (uint64_t)(1023 + low + (int)below((unsigned)(high - low + 1))), sign = below(2);
  return double_of(sign << 63 | field << 52 | lumpy_bits() % (1ULL << 52));
}

static const double edge_doubles[] = {
    0.0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 1.5, 2.5, 0.1, 0x1p-1074, -0x1p-1074, 0x1.ffffffffffffep-1023,
    0x1p-1022, 0x1.fffffffffffffp1023, -0x1.fffffffffffffp1023, 0x1.fffffffffffffp-1, 0x1.0000000000001p0, 0x1p52,
    0x1p53, __builtin_inf(), -__builtin_inf(), __builtin_nan(""),
};

static inline double any_double(void) {
  switch (below(8)) {
    case 0: return edge_doubles[below(LENGTH(edge_doubles))];
    case 1: return double_between(-1023, -1020);
    case 2: return double_between(1020, 1023);
    case 3: return double_between(-1023, 1023);
    case 4: return double_between(-155, 130);
    case 5: return double_between(-60, 60);
    default: return double_between(-2, 2);
  }
}
