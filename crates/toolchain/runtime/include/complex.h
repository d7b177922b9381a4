#ifndef _COMPLEX_H
#define _COMPLEX_H

#include <bits/common.h>

__BEGIN_DECLS

#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#define CMPLXL(x, y) __builtin_complex((long double)(x), (long double)(y))

#define __COMPLEX_FUNCTIONS(TO_REAL, UNARY, type, suffix)                                                           \
  TO_REAL(creal, type, suffix) TO_REAL(cimag, type, suffix) TO_REAL(cabs, type, suffix) TO_REAL(carg, type, suffix) \
  UNARY(conj, type, suffix) UNARY(cproj, type, suffix)                                                              \
  UNARY(cexp, type, suffix) UNARY(clog, type, suffix) UNARY(csqrt, type, suffix)                                    \
  UNARY(csin, type, suffix) UNARY(ccos, type, suffix) UNARY(ctan, type, suffix)                                     \
  UNARY(csinh, type, suffix) UNARY(ccosh, type, suffix) UNARY(ctanh, type, suffix)                                  \
  UNARY(casin, type, suffix) UNARY(cacos, type, suffix) UNARY(catan, type, suffix)                                  \
  UNARY(casinh, type, suffix) UNARY(cacosh, type, suffix) UNARY(catanh, type, suffix)

#define __COMPLEX_TO_REAL(name, type, suffix) type name##suffix(type _Complex);
#define __COMPLEX_UNARY(name, type, suffix) type _Complex name##suffix(type _Complex);

__COMPLEX_FUNCTIONS(__COMPLEX_TO_REAL, __COMPLEX_UNARY, double, )
__COMPLEX_FUNCTIONS(__COMPLEX_TO_REAL, __COMPLEX_UNARY, float, f)
__COMPLEX_FUNCTIONS(__COMPLEX_TO_REAL, __COMPLEX_UNARY, long double, l)
double _Complex cpow(double _Complex, double _Complex);
float _Complex cpowf(float _Complex, float _Complex);
long double _Complex cpowl(long double _Complex, long double _Complex);

__END_DECLS

#endif
