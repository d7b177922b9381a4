// GCC's heap whose elements can be changed, erased and joined.

#ifndef _TOPDECK_EXT_PB_DS_PRIORITY_QUEUE_HPP
#define _TOPDECK_EXT_PB_DS_PRIORITY_QUEUE_HPP

#include <cstddef>
#include <functional>
#include <utility>

namespace __gnu_pbds {

struct pairing_heap_tag {};
struct binary_heap_tag {};
struct binomial_heap_tag {};
struct rc_binomial_heap_tag {};
struct thin_heap_tag {};

// A skew heap, whatever the tag. Its iterators name an element, and do not move.
template <class _Value, class _Less = std::less<_Value>, class _Tag = pairing_heap_tag> class priority_queue {
  struct __node {
    _Value __value;
    // The link that leads here.
    __node **__owner, *__left, *__right;
  };

  __node *__root_ = nullptr;
  std::size_t __size_ = 0;
  _Less __less_;

public:
  using value_type = _Value;
  using size_type = std::size_t;

  class point_iterator {
    friend class priority_queue;
    __node *__at_;

  public:
    point_iterator(__node *__at = nullptr) : __at_(__at) {}
    const _Value &operator*() const { return __at_->__value; }
    const _Value *operator->() const { return &__at_->__value; }
    bool operator==(point_iterator __other) const { return __at_ == __other.__at_; }
    bool operator!=(point_iterator __other) const { return __at_ != __other.__at_; }
  };
  using point_const_iterator = point_iterator;

  priority_queue() = default;
  explicit priority_queue(const _Less &__less) : __less_(__less) {}
  priority_queue(const priority_queue &__other) : __less_(__other.__less_) { __push_all(__other.__root_); }
  priority_queue(priority_queue &&__other) noexcept : __less_(__other.__less_) { swap(__other); }
  priority_queue &operator=(priority_queue __other) { return swap(__other), *this; }
  ~priority_queue() { clear(); }

  size_type size() const { return __size_; }
  bool empty() const { return !__root_; }
  const _Value &top() const { return __root_->__value; }
  void pop() { erase(__root_); }

  point_iterator push(const _Value &__value) {
    __node *__added = new __node{__value, nullptr, nullptr, nullptr};
    __merge(&__root_, __root_, __added);
    ++__size_;
    return __added;
  }

  void erase(point_iterator __place) {
    __unlink(__place.__at_);
    --__size_;
    delete __place.__at_;
  }

  void modify(point_iterator __place, const _Value &__value) {
    __unlink(__place.__at_);
    *__place.__at_ = __node{__value, nullptr, nullptr, nullptr};
    __merge(&__root_, __root_, __place.__at_);
  }

  void join(priority_queue &__other) {
    __merge(&__root_, __root_, __other.__root_);
    __size_ += __other.__size_;
    __other.__root_ = nullptr, __other.__size_ = 0;
  }

  void swap(priority_queue &__other) {
    __node *__mine = __root_;
    __merge(&__root_, __other.__root_, nullptr);
    __merge(&__other.__root_, __mine, nullptr);
    std::swap(__size_, __other.__size_);
    std::swap(__less_, __other.__less_);
  }

  void clear() {
    while (__root_) pop();
  }

private:
  void __merge(__node **__link, __node *__a, __node *__b) {
    while (__a && __b) {
      if (__less_(__a->__value, __b->__value)) std::swap(__a, __b);
      __node *__rest = __a->__right;
      __attach(__link, __a);
      __attach(&__a->__right, __a->__left);
      __link = &__a->__left, __a = __rest;
    }
    __attach(__link, __a ? __a : __b);
  }

  static void __attach(__node **__link, __node *__at) {
    if ((*__link = __at)) __at->__owner = __link;
  }

  void __unlink(__node *__at) { __merge(__at->__owner, __at->__left, __at->__right); }

  void __push_all(const __node *__at) {
    for (; __at; __at = __at->__left) push(__at->__value), __push_all(__at->__right);
  }
};

}

#endif
