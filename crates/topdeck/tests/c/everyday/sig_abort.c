#include <stdio.h>
#include <stdlib.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
#include <signal.h>
void h(int s) { printf("caught %d\n", s); fflush(stdout); _Exit(3); }
int main(void) { signal(SIGABRT, h); if (rd()) abort(); exit(0); }
