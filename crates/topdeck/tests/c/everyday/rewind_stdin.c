#include <stdio.h>
#include <math.h>
int main(void) { int x, n = 0, s = 0; while (scanf("%d", &x) == 1) n++; rewind(stdin); while (scanf("%d", &x) == 1) s += x; printf("%d numbers, sum %d\n", n, s); }
