#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <math.h>
#include <unistd.h>
static char buf[1 << 16];
int main(void) { int n = read(0, buf, sizeof buf - 1), sum = 0; char *p = buf, *e; for (long v; v = strtol(p, &e, 10), e != p; p = e) sum += v; printf("%d bytes, sum %d\n", n, sum); }
