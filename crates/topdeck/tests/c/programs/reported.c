/* What users of other compilers for odd machines have reported broken: one function for each report. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define OPAQUE __attribute__((noinline))

static volatile int seven = 7;

static int abs_in_queens(int *columns, int row, int size) {
  if (row == size) return 1;
  int solutions = 0;
  for (columns[row] = 0; columns[row] < size; columns[row]++) {
    int other = 0;
    while (other < row && columns[other] != columns[row] && abs(columns[other] - columns[row]) != row - other) other++;
    if (other == row) solutions += abs_in_queens(columns, row + 1, size);
  }
  return solutions;
}

static int ascending(const void *a, const void *b) { return *(int *)a < *(int *)b ? -1 : *(int *)a > *(int *)b; }

static void comparator_that_returns_minus_one(void) {
  int values[] = {seven, -3, 2147483647, 0, -2147483647 - 1, 7, -1};
  qsort(values, 7, sizeof *values, ascending);
  for (int i = 0; i < 7; i++) printf("%d%c", values[i], i < 6 ? ' ' : '\n');
}

struct triple {
  char tag;
  long long wide;
  short last;
};

OPAQUE static struct triple make_triple(int n) { return (struct triple){(char)-n, -1000000007LL * n, (short)(n * n)}; }

static void field_of_a_returned_struct(void) {
  printf("%d %lld %d\n", make_triple(seven).tag, make_triple(seven).wide, make_triple(-seven).last);
}

#define CASE(n) case n: return (n) % 3 ? seven * (n) : seven - (n);
#define CASES_4(n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3)
#define CASES_16(n) CASES_4(n) CASES_4(n + 4) CASES_4(n + 8) CASES_4(n + 12)
#define CASES_64(n) CASES_16(n) CASES_16(n + 16) CASES_16(n + 32) CASES_16(n + 48)

OPAQUE static int switch_of_256_cases(unsigned char byte) {
  switch (byte) { CASES_64(0) CASES_64(64) CASES_64(128) CASES_64(192) }
  return -1;
}

OPAQUE static void jump_table(int n) {
  switch (n) {
    case -2: putchar('a'); /* falls through */
    case -1: putchar('b'); break;
    case 0: printf("c%d", n); break;
    case 1: return;
    case 3: putchar(seven + '0'); break;
    case 4: puts("e"); break;
    default: putchar('?');
  }
  putchar(',');
}

static void volatile_in_a_conditional(void) {
  volatile int a = -5, b = 9;
  volatile char choice = 0;
  for (int i = 0; i < 2; i++, choice++) printf("%d %d\n", choice ? a : b, choice ? a++ : --b);
}

static void scanf_of_signed_numbers(void) {
  int a, b;
  int count = scanf("%d %d", &a, &b);
  printf("%d %d\n", count, count == 2 ? a * b : 0);
}

/* The loop optimiser turns this sum into a closed form in integers of odd widths. */
OPAQUE static unsigned sum_of_cubes(unsigned n) {
  unsigned sum = 0;
  for (unsigned i = 0; i < n; i++) sum += i * i * i;
  return sum;
}

OPAQUE static uint64_t shift_in_48_bits(uint64_t value, unsigned count) {
  return (uint64_t)((_BitInt(48))((unsigned _BitInt(48))value << count) >> 3);
}

OPAQUE static uint32_t funnel_left(uint32_t high, uint32_t low, unsigned n) {
  return n ? high << n | low >> (32 - n) : high;
}
OPAQUE static uint64_t rotate_right(uint64_t value, unsigned n) { return value >> n % 64 | value << -n % 64; }

static int negate(int n) { return -n; }
static int (*volatile operations[])(int) = {negate, abs, putchar};

int main(void) {
  int columns[8];
  printf("%d\n", abs_in_queens(columns, 0, seven + 1));
  comparator_that_returns_minus_one();
  field_of_a_returned_struct();
  for (int i = 0; i < 256; i++) printf("%d ", switch_of_256_cases((unsigned char)i));
  for (int i = -4; i < seven; i++) jump_table(i);
  volatile_in_a_conditional();
  scanf_of_signed_numbers();
  printf("%u %llx\n", sum_of_cubes(1000u * seven), (unsigned long long)shift_in_48_bits(0x123456789abcdef, seven));
  for (unsigned n = 0; n < 32; n += seven)
    printf("%x %llx\n", funnel_left(0x89abcdef, 0x01234567, n), (unsigned long long)rotate_right(0xf00000000000a5,
        3 * n));
  for (int i = 0; i < 3; i++) printf(" %d\n", operations[i](i == 1 ? -65 : 65));
}
