/* Every float operation and conversion, bit for bit. */

#include "cases.h"

#define COMPARISONS(a, b) a < b, a <= b, a == b, a != b, a >= b, a > b

static void check_doubles(double a, double b) {
  printf("%llx %llx: %llx %llx %llx %llx %x %d%d%d%d%d%d\n", bits_of(a), bits_of(b), bits_of(a + b), bits_of(a - b),
         bits_of(a * b), bits_of(a / b), bits_of_float((float)a), COMPARISONS(a, b));
}

static void check_floats(float a, float b) {
  printf("%x %x: %x %x %x %x %llx %d%d%d%d%d%d\n", bits_of_float(a), bits_of_float(b), bits_of_float(a + b),
         bits_of_float(a - b), bits_of_float(a * b), bits_of_float(a / b), bits_of(a), COMPARISONS(a, b));
}

static void check_conversions(uint64_t n, double x) {
  printf("%llx: %llx %llx %llx %llx %x %x %x %x\n", (unsigned long long)n, bits_of(n), bits_of((int64_t)n),
         bits_of((uint32_t)n), bits_of((int32_t)n), bits_of_float(n), bits_of_float((int64_t)n),
         bits_of_float((uint32_t)n), bits_of_float((int32_t)n));
  printf("%llx: %lld %lld", bits_of(x), (long long)x, (long long)(float)x);
  if (x > -0.25) printf(" %llu", (unsigned long long)(x * 4));
  if (x > -0x1p31 && x < 0x1p31) printf(" %d %u", (int)x, x > 0 ? (unsigned)(x * 2) : 0);
  putchar('\n');
}

int main(void) {
  for (unsigned i = 0; i < LENGTH(edge_doubles); i++) {
    for (unsigned j = 0; j < LENGTH(edge_doubles); j++) {
      check_doubles(edge_doubles[i], edge_doubles[j]);
      check_floats((float)edge_doubles[i], (float)edge_doubles[j]);
    }
  }
  for (int i = 0; i < 10 * COUNT; i++) {
    double a = any_double(), b = any_double(), small = double_between(-3, 61);
    check_doubles(a, b);
    check_doubles(a, double_of(bits_of(a) ^ lumpy_bits() >> 11));
    check_floats((float)a, (float)b);
    uint32_t bits = (uint32_t)lumpy_bits();
    check_floats(float_of(bits), float_of((uint32_t)lumpy_bits()));
    check_conversions(lumpy_bits(), small);
  }
}
