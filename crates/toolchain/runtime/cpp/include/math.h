// libc++'s header, and the calls that programs count on GCC to work out while it compiles, as in
// `constexpr double pi = acos(-1)` and `int blocks[int(sqrt(N)) + 1]`. Each overload takes only constant arguments.

#include_next <math.h>

#if __cplusplus >= 201402L && !defined _TOPDECK_MATH_H
#define _TOPDECK_MATH_H

extern "C++" {

namespace __topdeck_constants {

typedef unsigned __int128 __wide;

// Results are found to this many bits, and rounded once by their conversion to a double.
constexpr int __bits = 62;
constexpr double __unit = 1ull << __bits, __pi = 3.14159265358979323846;

constexpr bool __is_size(double __x) { return __x >= 1 && __x < __unit; }

constexpr double __sqrt(double __x) {
  double __scale = 1;
  for (; __x >= 4; __x /= 4) __scale *= 2;
  __wide __square = static_cast<__wide>(__x * __unit) << __bits, __root = 0;
  for (__wide __bit = __wide(1) << __bits; __bit; __bit /= 2)
    if ((__root + __bit) * (__root + __bit) <= __square) __root += __bit;
  return static_cast<double>(__root | (__root * __root != __square)) / __unit * __scale;
}

// Each squaring gives one more bit.
constexpr double __log2(double __x) {
  __wide __result = 0;
  for (; __x >= 2; __x /= 2) ++__result;
  __wide __rest = static_cast<__wide>(__x * __unit);
  for (int __i = 0; __i < __bits; ++__i) {
    __rest = __rest * __rest >> __bits;
    int __bit = static_cast<int>(__rest >> (__bits + 1));
    __result = __result * 2 + __bit;
    __rest >>= __bit;
  }
  return static_cast<double>(__result) / __unit;
}

// 0 unless both are whole, and the result fits.
constexpr __wide __power(double __base, double __exponent) {
  if (!__is_size(__base) || __base != static_cast<__wide>(__base) || !(__exponent >= 0 && __exponent < 128)) return 0;
  __wide __result = 1;
  for (; __exponent >= 1; --__exponent)
    if (__builtin_mul_overflow(__result, static_cast<__wide>(__base), &__result)) return 0;
  return __exponent == 0 ? __result : 0;
}

constexpr double __floor(double __x) { return static_cast<double>(static_cast<long long>(__x)); }

// Templates give way to a program's own function for integers, as libc++'s do.
template <class _Tp> using __if_whole = std::__enable_if_t<std::is_integral<_Tp>::value, int>;

}

#define _TOPDECK_CONSTANT(__signature, __condition, __value) \
  constexpr double __signature noexcept __attribute__((__enable_if__(__condition, ""))) { return __value; }
#define _TOPDECK_UNARY(__name, __condition, __value)                \
  _TOPDECK_CONSTANT(__name(double __x), __condition, __value)       \
  template <class _Tp, __topdeck_constants::__if_whole<_Tp> = 0>    \
  _TOPDECK_CONSTANT(__name(_Tp __x), __condition, __value)

_TOPDECK_UNARY(acos, __x == 0 || double(__x) == -1, __topdeck_constants::__pi / (__x == 0 ? 2 : 1))
_TOPDECK_UNARY(atan, __x == 1, __topdeck_constants::__pi / (4 * __x))
_TOPDECK_UNARY(sqrt, __topdeck_constants::__is_size(__x), __topdeck_constants::__sqrt(__x))
_TOPDECK_UNARY(log2, __topdeck_constants::__is_size(__x / 2.0), __topdeck_constants::__log2(__x))
_TOPDECK_UNARY(floor, __topdeck_constants::__is_size(__x), __topdeck_constants::__floor(__x))
_TOPDECK_UNARY(ceil, __topdeck_constants::__is_size(__x),
               __topdeck_constants::__floor(__x) + (__topdeck_constants::__floor(__x) < __x))

_TOPDECK_CONSTANT(pow(double __x, double __y), __topdeck_constants::__power(__x, __y),
                  __topdeck_constants::__power(__x, __y))
template <class _Tp, class _Up, __topdeck_constants::__if_whole<_Up> = 0,
          std::__enable_if_t<std::is_integral<_Tp>::value || std::is_same<_Tp, double>::value, int> = 0>
_TOPDECK_CONSTANT(pow(_Tp __x, _Up __y), __topdeck_constants::__power(__x, __y), __topdeck_constants::__power(__x, __y))

#undef _TOPDECK_UNARY
#undef _TOPDECK_CONSTANT

}

#endif
