/* The circular and hyperbolic complex functions, and Bessel's, at their special values and at random ones. */

#include <complex.h>
#include <float.h>
#include <math.h>

#include "cases.h"

static const struct {
  const char *name;
  double complex (*function)(double complex);
} functions[] = {
    {"csinh", csinh},   {"ccosh", ccosh},   {"ctanh", ctanh},   {"csin", csin},   {"ccos", ccos},
    {"ctan", ctan},     {"casin", casin},   {"cacos", cacos},   {"catan", catan}, {"casinh", casinh},
    {"cacosh", cacosh}, {"catanh", catanh}, {"cproj", cproj},
};

static void show(double x, double y) {
  for (unsigned i = 0; i < LENGTH(functions); i++) {
    double complex result = functions[i].function(__builtin_complex(x, y));
    double real = creal(result), imaginary = cimag(result);
    /* With an infinite or unknown angle, C leaves the signs open. */
    if (isnan(real) || isnan(imaginary) || (!isfinite(x) && !isfinite(y)))
      real = fabs(real), imaginary = fabs(imaginary);
    printf("%s(%a, %a) = %.12g, %.12g\n", functions[i].name, x, y, real, imaginary);
  }
}

int main(void) {
  static const double parts[] = {0, -0.0, 1, -1, 0.5, -3, 710.25, 1e-100, -1e300, INFINITY, -INFINITY, NAN};
  for (unsigned i = 0; i < LENGTH(parts) * LENGTH(parts); i++) show(parts[i / LENGTH(parts)], parts[i % LENGTH(parts)]);
  for (int i = 0; i < COUNT; i++) {
    double x = double_between(-8, 6), y = double_between(-8, 6);
    int order = (int)below(60) - 10;
    show(x, y);
    printf("%a %d: %.11g %.11g %.11g ", x, order, j0(x), j1(x), jn(order, x));
    printf("%.11g %.11g %.11g\n", y0(fabs(x)), y1(fabs(x)), yn(order, fabs(x)));
    printf("%a %a\n", nexttoward(x, y), nexttowardf((float)x, x));
  }
}
