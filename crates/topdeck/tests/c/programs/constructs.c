/* The corners of C, and of the GNU dialect, that become unusual IR. */

#include <complex.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

static volatile int three = 3;

struct mixed {
  char letter;
  double weight;
  int values[5];
};

OPAQUE static double variadic(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  double sum = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sum += va_arg(list, int);
    if (*kinds == 'l') sum += (double)va_arg(list, long long);
    if (*kinds == 'd') sum += va_arg(list, double);
    if (*kinds == 's') sum += va_arg(list, struct mixed).values[4];
  }
  sum *= va_arg(again, int);
  va_end(again);
  va_end(list);
  return sum;
}

OPAQUE static struct mixed by_value(struct mixed copy, int depth) {
  copy.values[depth] += copy.letter++;
  return depth ? by_value(copy, depth - 1) : copy;
}

static void structs_and_varargs(void) {
  struct mixed original = {'a', -2.5, {1, 2, 3, 4, 5}}, changed = by_value(original, three);
  printf("%c %d %c %d\n", original.letter, original.values[0], changed.letter, changed.values[0]);
  printf("%.1f\n", variadic("ilsdi", -three, -1LL << 40, changed, original.weight, 7));
}

OPAQUE static int variable_length(int size) {
  int total = 0;
  for (int round = 1; round < 2000; round++) {
    int grid[size][round % 50 + 1];
    grid[size - 1][round % 50] = round;
    __asm__ volatile("" : : "r"(grid) : "memory");
    total += grid[size - 1][round % 50] + (int)sizeof grid;
  }
  return total + (size > 1 ? variable_length(size - 1) : 0);
}

static void bits_and_bytes(void) {
  static struct __attribute__((packed)) {
    char pad;
    int low : 3;
    unsigned middle : 13;
    long long high : 41;
    uint32_t unaligned;
  } packed[2];
  packed[three - 2].low = -three;
  packed[three - 2].middle = 8191u - three;
  packed[three - 2].high = -123456789012LL * three;
  packed[three - 2].unaligned = 0x11223344u * three;
  printf("%d %d %lld %x\n", packed[1].low, packed[1].middle, (long long)packed[1].high, packed[1].unaligned);
  for (size_t i = sizeof *packed; i < sizeof packed; i++) printf("%02x", ((volatile unsigned char *)packed)[i]);

  union {
    float real;
    uint16_t halves[2];
    unsigned char bytes[4];
  } pun = {three / 7.0f};
  pun.bytes[three] ^= 0x80;
  printf(" %x %g\n", pun.halves[three - 2], pun.real);
}

typedef int four_ints __attribute__((vector_size(16)));
typedef float four_floats __attribute__((vector_size(16)));

OPAQUE static four_ints blend(four_ints a, four_ints b) {
  return __builtin_shufflevector(a * b, a >> 1, 7, 0, 5, 2) + (a < b);
}

static void vectors_and_widths(void) {
  four_ints mixed = blend((four_ints){1, -2, three, -4}, (four_ints){5, 6, -7, 8});
  four_floats halved = __builtin_convertvector(mixed, four_floats) / 2;
  mixed[three] = 99;
  for (int i = 0; i < 4; i++) printf("%d %g ", mixed[i], halved[i]);
  _BitInt(200) huge = -three;
  for (int i = 0; i < 5; i++) huge *= 100000000003;
  printf("%lld %lld\n", (long long)(huge >> 150), (long long)(huge % 1000000007));
  double complex z = (three + 4 * I) * (1 - 2 * I) / (0.5 + I);
  printf("%g %g\n", creal(z), cimag(z));
}

static void builtins(void) {
  unsigned n = 0x00f01230u * three;
  int result;
  long long wide;
  printf("%d %d %d %d %x %llx ", __builtin_clz(n), __builtin_ctz(n), __builtin_popcount(n), __builtin_clrsb(-three),
         __builtin_bswap32(n), (unsigned long long)__builtin_bitreverse64(n));
  printf("%d", __builtin_add_overflow(INT_MAX, three, &result));
  printf(" %d %d", result, __builtin_mul_overflow(LLONG_MIN / 2, (long long)three, &wide));
  printf(" %lld %d %u\n", wide, __builtin_elementwise_add_sat(INT_MAX, (int)three),
      __builtin_elementwise_sub_sat(2u, n));
  __builtin_prefetch(&result);
  char bytes[40], *aligned = __builtin_align_up(bytes + three, 16);
  __asm__("" : "=r"(result) : "0"(three + 1));
  printf("%d %d\n", (int)((uintptr_t)aligned % 16), result);
}

static int computed_goto(const char *program) {
  static void *const operations[] = {&&add, &&twice, &&stop};
  int value = 0;
add:
  value += three;
  goto *operations[*program++ - '0'];
twice:
  value *= 2;
  goto *operations[*program++ - '0'];
stop:
  return value;
}

static jmp_buf outer, inner;

OPAQUE static int descend(int depth, int code) {
  if (depth == 0) longjmp(code > 2 ? outer : inner, code);
  return descend(depth - 1, code) + three;
}

static void jumps(void) {
  volatile int tries = 0;
  if (setjmp(outer)) {
    printf("out after %d\n", tries);
    return;
  }
  switch (setjmp(inner)) {
    case 0: putchar('0'); break;
    case 1: putchar('1'); break;
    default: putchar('2');
  }
  descend(10 * three, tries++);
}

static _Thread_local int local = 5;
static _Atomic struct big { int a, b, c, d, e; } big_atomic;

static void atomics(void) {
  static atomic_int counter = 10;
  static _Atomic long long wide;
  int expected = 0;
  atomic_fetch_sub(&counter, three);
  int failed = atomic_compare_exchange_strong(&counter, &expected, 1);
  int succeeded = atomic_compare_exchange_strong(&counter, &expected, local++);
  atomic_thread_fence(memory_order_seq_cst);
  wide ^= -three;
  big_atomic = (struct big){1, 2, 3, 4, three};
  struct big copy = big_atomic;
  printf("%d %d %d %d %lld %d\n", failed, succeeded, counter, local, wide, copy.e);
}

int aliased(void) { return three; }
int alias(void) __attribute__((alias("aliased")));
extern int absent(void) __attribute__((weak));

__attribute__((constructor(200))) static void second(void) { puts("second"); }
__attribute__((constructor(101))) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("last"); }
static void inner_handler(void) { puts("inner handler"); }

static void handler(void) {
  puts("handler");
  atexit(inner_handler);
}

int main(int argc, char **argv) {
  atexit(handler);
  printf("%d %d %d %d\n", argc, argv[0] && !argv[1], alias(), absent ? absent() : -1);
  structs_and_varargs();
  printf("%d %d\n", variable_length(three), computed_goto("10112"));
  bits_and_bytes();
  vectors_and_widths();
  builtins();
  jumps();
  atomics();
}
