/* The hyperbolic and circular functions of <complex.h>, and their inverses. The formulas are those of Kahan's "Branch
 * Cuts for Complex Elementary Functions", which keep the signs of zeros and so the sides of the cuts. */

#include <complex.h>
#include <math.h>
#include <stdbool.h>

/* Beyond this, 1 is lost beside a number's square, and not long after it the square overflows. */
#define DWARFS_ONE 0x1p500
/* Beyond this, e^-x is lost beside e^x. */
#define DWARFS_RECIPROCAL 40

static double complex times_i(double complex z) { return CMPLX(-__imag__ z, __real__ z); }
static double complex over_i(double complex z) { return CMPLX(__imag__ z, -__real__ z); }
static bool dwarfs_one(double x, double y) { return fabs(x) > DWARFS_ONE || fabs(y) > DWARFS_ONE; }

/* sinh(x) or cosh(x) times a factor, which may bring it back into range. */
static double hyperbolic_times(bool is_sine, double x, double factor) {
  if (factor == 0) return is_sine && signbit(x) && !isnan(x) ? -factor : factor;
  if (!(fabs(x) > DWARFS_RECIPROCAL)) return (is_sine ? sinh(x) : cosh(x)) * factor;
  double root = exp(fabs(x) / 4);
  return (is_sine ? copysign(root, x) : root) * factor * root * (root / 2) * root;
}

double complex csinh(double complex z) {
  double x = __real__ z, y = __imag__ z;
  if (!isfinite(y)) return CMPLX(x == 0 || isinf(x) ? x : NAN, NAN);
  return CMPLX(hyperbolic_times(true, x, cos(y)), hyperbolic_times(false, x, sin(y)));
}

double complex ccosh(double complex z) {
  double x = __real__ z, y = __imag__ z;
  if (!isfinite(y)) return CMPLX(isinf(x) ? INFINITY : NAN, x == 0 ? 0 : NAN);
  return CMPLX(hyperbolic_times(false, x, cos(y)), hyperbolic_times(true, x, sin(y)));
}

double complex ctanh(double complex z) {
  double x = __real__ z, y = __imag__ z;
  if (!isfinite(y)) return isinf(x) ? CMPLX(copysign(1, x), copysign(0, y)) : CMPLX(x == 0 ? x : NAN, NAN);
  if (y == 0) return CMPLX(tanh(x), y);
  if (fabs(x) > DWARFS_RECIPROCAL) return CMPLX(copysign(1, x), 4 * sin(y) * cos(y) * exp(-fabs(x)) * exp(-fabs(x)));
  double tangent = tan(y), secant_squared = 1 + tangent * tangent, sine = sinh(x);
  double divisor = 1 + secant_squared * sine * sine;
  return CMPLX(secant_squared * cosh(x) * sine / divisor, tangent / divisor);
}

double complex csin(double complex z) { return over_i(csinh(times_i(z))); }
double complex ccos(double complex z) { return ccosh(times_i(z)); }
double complex ctan(double complex z) { return over_i(ctanh(times_i(z))); }

/* The imaginary part of casin(z), from the roots of 1 - z and 1 + z. */
static double arcsine_height(double complex z, double complex below, double complex above) {
  if (dwarfs_one(__real__ z, __imag__ z)) return copysign(__real__ clog(z) + M_LN2, __imag__ z);
  return asinh(__real__ below * __imag__ above - __imag__ below * __real__ above);
}

double complex casin(double complex z) {
  double x = __real__ z, y = __imag__ z;
  double complex below = csqrt(CMPLX(1 - x, -y)), above = csqrt(CMPLX(1 + x, y));
  double run = dwarfs_one(x, y) ? fabs(y) : __real__ below * __real__ above - __imag__ below * __imag__ above;
  return CMPLX(x == 0 ? x : atan2(x, run), arcsine_height(z, below, above));
}

double complex cacos(double complex z) {
  double x = __real__ z, y = __imag__ z;
  double complex below = csqrt(CMPLX(1 - x, -y)), above = csqrt(CMPLX(1 + x, y));
  double angle = dwarfs_one(x, y) ? atan2(fabs(y), x) : 2 * atan2(__real__ below, __real__ above);
  return CMPLX(x == 0 ? M_PI_2 : angle, -arcsine_height(z, below, above));
}

double complex casinh(double complex z) { return over_i(casin(times_i(z))); }

double complex cacosh(double complex z) {
  double complex angle = cacos(z);
  return CMPLX(fabs(__imag__ angle), copysign(__real__ angle, __imag__ z));
}

double complex catanh(double complex z) {
  double x = fabs(__real__ z), y = __imag__ z, along, across;
  if (dwarfs_one(x, y)) {
    double size = hypot(x / 2, y / 2);
    along = isinf(size) ? 0 : x / 4 / size / size;
    across = isnan(y) || (isnan(x) && !isinf(y)) ? NAN : copysign(M_PI_2, y);
  } else if (x == 1) {
    along = fabs(y) > 1 ? log1p(4 / (y * y)) / 4 : log(4 + y * y) / 4 - log(fabs(y)) / 2;
    across = y == 0 ? y : atan2(copysign(2, y), -fabs(y)) / 2;
  } else {
    along = x == 0 ? 0 : log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    across = atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  }
  return CMPLX(copysign(along, __real__ z), across);
}

double complex catan(double complex z) { return over_i(catanh(times_i(z))); }
