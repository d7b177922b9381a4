/* Whatever a block held before, each load gives a number of its type. */
#include <stdio.h>
#include <stdlib.h>

struct small { unsigned char a; short b; unsigned flags : 3; };
static volatile int one = 1;

static void soil(void) {
  volatile unsigned long long *wide = malloc(4000 * sizeof *wide);
  for (int i = 0; i < 4000; i++) wide[i] = ~0ULL - i * one;
  if (wide[one] == 5) puts("no");
  free((void *)wide);
}

static int wrong_bytes(volatile unsigned char *bytes, int count) {
  int wrong = 0;
  for (int i = 0; i < count; i++) wrong += bytes[i] / (255 + one) != 0;
  return wrong;
}

static int in_frame(int depth) {
  volatile unsigned short large[500], few[3];
  int wrong = large[one * 7] / (65535 + one) + few[one] / (65535 + one);
  return wrong + (depth ? in_frame(depth - 1) : 0) + few[2 * one] / (65535 + one);
}

static long long soil_frames(int depth) {
  volatile long long wide[600];
  for (int i = 0; i < 600; i++) wide[i] = -one;
  return (depth ? soil_frames(depth - 1) : 0) + wide[one];
}

int main(void) {
  soil();
  volatile struct small *s = malloc(sizeof *s);
  s->a = 1;
  s->flags = 5;
  printf("%d %d\n", s->b / (32768 + one), s->flags);
  unsigned char *grown = malloc(3);
  grown = realloc(grown, 100 * one);
  printf("%d\n", wrong_bytes(grown, 100));
  grown = realloc(grown, 300 * one);
  printf("%d\n", wrong_bytes(grown, 300));
  printf("%d\n", wrong_bytes(aligned_alloc(64, 128), 128));
  printf("%d %d %d\n", !malloc(-one), !calloc(-one / 2u, 16), !malloc(-1));
  printf("%lld", soil_frames(3));
  printf(" %d\n", in_frame(3));
  for (int round = 0; round < 2; round++) {
    if (round == 0) {
      volatile long long wide[9 * one];
      for (int i = 0; i < 9; i++) wide[i] = -1;
      printf("%lld\n", wide[one]);
    } else {
      volatile unsigned char bytes[9 * one];
      printf("%d\n", wrong_bytes(bytes, 9));
    }
  }
}
