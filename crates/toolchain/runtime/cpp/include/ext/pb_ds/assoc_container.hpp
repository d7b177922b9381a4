// The part of GCC's policy-based containers that contest programs use: the tree that finds by rank, and hash tables.

#ifndef _TOPDECK_EXT_PB_DS_ASSOC_CONTAINER_HPP
#define _TOPDECK_EXT_PB_DS_ASSOC_CONTAINER_HPP

#include <functional>
#include <iterator>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace __gnu_cxx {}

namespace __gnu_pbds {

struct null_type {};
struct rb_tree_tag {};
struct splay_tree_tag {};
struct ov_tree_tag {};
template <class, class, class, class> struct null_node_update {};
template <class, class, class, class> struct tree_order_statistics_node_update {};

template <class _Mapped, class _Set, class _Map>
using __if_set = typename std::conditional<std::is_same<_Mapped, null_type>::value, _Set, _Map>::type;

template <class _Key, class _Mapped, class _Hash = std::hash<_Key>, class _Equal = std::equal_to<_Key>, class...>
using gp_hash_table =
    __if_set<_Mapped, std::unordered_set<_Key, _Hash, _Equal>, std::unordered_map<_Key, _Mapped, _Hash, _Equal>>;
template <class _Key, class _Mapped, class _Hash = std::hash<_Key>, class _Equal = std::equal_to<_Key>, class...>
using cc_hash_table = gp_hash_table<_Key, _Mapped, _Hash, _Equal>;

// A weight-balanced tree, whatever the tag: the sizes that give ranks also keep it balanced. Searches compare as GCC's
// do, because programs make a multiset of it with less_equal.
template <class _Key, class _Mapped, class _Less = std::less<_Key>, class _Tag = rb_tree_tag,
          template <class, class, class, class> class _Update = null_node_update>
class tree {
  static_assert(
      std::is_same<_Update<int, int, int, int>, null_node_update<int, int, int, int>>::value ||
          std::is_same<_Update<int, int, int, int>, tree_order_statistics_node_update<int, int, int, int>>::value,
      "topdeck's __gnu_pbds::tree takes no node update but tree_order_statistics_node_update");

public:
  using key_type = _Key;
  using mapped_type = _Mapped;
  using size_type = std::size_t;
  using value_type = __if_set<_Mapped, const _Key, std::pair<const _Key, _Mapped>>;

private:
  // A subtree may outweigh its sibling by the first factor. The second chooses between one rotation and two.
  static constexpr size_type __most_imbalance = 3, __single_rotation_ratio = 2;

  struct __link {
    __link *__parent, *__child[2];
    size_type __size;
  };
  struct __node : __link {
    value_type __value;
    __node(__link *__parent, const value_type &__given) : __link{__parent, {}, 1}, __value(__given) {}
  };

  // The end, whose left child is the root.
  __link __end_ = {};
  _Less __less_;

public:
  class iterator {
    friend class tree;
    __link *__at_ = nullptr;
    explicit iterator(const __link *__at) : __at_(const_cast<__link *>(__at)) {}

    iterator &__move(bool __side) {
      if (__at_->__child[__side]) return __at_ = __outermost(__at_->__child[__side], !__side), *this;
      while (__at_->__parent && __at_->__parent->__child[__side] == __at_) __at_ = __at_->__parent;
      if (__at_->__parent) __at_ = __at_->__parent;
      return *this;
    }

    iterator __step(bool __side) {
      iterator __old = *this;
      return __move(__side), __old;
    }

  public:
    using iterator_category = std::bidirectional_iterator_tag;
    using value_type = typename std::remove_const<typename tree::value_type>::type;
    using difference_type = std::ptrdiff_t;
    using reference = typename tree::value_type &;
    using pointer = typename tree::value_type *;

    iterator() = default;
    reference operator*() const { return static_cast<__node *>(__at_)->__value; }
    pointer operator->() const { return &**this; }
    iterator &operator++() { return __move(true); }
    iterator &operator--() { return __move(false); }
    iterator operator++(int) { return __step(true); }
    iterator operator--(int) { return __step(false); }
    bool operator==(iterator __other) const { return __at_ == __other.__at_; }
    bool operator!=(iterator __other) const { return __at_ != __other.__at_; }
  };
  using const_iterator = iterator;
  using point_iterator = iterator;
  using point_const_iterator = iterator;
  using reverse_iterator = std::reverse_iterator<iterator>;

  tree() = default;
  explicit tree(const _Less &__less) : __less_(__less) {}
  template <class _Input> tree(_Input __first, _Input __last) {
    for (; __first != __last; ++__first) insert(*__first);
  }
  tree(const tree &__other) : __less_(__other.__less_) { __end_.__child[0] = __copy(__other.__root(), &__end_); }
  tree(tree &&__other) : __less_(__other.__less_) { swap(__other); }
  tree &operator=(tree __other) { return swap(__other), *this; }
  ~tree() { clear(); }

  void swap(tree &__other) {
    __link *__mine = __root();
    __attach(&__end_, false, __other.__root());
    __attach(&__other.__end_, false, __mine);
    std::swap(__less_, __other.__less_);
  }

  void clear() { __destroy(__root()), __end_.__child[0] = nullptr; }
  size_type size() const { return __size_of(__root()); }
  bool empty() const { return !__root(); }
  iterator begin() const { return iterator(__outermost(const_cast<__link *>(&__end_), false)); }
  iterator end() const { return iterator(&__end_); }
  reverse_iterator rbegin() const { return reverse_iterator(end()); }
  reverse_iterator rend() const { return reverse_iterator(begin()); }

