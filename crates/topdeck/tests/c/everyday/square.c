#include <stdio.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int main(void) { int n = rd(); printf("%d\n", n * n); }
