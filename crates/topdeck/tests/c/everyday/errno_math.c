#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <math.h>
#include <errno.h>
int main(void) { double x; scanf("%lf", &x); errno = 0; volatile double y = sqrt(x); printf("%d\n", errno == EDOM); char s[9]; scanf("%8s", s); errno = 0; strtod(s, 0); printf("%d\n", errno == ERANGE); }
