#include <stdio.h>
#include <stdlib.h>
#include <stdint.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
int main(void) { int k = rd(); char *b = calloc(32, 1); *(uint32_t *)(b + 4 * k) = 0x11223344; *(uint32_t *)(b + 8 * k) = 0x55667788; printf("%x\n", *(uint32_t *)(b + 4 + k)); }
