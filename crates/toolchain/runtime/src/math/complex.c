/* Complex multiplication and division, which clang leaves to the library, and the simpler functions of <complex.h>. */

#include <complex.h>
#include <math.h>
#include <stdbool.h>

/* What is left of an infinite operand once it is scaled down: its direction. */
static void keep_direction(double *x, double *y) {
  *x = __builtin_copysign(isinf(*x) ? 1 : 0, *x);
  *y = __builtin_copysign(isinf(*y) ? 1 : 0, *y);
}

static double zero_if_nan(double x) { return isnan(x) ? __builtin_copysign(0, x) : x; }

/* As C asks, a product with an infinite factor is infinite even where the plain formula gives two NaNs. */
double complex __muldc3(double a, double b, double c, double d) {
  double x = a * c - b * d, y = a * d + b * c;
  bool left = isinf(a) || isinf(b), right = isinf(c) || isinf(d);
  bool overflowed = isinf(a * c) || isinf(b * d) || isinf(a * d) || isinf(b * c);
  if (!isnan(x) || !isnan(y) || !(left || right || overflowed)) return CMPLX(x, y);
  if (left) keep_direction(&a, &b);
  if (right) keep_direction(&c, &d);
  a = zero_if_nan(a), b = zero_if_nan(b), c = zero_if_nan(c), d = zero_if_nan(d);
  return CMPLX(INFINITY * (a * c - b * d), INFINITY * (a * d + b * c));
}

/* Smith's method: dividing through by the divisor's larger part keeps the squares from overflowing. */
double complex __divdc3(double a, double b, double c, double d) {
  bool is_steep = __builtin_fabs(c) < __builtin_fabs(d);
  double ratio = is_steep ? c / d : d / c, scale = is_steep ? c * ratio + d : d * ratio + c;
  double x = (is_steep ? a * ratio + b : b * ratio + a) / scale, y = (is_steep ? b * ratio - a : b - a * ratio) / scale;
  if (!isnan(x) || !isnan(y)) return CMPLX(x, y);

  if (c == 0 && d == 0) return CMPLX(__builtin_copysign(INFINITY, c) * a, __builtin_copysign(INFINITY, c) * b);
  if ((isinf(a) || isinf(b)) && isfinite(c) && isfinite(d)) {
    keep_direction(&a, &b);
    scale = INFINITY;
  } else if ((isinf(c) || isinf(d)) && isfinite(a) && isfinite(b)) {
    keep_direction(&c, &d);
    scale = 0;
  } else {
    return CMPLX(x, y);
  }
  return CMPLX(scale * (a * c + b * d), scale * (b * c - a * d));
}

float complex __mulsc3(float a, float b, float c, float d) { return (float complex)__muldc3(a, b, c, d); }
float complex __divsc3(float a, float b, float c, float d) { return (float complex)__divdc3(a, b, c, d); }

double creal(double complex z) { return __real__ z; }
double cimag(double complex z) { return __imag__ z; }
double cabs(double complex z) { return hypot(__real__ z, __imag__ z); }
double carg(double complex z) { return atan2(__imag__ z, __real__ z); }
double complex conj(double complex z) { return CMPLX(__real__ z, -__imag__ z); }

/* An even number of doublings after which the size of x + iy neither overflows nor is subnormal. */
static int doublings_to_fit(double x, double y) {
  double larger = fmax(__builtin_fabs(x), __builtin_fabs(y));
  return larger > 0x1p1000 ? -2 : larger < 0x1p-1000 ? 108 : 0;
}

double complex clog(double complex z) {
  int doublings = doublings_to_fit(__real__ z, __imag__ z);
  return CMPLX(log(hypot(ldexp(__real__ z, doublings), ldexp(__imag__ z, doublings))) - doublings * M_LN2, carg(z));
}

double complex cexp(double complex z) {
  double size = exp(__real__ z), angle = __imag__ z;
  if (isinf(__real__ z) && !isfinite(angle)) return CMPLX(size, size == 0 ? __builtin_copysign(0, angle) : NAN);
  return angle == 0 ? CMPLX(size, angle) : CMPLX(size * cos(angle), size * sin(angle));
}

double complex cpow(double complex base, double complex power) {
  return base == 0 && __real__ power > 0 ? 0 : cexp(power * clog(base));
}

double complex csqrt(double complex z) {
  double x = __real__ z, y = __imag__ z;
  if (x == 0 && y == 0) return CMPLX(0, y);
  if (isinf(y)) return CMPLX(INFINITY, y);
  int doublings = doublings_to_fit(x, y);
  double run = ldexp(__builtin_fabs(x), doublings), size = hypot(run, ldexp(y, doublings));
  double larger = ldexp(sqrt(run / 2 + size / 2), -doublings / 2), smaller = __builtin_fabs(y) / (2 * larger);
  return x >= 0 ? CMPLX(larger, __builtin_copysign(smaller, y)) : CMPLX(smaller, __builtin_copysign(larger, y));
}

double complex cproj(double complex z) {
  return isinf(__real__ z) || isinf(__imag__ z) ? CMPLX(INFINITY, __builtin_copysign(0, __imag__ z)) : z;
}

#define COMPLEX_VARIANTS(type, suffix)                              \
  __COMPLEX_FUNCTIONS(COMPLEX_TO_REAL, COMPLEX_UNARY, type, suffix) \
  type complex cpow##suffix(type complex base, type complex power) { return (type complex)cpow(base, power); }
#define COMPLEX_TO_REAL(name, type, suffix) \
  type name##suffix(type complex z) { return (type)name(z); }
#define COMPLEX_UNARY(name, type, suffix) \
  type complex name##suffix(type complex z) { return (type complex)name(z); }

COMPLEX_VARIANTS(float, f)
#if __LDBL_MANT_DIG__ == __DBL_MANT_DIG__
COMPLEX_VARIANTS(long double, l)
#endif
