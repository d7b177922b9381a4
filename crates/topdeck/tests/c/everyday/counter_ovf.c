#include <stdio.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int main(void) { int x = rd(), n = rd(); while (n--) { x++; printf("%d\n", x); } }
