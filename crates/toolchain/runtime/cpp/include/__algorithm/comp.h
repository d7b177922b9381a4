// libc++'s algorithms compare elements as constants, and GCC's as they find them. So programs written for GCC often
// have an operator< or operator== that is not const.

#ifndef _TOPDECK_ALGORITHM_COMP_H
#define _TOPDECK_ALGORITHM_COMP_H

#define __less __const_less
#define __equal_to __const_equal_to
#include_next <__algorithm/comp.h>
#undef __less
#undef __equal_to

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Tp = void, class _Up = _Tp> struct __less {};

template <> struct __less<void, void> {
  template <class _Tp, class _Up> _LIBCPP_CONSTEXPR bool operator()(_Tp &&__a, _Up &&__b) const { return __a < __b; }
};

struct __equal_to {
  template <class _Tp, class _Up> _LIBCPP_CONSTEXPR bool operator()(_Tp &&__a, _Up &&__b) const { return __a == __b; }
};

// These keep libc++'s shorter ways for numbers.
template <class _Tag, class _Tp, class _Up>
inline const bool __desugars_to_v<_Tag, __less<>, _Tp, _Up> = __desugars_to_v<_Tag, __const_less<>, _Tp, _Up>;
template <class _Tag, class _Tp, class _Up>
inline const bool __desugars_to_v<_Tag, __equal_to, _Tp, _Up> = __desugars_to_v<_Tag, __const_equal_to, _Tp, _Up>;

_LIBCPP_END_NAMESPACE_STD

#endif
