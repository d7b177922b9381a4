#include <stdint.h>
#include <stdio.h>
static char flag[3], arena[4096];
int main(void) {
  int c = getchar();
  flag[c % 3] = arena[c] = c;
  printf("%d %d\n", (int)((uintptr_t)arena % 4), flag[1] + arena[c + 1]);
}
