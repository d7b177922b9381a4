#include <stdio.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int main(void) {
  int seed = 1;
  for (int n = rd(); n > 0; n--) seed = seed * 1103515245 + 12345;
  printf("%d\n", seed);
}
