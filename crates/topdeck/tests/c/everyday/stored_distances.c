/* A distance leads into another object, wherever it has been kept meanwhile. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

struct relative { int offset; };
int a[10], b[10], *from = a, *to = b;
ptrdiff_t by_callback, by_globals;
uintptr_t start, end;
static volatile int one = 1;

__attribute__((noinline)) static void point(struct relative *at, void *target) { at->offset = (char *)target - (char *)at; }
__attribute__((noinline)) static void keep(void) { start = (uintptr_t)a, end = (uintptr_t)b; }
static void measure(int *first, int *second) { by_callback = second - first; }
static void (*volatile callback)(int *, int *) = measure;

int main(void) {
  struct relative relative;
  int x = 1, y = 2, *targets[] = {&x, &y};
  point(&relative, targets[one]);
  y = 3;
  *(int *)((char *)&relative + relative.offset) += 10;
  printf("%d %d\n", x, y);

  callback(a, b);
  b[1] = 0;
  a[by_callback + 1] = 4;
  printf("%d\n", b[1]);

  by_globals = to - from;
  b[2] = 0;
  a[by_globals + 2] = 5;
  printf("%d\n", b[2]);

  keep();
  b[0] = 0;
  *(int *)((char *)a + (end - start)) = 6;
  printf("%d\n", b[0]);
}
