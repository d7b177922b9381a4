/* topdeck 0.1 built first_form.png from this, with `--stack 30`. Its folded form has version 1. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static void count(int n) {
  volatile int kept = n;
  if (n) count(n - 1);
  putchar('0' + kept);
}

int main(void) {
  int *volatile depth = malloc(sizeof *depth);
  *depth = getchar() - '0';
  fputc('!', stderr);
  assert(*depth);
  count(*depth);
}
