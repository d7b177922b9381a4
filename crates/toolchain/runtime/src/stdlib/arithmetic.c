/* abs and div. */

#include <inttypes.h>
#include <stdlib.h>

/* The most negative number stays as it is. */
int abs(int n) { return n < 0 ? (int)-(unsigned)n : n; }
long labs(long n) { return n < 0 ? (long)-(unsigned long)n : n; }
long long llabs(long long n) { return n < 0 ? (long long)-(unsigned long long)n : n; }
intmax_t imaxabs(intmax_t n) { return n < 0 ? (intmax_t)-(uintmax_t)n : n; }

div_t div(int a, int b) { return (div_t){a / b, a % b}; }
ldiv_t ldiv(long a, long b) { return (ldiv_t){a / b, a % b}; }
lldiv_t lldiv(long long a, long long b) { return (lldiv_t){a / b, a % b}; }
imaxdiv_t imaxdiv(intmax_t a, intmax_t b) { return (imaxdiv_t){a / b, a % b}; }
