/* A callee finds its arguments where x86 would have left them. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef void (*any)(void);
static int nothing(void) { return 7; }
static int twice(int n) { return 2 * n; }
static int halves(unsigned low, unsigned high) { return low - high; }
static long long wide(long long n) { return n * 3; }
static int total(int count, ...) {
  va_list list;
  va_start(list, count);
  int sum = 0;
  while (count--) sum += va_arg(list, int);
  return sum;
}
static const char *first(const char *text) { return text; }
static int by_value(const int *a, const int *b) { return *a - *b; }
static any volatile table[] = {(any)nothing, (any)twice, (any)halves, (any)wide, (any)total, (any)first, (any)printf};

int main(void) {
  printf("%d\n", ((int (*)(int, int))table[0])(1, 2));
  printf("%d\n", ((int (*)(signed char, double))table[1])(-3, 2.5));
  printf("%d\n", ((int (*)(long long))table[2])(5LL << 32 | 9));
  printf("%d\n", ((int (*)(int, int))table[3])(100, 0));
  printf("%d\n", ((int (*)(int, int, int, int))table[4])(3, 10, 20, 30));
  printf("%d\n", ((int (*)(int, ...))table[2])(50, 8));
  puts(((const char *(*)(const char *, int))table[5])("text", 1));
  ((void (*)(const char *, int, const char *))table[6])("%d %s\n", 4, "four");
  int numbers[] = {3, 1, 2};
  qsort(numbers, 3, sizeof *numbers, (int (*)(const void *, const void *))by_value);
  printf("%d %d %d\n", numbers[0], numbers[1], numbers[2]);
}
