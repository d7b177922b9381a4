// What nearly every header of GCC's library brings in, so that programs use it with no #include of its own.

#ifndef _TOPDECK_BITS_GCC_BASICS_H
#define _TOPDECK_BITS_GCC_BASICS_H

#include <__algorithm/copy.h>
#include <__algorithm/copy_backward.h>
#include <__algorithm/equal.h>
#include <__algorithm/fill.h>
#include <__algorithm/fill_n.h>
#include <__algorithm/iter_swap.h>
#include <__algorithm/lexicographical_compare.h>
#include <__algorithm/lower_bound.h>
#include <__algorithm/max.h>
#include <__algorithm/min.h>
#include <__algorithm/mismatch.h>
#include <__algorithm/swap_ranges.h>
#include <__functional/operations.h>
#include <__functional/reference_wrapper.h>
#include <__iterator/back_insert_iterator.h>
#include <__iterator/front_insert_iterator.h>
#include <__iterator/insert_iterator.h>
#include <__iterator/move_iterator.h>
#include <__iterator/next.h>
#include <__iterator/prev.h>
#include <cstddef>
#include <new>

_LIBCPP_BEGIN_NAMESPACE_STD

// Two of its own functions, on which contest programs rely.

template <class _Integer> _LIBCPP_CONSTEXPR_SINCE_CXX14 _Integer __gcd(_Integer __a, _Integer __b) {
  while (__b != 0) {
    _Integer __rest = __a % __b;
    __a = __b;
    __b = __rest;
  }
  return __a;
}

template <class _Integer> _LIBCPP_CONSTEXPR _Integer __lg(_Integer __n) {
  return sizeof __n <= sizeof(int) ? 31 - __builtin_clz(__n) : 63 - __builtin_clzll(__n);
}

_LIBCPP_END_NAMESPACE_STD

#endif
