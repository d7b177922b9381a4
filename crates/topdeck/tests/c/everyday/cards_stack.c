#include <stdio.h>
#include <stdlib.h>
int *table;
int walk(int n) { int row[1000]; for (int i = 0; i < 1000; i++) row[i] = n + i; return n ? (walk(n - 1) + row[n % 1000]) % 10007 : 0; }
int main(void) {
  int n, sum = 0;
  scanf("%d", &n);
  table = malloc(100 * sizeof *table);
  for (int i = 0; i < 100; i++) table[i] = i;
  int r = walk(n);
  for (int i = 0; i < 100; i++) sum += table[i * (n + 1) % 100];
  printf("%d %d\n", r, sum);
}
