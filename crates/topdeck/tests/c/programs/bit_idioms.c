// The bitwise idioms that have ways of their own, with operands that suit those ways and operands that do not.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint32_t state = 7;

static uint32_t draw(void) {
  state = state * 1664525 + 1013904223;
  return state % 5 ? state : state >> state % 32 << state / 32 % 32;
}

static uint32_t low_bits, left[4], right[4];

int main(void) {
  uint32_t sum = 0;
  for (int round = 0; round < 600; round++) {
    uint32_t a = draw(), b = draw(), c = draw(), count = draw() % 32, size = round % 3 ? 1u << count : b;
    low_bits = round % 2 ? size - 1 : c;
    left[count % 4] = a, right[count % 4] = round % 8 ? a : b;
    uint32_t results[] = {
        (a & b) | (~a & c),
        (a & b) ^ (a & c) ^ (b & c),
        b ^ (a | ~c),
        ~(a & b & c) | (a & ~b),
        a & (size - 1),
        a & -a,
        b & (b - 1),
        (round % 2 ? a % (1u << count) : a) | b << count,
        a << count | a >> (-count & 31),
        a >> count | a << (-count & 31),
        (a % 3 | b % 2 | c % 2) == 0,
        (int32_t)(a ^ b) < 0,
        (int32_t)(a & c) >= 0,
        (a >> count | b >> count) < 64,
        (a & 0x9004) != 0,
        (a ^ b ^ c) >> 16,
        memcmp(left, right, sizeof left) > 0,
    };
    for (unsigned i = 0; i < sizeof results / sizeof *results; i++) sum = sum * 33 + (results[i] & low_bits) + results[i];
    for (uint32_t bit = 1u << count, tries = count % 4; tries != UINT32_MAX; bit >>= 3, tries--) sum += a & bit;
    if (round % 50 == 0) printf("%08x\n", sum);
  }
}
