// libc++ sorts numbers with bit masks, to spare a processor its branches. Here branches are cheap, and masks are not.

#include_next <__algorithm/sort.h>

#if _LIBCPP_VERSION >= 220000 && !defined _TOPDECK_ALGORITHM_SORT_H
#define _TOPDECK_ALGORITHM_SORT_H

_LIBCPP_BEGIN_NAMESPACE_STD
template <class _Compare, class _Tp> inline const bool __use_branchless_sort<_Compare, _Tp *, _Tp> = false;
_LIBCPP_END_NAMESPACE_STD

#endif
