// GCC's distributions take `char`, with which programs draw letters.

#ifndef _TOPDECK_RANDOM_IS_VALID_H
#define _TOPDECK_RANDOM_IS_VALID_H

#include_next <__random/is_valid.h>

_LIBCPP_BEGIN_NAMESPACE_STD
template <> struct __libcpp_random_is_valid_inttype<char> : true_type {};
_LIBCPP_END_NAMESPACE_STD

#endif
