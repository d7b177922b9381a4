/* The floating-point environment. Arithmetic neither reads nor writes it, which would cost every operation steps. So
 * the only rounding is to nearest, nothing traps, and the flags are those that the program itself raised. */

#include <fenv.h>

static int raised_flags;

static int set_flags(int which, int values) {
  raised_flags = ((raised_flags & ~which) | (values & which)) & FE_ALL_EXCEPT;
  return 0;
}

static int flags_in(const fenv_t *environment) { return environment == FE_DFL_ENV ? 0 : environment->__flags; }

int feclearexcept(int which) { return set_flags(which, 0); }
int feraiseexcept(int which) { return set_flags(which, which); }
int fetestexcept(int which) { return raised_flags & which; }
int fegetexceptflag(fexcept_t *flags, int which) { return *flags = (fexcept_t)(raised_flags & which), 0; }
int fesetexceptflag(const fexcept_t *flags, int which) { return set_flags(which, *flags); }

int fegetround(void) { return FE_TONEAREST; }
int fesetround(int direction) { return direction != FE_TONEAREST; }

int fegetenv(fenv_t *environment) { return fegetexceptflag(&environment->__flags, FE_ALL_EXCEPT); }
int fesetenv(const fenv_t *environment) { return set_flags(FE_ALL_EXCEPT, flags_in(environment)); }
int feholdexcept(fenv_t *environment) { return fegetenv(environment), feclearexcept(FE_ALL_EXCEPT); }
int feupdateenv(const fenv_t *environment) { return feraiseexcept(flags_in(environment)); }

int feenableexcept(int which) { return which & FE_ALL_EXCEPT ? -1 : 0; }
int fedisableexcept(int which) { return (void)which, 0; }
int fegetexcept(void) { return 0; }
