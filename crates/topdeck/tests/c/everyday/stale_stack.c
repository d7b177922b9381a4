#include <stdio.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
unsigned deep(int d, unsigned x) { volatile unsigned a[8]; for (int i = 0; i < 8; i++) a[i] = x * 2654435761u + i; return d ? deep(d - 1, a[d % 8]) + a[1] : 0; }
int bits(int d, unsigned x) { unsigned char b[4]; for (int i = 0; i < 32; i++) b[i / 8] = b[i / 8] << 1 | (x >> i & 1); int r = d ? bits(d - 1, x + 1) : 0; return r + b[d % 4]; }
int main(void) { int n = rd(); printf("%u\n", deep(n, n)); printf("%d\n", bits(n, 123456789)); }
