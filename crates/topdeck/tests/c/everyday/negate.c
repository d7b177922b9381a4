#include <stdio.h>
#include <stdlib.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int main(void) { int x = rd(); printf("%d\n", -x); printf("%d\n", abs(x)); }