  iterator lower_bound(const _Key &__key) const {
    return __first_where([&](const _Key &__found) { return !__less_(__found, __key); });
  }
  iterator upper_bound(const _Key &__key) const {
    return __first_where([&](const _Key &__found) { return __less_(__key, __found); });
  }
  iterator find(const _Key &__key) const {
    iterator __found = lower_bound(__key);
    return __found == end() || __less_(__key, __key_of(*__found)) ? end() : __found;
  }

  size_type order_of_key(const _Key &__key) const {
    size_type __rank = 0;
    for (__link *__at = __root(); __at;) {
      const _Key &__found = __key_of(*iterator(__at));
      bool __is_after = !__less_(__key, __found) && __less_(__found, __key);
      if (__is_after) __rank += __size_of(__at->__child[0]) + 1;
      __at = __at->__child[__is_after];
    }
    return __rank;
  }

  iterator find_by_order(size_type __rank) const {
    for (__link *__at = __root(); __at;) {
      size_type __before = __size_of(__at->__child[0]);
      if (__rank == __before) return iterator(__at);
      __at = __at->__child[__rank > __before];
      if (__rank > __before) __rank -= __before + 1;
    }
    return end();
  }

  std::pair<iterator, bool> insert(const value_type &__value) {
    iterator __found = find(__key_of(__value));
    if (__found != end()) return {__found, false};
    __link *__parent = &__end_;
    bool __side = false;
    while (__parent->__child[__side]) {
      __parent = __parent->__child[__side];
      __side = __less_(__key_of(*iterator(__parent)), __key_of(__value));
    }
    __link *__added = __parent->__child[__side] = new __node(__parent, __value);
    __repair(__parent);
    return {iterator(__added), true};
  }

  _Mapped &operator[](const _Key &__key) { return insert({__key, _Mapped()}).first->second; }

  bool erase(const _Key &__key) {
    iterator __found = find(__key);
    return __found != end() && (erase(__found), true);
  }

  iterator erase(iterator __place) {
    if (__place == end()) return __place;
    __link *__gone = __place.__at_, *__next = (++__place).__at_, *__lowest = __gone->__parent;
    __link *__heir = __gone->__child[!__gone->__child[0]];
    if (__gone->__child[0] && __gone->__child[1]) {
      __lowest = __next->__parent == __gone ? __next : __next->__parent;
      __replace(__next, __next->__child[1]);
      __attach(__next, false, __gone->__child[0]);
      __attach(__next, true, __gone->__child[1]);
      __heir = __next;
    }
    __replace(__gone, __heir);
    __repair(__lowest);
    delete static_cast<__node *>(__gone);
    return __place;
  }

private:
  static const _Key &__key_of(const _Key &__key) { return __key; }
  static const _Key &__key_of(const std::pair<const _Key, _Mapped> &__entry) { return __entry.first; }
  static size_type __size_of(const __link *__at) { return __at ? __at->__size : 0; }
  static size_type __weight(const __link *__at, bool __side) { return __size_of(__at->__child[__side]) + 1; }
  static void __count(__link *__at) { __at->__size = __weight(__at, false) + __size_of(__at->__child[1]); }
  __link *__root() const { return __end_.__child[0]; }

  static __link *__outermost(__link *__at, bool __side) {
    while (__at->__child[__side]) __at = __at->__child[__side];
    return __at;
  }

  template <class _Test> iterator __first_where(_Test __holds) const {
    iterator __found = end();
    for (__link *__at = __root(); __at;) {
      bool __is_here = __holds(__key_of(*iterator(__at)));
      if (__is_here) __found = iterator(__at);
      __at = __at->__child[!__is_here];
    }
    return __found;
  }

  static void __attach(__link *__parent, bool __side, __link *__child) {
    __parent->__child[__side] = __child;
    if (__child) __child->__parent = __parent;
  }

  static void __replace(__link *__old, __link *__new) {
    __attach(__old->__parent, __old->__parent->__child[1] == __old, __new);
  }

  // Puts the child on that side in its parent's place.
  static void __rotate(__link *__at, bool __side) {
    __link *__child = __at->__child[__side];
    __replace(__at, __child);
    __attach(__at, __side, __child->__child[!__side]);
    __attach(__child, !__side, __at);
    __count(__at);
    __count(__child);
  }

  // Restores sizes and balance from here up to the root.
  static void __repair(__link *__at) {
    for (__link *__parent; (__parent = __at->__parent); __at = __parent) {
      __count(__at);
      bool __side = __weight(__at, true) > __weight(__at, false);
      if (__weight(__at, __side) <= __most_imbalance * __weight(__at, !__side)) continue;
      __link *__heavy = __at->__child[__side];
      if (__weight(__heavy, !__side) >= __single_rotation_ratio * __weight(__heavy, __side)) __rotate(__heavy, !__side);
      __rotate(__at, __side);
    }
  }

  static __link *__copy(const __link *__at, __link *__parent) {
    if (!__at) return nullptr;
    __link *__made = new __node(__parent, *iterator(__at));
    for (bool __side : {false, true}) __made->__child[__side] = __copy(__at->__child[__side], __made);
    __made->__size = __at->__size;
    return __made;
  }

  static void __destroy(__link *__at) {
    if (!__at) return;
    for (__link *__child : __at->__child) __destroy(__child);
    delete static_cast<__node *>(__at);
  }
};

}

#endif
