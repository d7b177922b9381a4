/* Packed bit-fields that share bytes, which clang reaches through integers of 128 bits and more. */

#include <stdio.h>

#pragma pack(1)
struct odd {
  signed a : 29;
  unsigned b : 30;
  signed c : 31;
  unsigned d : 27;
  long long e : 61;
  unsigned f : 6;
};

struct even {
  unsigned a : 31;
  signed b : 30;
  signed c : 31;
  unsigned long long d : 36;
};

volatile struct odd shared = {-5, 1000000007, -1000000009, 99, -3, 63};
struct even evens[2] = {{2000000011, -7, -8, 60000000000}};

__attribute__((noinline)) static struct odd change(struct odd copy, int n) {
  copy.a = copy.c /= n;
  printf("%d ", (copy.e = -123456789012345LL * n) < copy.b++);
  copy.f = 5;
  return copy;
}

int main(void) {
  for (int n = -3; n < 9; n += 5) {
    shared = change(shared, n);
    shared.d -= 100;
    printf("%d %d %d %d %lld %d\n", shared.a, shared.b, shared.c, shared.d, (long long)shared.e, shared.f);
    struct even *even = &evens[n & 1];
    even->c = even->b-- * n;
    even->d += even->a;
    printf("%d %d %d %llu\n", even->a, even->b, even->c, (unsigned long long)even->d);
  }
}
