#include <stdio.h>
#include <stdlib.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int *ivector(int lo, int hi) { int *v = calloc(hi - lo + 1, sizeof *v); return v - lo; }
int main(void) { int lo = rd(), hi = rd(), n = rd(); int *c = ivector(lo, hi); while (n--) c[rd()]++; for (int y = lo; y <= hi; y++) if (c[y]) printf("%d %d\n", y, c[y]); free(c + lo); }
