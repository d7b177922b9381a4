#include <stdio.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
#define F(n) int f##n(void) { return n; }
#define S(n) (void *)f##n,
#define TEN(M, t) M(t##0) M(t##1) M(t##2) M(t##3) M(t##4) M(t##5) M(t##6) M(t##7) M(t##8) M(t##9)
#define ALL(M) TEN(M, 1) TEN(M, 2) TEN(M, 3) TEN(M, 4)
ALL(F)
int var[4];
void *known[] = { ALL(S) };
int main(void) { int k = rd(), hits = 0; for (int j = k; j < 4; j++) { var[j]++; for (int i = k; i < 40; i++) hits += known[i] == (void *)&var[j]; } printf("%d functions share an address with a variable (%d)\n", hits, var[k]); }
