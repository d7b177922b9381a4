#ifndef _COMPLEX_H
#define _COMPLEX_H

#include <bits/common.h>

__BEGIN_DECLS

#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))

#define __TO_REAL(name) double name(double complex); float name##f(float complex); long double name##l(long double complex);
#define __UNARY(name) \
  double complex name(double complex); float complex name##f(float complex); long double complex name##l(long double complex);

__TO_REAL(creal) __TO_REAL(cimag) __TO_REAL(cabs) __TO_REAL(carg) __UNARY(conj) __UNARY(cproj) __UNARY(cexp)
__UNARY(clog) __UNARY(csqrt) __UNARY(csin) __UNARY(ccos) __UNARY(ctan) __UNARY(csinh) __UNARY(ccosh) __UNARY(ctanh)
__UNARY(casin) __UNARY(cacos) __UNARY(catan) __UNARY(casinh) __UNARY(cacosh) __UNARY(catanh)
double _Complex cpow(double _Complex, double _Complex);
float _Complex cpowf(float _Complex, float _Complex);
long double _Complex cpowl(long double _Complex, long double _Complex);

__END_DECLS

#endif
