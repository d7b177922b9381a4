#ifndef _MATH_H
#define _MATH_H

#include <bits/common.h>

__BEGIN_DECLS

#ifdef __TOPDECK_C99
typedef float float_t;
typedef double double_t;
#endif

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
/* <float.h> may have these too. */
#undef INFINITY
#undef NAN
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN FP_ILOGB0

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling MATH_ERRNO

#ifdef __TOPDECK_POSIX
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401
#endif

#ifdef __TOPDECK_C23
#define __MATH_NEWER_FUNCTIONS(UNARY) UNARY(exp10) UNARY(roundeven)
#else
#define __MATH_NEWER_FUNCTIONS(UNARY)
#endif

/* The functions that come in three precisions, by the shape of their signature. */
#define __MATH_FUNCTIONS(UNARY, BINARY, WITH, TO)                                                        \
  UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin) UNARY(acos) UNARY(atan) BINARY(atan2)                     \
  UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)                             \
  UNARY(exp) UNARY(exp2) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) BINARY(pow)       \
  UNARY(sqrt) UNARY(cbrt) BINARY(hypot) UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma)               \
  UNARY(floor) UNARY(ceil) UNARY(trunc) UNARY(round) UNARY(rint) UNARY(nearbyint)                        \
  TO(lround, long) TO(lrint, long) TO(llround, long long) TO(llrint, long long)                          \
  UNARY(fabs) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(remainder)     \
  WITH(frexp, int *) WITH(ldexp, int) WITH(scalbn, int) WITH(scalbln, long) UNARY(logb) TO(ilogb, int)   \
  __MATH_NEWER_FUNCTIONS(UNARY)

#define __MATH_UNARY(name) double name(double); float name##f(float); long double name##l(long double);
#define __MATH_BINARY(name) \
  double name(double, double); float name##f(float, float); long double name##l(long double, long double);
#define __MATH_WITH(name, type) \
  double name(double, type); float name##f(float, type); long double name##l(long double, type);
#define __MATH_TO(name, type) type name(double); type name##f(float); type name##l(long double);

#ifndef __TOPDECK_C99
/* In C89, names such as round and log2 belong to the program. */
double sin(double), cos(double), tan(double), asin(double), acos(double), atan(double), atan2(double, double);
double sinh(double), cosh(double), tanh(double), exp(double), log(double), log10(double), pow(double, double);
double sqrt(double), floor(double), ceil(double), fabs(double), fmod(double, double);
double frexp(double, int *), ldexp(double, int), modf(double, double *);
#ifdef __TOPDECK_XOPEN
double asinh(double), acosh(double), atanh(double), expm1(double), log1p(double), cbrt(double), hypot(double, double);
double erf(double), erfc(double), lgamma(double), rint(double), remainder(double, double), logb(double);
double nextafter(double, double);
int ilogb(double);
#endif
#else
__MATH_FUNCTIONS(__MATH_UNARY, __MATH_BINARY, __MATH_WITH, __MATH_TO)
__MATH_BINARY(nextafter)
__MATH_WITH(nexttoward, long double)

double fma(double, double, double);
float fmaf(float, float, float);
long double fmal(long double, long double, long double);
double modf(double, double *);
float modff(float, float *);
long double modfl(long double, long double *);
double remquo(double, double, int *);
float remquof(float, float, int *);
long double remquol(long double, long double, int *);
double nan(const char *);
float nanf(const char *);
long double nanl(const char *);
#endif

#if defined __TOPDECK_MISC || defined __TOPDECK_XOPEN
extern int signgam;
double j0(double);
double j1(double);
double jn(int, double);
double y0(double);
double y1(double);
double yn(int, double);
#endif

#if defined __TOPDECK_MISC || (defined __TOPDECK_XOPEN && __TOPDECK_XOPEN < 600)
double gamma(double);
int isnanf(float);
#endif

#ifdef __TOPDECK_XOPEN
#define MAXFLOAT __FLT_MAX__
#endif

#ifdef __TOPDECK_MISC
double lgamma_r(double, int *);
float lgammaf_r(float, int *);
double drem(double, double);
int finite(double);
int finitef(float);
int isinff(float);
#endif

#ifdef __TOPDECK_GNU
#define M_El ((long double)M_E)
#define M_LOG2El ((long double)M_LOG2E)
#define M_LOG10El ((long double)M_LOG10E)
#define M_LN2l ((long double)M_LN2)
#define M_LN10l ((long double)M_LN10)
#define M_PIl ((long double)M_PI)
#define M_PI_2l ((long double)M_PI_2)
#define M_PI_4l ((long double)M_PI_4)
#define M_1_PIl ((long double)M_1_PI)
#define M_2_PIl ((long double)M_2_PI)
#define M_2_SQRTPIl ((long double)M_2_SQRTPI)
#define M_SQRT2l ((long double)M_SQRT2)
#define M_SQRT1_2l ((long double)M_SQRT1_2)

void sincos(double, double *, double *);
void sincosf(float, float *, float *);
void sincosl(long double, long double *, long double *);
#endif

#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf_sign(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

__END_DECLS

#endif
