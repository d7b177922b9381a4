/* Pointers that leave their array, and come back or lead into another. */
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APART __attribute__((noinline))
static volatile int far = 30000;
static int left[4] = {1, 2, 3, 4}, right[4] = {5, 6, 7, 8};
static char window[64] = "abcdefgh";

APART static char look_back(char *here, int distance, int size) { return *(here - distance + size); }
APART static int *step(int *p, size_t from, size_t to) { return p + (to - from); }
APART static int room(char *start, size_t size) {
  char *end = start + size;
  int count = 0;
  for (char *p = start; p < end && *p; p++) count++;
  return count;
}

int main(void) {
  printf("%c\n", look_back(window + 2, far, far + 1));
  printf("%d\n", *step(left + 3, far, far - 2));
  printf("%d\n", room(window, INT_MAX));

  int a = 1, b = 2;
  (&a)[&b - &a] = 9;
  printf("%d %d\n", a, b);
  left[right - left + 1] = 60;
  printf("%d\n", right[1]);

  static volatile uintptr_t target;
  target = (uintptr_t)&right[2];
  printf("%d\n", *(int *)((char *)left + (target - (uintptr_t)left)));

  char *old = malloc(8), *cursor = strcpy(old, "moved") + 2, *new = strcpy(malloc(16), old);
  cursor += new - old;
  old[2] = '?';
  puts(cursor);

  long long *years = calloc(3, sizeof *years), *volatile by_year = years - 1000000000;
  by_year[1000000000 + far / 30000] = 12;
  printf("%lld %d\n", years[1], (uintptr_t)&a > 4096);
}
