#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <stdint.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int main(void) { int k = rd(); uint32_t *w = malloc(16), x; for (int i = 0; i < 4; i++) w[i] = 0x11223344u * (i + k); const uint32_t *p = (const uint32_t *)((char *)w + k); memcpy(&x, p, 4); printf("%x\n", x); }
