#include <stdio.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int main(void) { int n = rd(), f = 1; for (int i = 1; i <= n; i++) f *= i; printf("%d\n", f); }
