#include <stdio.h>
#include <topdeck.h>
TOPDECK_SHARED int total;
int main(void) { if (topdeck_core() == 0) for (int i = 1; i <= 10; i++) total += i; topdeck_barrier(); if (topdeck_core() == 0) printf("%d\n", total); }
