#include <stdio.h>
#include <math.h>
int main(void) { double d; scanf("%lf", &d); unsigned char angle = d; unsigned u = d; printf("%d %u\n", angle, u); }
