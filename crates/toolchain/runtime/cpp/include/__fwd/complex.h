// Leaves the name `complex` to a program that does not include <complex>. Other headers use it only from C++26.

#if defined _LIBCPP_COMPLEX || __cplusplus > 202302L
#include_next <__fwd/complex.h>
#endif
