// Puts a gap before the size of each container that is made of nodes.
//
// Such a container holds a node that has only its links, and its size comes next, where other nodes have a further link
// or their value. The back end would find one member that is both counted and followed, and give up on the layout of
// the nodes: each byte would take a cell, and each step along a link a dozen instructions. The gap takes no cards.

#include_next <__memory/compressed_pair.h>

#if defined _LIBCPP_COMPRESSED_PAIR && !defined _TOPDECK_GAP

// Room for the rest of a tree's node, with six words of value.
#define _TOPDECK_GAP_BEFORE___size_ , void *__gap_[9];
#define _TOPDECK_SECOND(__first, __second, ...) __second
#define _TOPDECK_GAP(...) _TOPDECK_SECOND(__VA_ARGS__, , )

#undef _LIBCPP_COMPRESSED_PAIR
#define _LIBCPP_COMPRESSED_PAIR(_First, __first, _Second, __second) \
  _TOPDECK_GAP(_TOPDECK_GAP_BEFORE_##__first)                       \
  _LIBCPP_NO_UNIQUE_ADDRESS _First __first;                         \
  _LIBCPP_NO_UNIQUE_ADDRESS _Second __second

#endif
