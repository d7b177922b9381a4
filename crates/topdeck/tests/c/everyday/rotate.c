#include <stdio.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
unsigned rotl(unsigned x, int n) { return x << n | x >> (32 - n); }
int main(void) { int n = rd(); unsigned x = rd(); printf("%x\n", rotl(x, n)); }
