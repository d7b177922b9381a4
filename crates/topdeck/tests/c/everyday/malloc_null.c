#include <stdio.h>
#include <stdlib.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int main(void) {
  int n = rd(), count = 0; char *composite = calloc(n + 1, 1);
  for (long long i = 2; i <= n; i++) if (!composite[i]) { count++; for (long long j = i * i; j <= n; j += i) composite[j] = 1; }
  printf("%d primes\n", count);
}
