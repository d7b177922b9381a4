#include <stdio.h>
static int a[3] = {1, 2, 3};
__attribute__((noinline)) int at(int *p, int i) { return p[i]; }
int main(void) { volatile int lo = 100; printf("%d\n", at(a - lo, lo + 2)); }
