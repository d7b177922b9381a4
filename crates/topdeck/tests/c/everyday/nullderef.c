#include <stdio.h>
#include <stdlib.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
struct N { int v; struct N *next; };
int main(void) { struct N *p = rd() > 5 ? calloc(1, sizeof *p) : 0; struct N *volatile q = p; q->v = 7; printf("%d\n", q->v); }
