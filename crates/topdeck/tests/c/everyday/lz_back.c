#include <stdio.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
static char out[64];
__attribute__((noinline)) char *back(char *p, int d) { return p - d; }
int main(void) { int d = rd(); char *p = out + 5; p[0] = 1; puts(back(p, d) < out ? "bad distance" : "ok"); }
