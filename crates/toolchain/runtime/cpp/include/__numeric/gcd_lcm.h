// Some versions of libc++ have a __gcd of their own, which takes only unsigned numbers. Programs mean GCC's.

#define __gcd __unsigned_gcd
#include_next <__numeric/gcd_lcm.h>
#undef __gcd
