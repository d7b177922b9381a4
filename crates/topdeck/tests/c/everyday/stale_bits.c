#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int n; unsigned sum = 0;
  scanf("%d", &n);
  unsigned *earlier = malloc(64 * sizeof *earlier);
  for (int i = 0; i < 64; i++) earlier[i] = 2654435761u * (i + n);
  for (int i = 0; i < n; i++) sum += earlier[i * 7 % 64];
  free(earlier);
  unsigned char *out = malloc(64);
  /* Eight shifts push out whatever the byte held. */
  for (int i = 0; i < n * 8; i++) out[i / 8] = out[i / 8] << 1 | (i % 3 == 0);
  for (int i = 0; i < n; i++) printf("%d ", out[i]);
  printf("(%u)\n", sum);
}
