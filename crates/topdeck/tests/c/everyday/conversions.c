/* Shifts and conversions that C leaves undefined, whether or not the optimiser sees their operands. */
#include <limits.h>
#include <stdio.h>

static void convert(double d) {
  printf("%d %u %lld %d %d\n", (int)d, (unsigned)d, (long long)d, (int)(float)d, (int)d < 0);
}
static void shift(int x, long long y, int n) { printf("%d %d %u %lld %lld\n", x << n, x >> n, (unsigned)x >> n, y << n, y >> n); }
static int above(int x) { return x + 1 > x; }
static int halve_double(int x) { return x * 2 / 2; }

int main(void) {
  volatile double zero = 0;
  convert(3e9), convert(-3e9), convert(1e19), convert(-1.5), convert(zero / zero), convert(1 / zero);
  convert(zero + 5e9);
  volatile int count = 33;
  shift(-5, -7, 32), shift(-5, -7, count), shift(-5, -7, 65), shift(-5, -7, -count);
  printf("%d %d\n", above(INT_MAX), halve_double(INT_MAX));
  int trips = 0;
  for (int i = INT_MAX - 2; i > 0; i++) trips++;
  printf("%d\n", trips);
}
