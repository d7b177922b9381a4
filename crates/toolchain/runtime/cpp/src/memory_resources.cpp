// The memory resources of std::pmr, but for the pools.

#include <algorithm>
#include <cstdint>
#include <memory_resource>
#include <utility>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace pmr {

memory_resource::~memory_resource() {}

namespace {

struct Heap : memory_resource {
  void *do_allocate(size_t size, size_t alignment) override { return ::operator new(size, align_val_t(alignment)); }
  void do_deallocate(void *block, size_t, size_t alignment) override {
    ::operator delete(block, align_val_t(alignment));
  }
  bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }
};

struct Nothing : Heap {
  void *do_allocate(size_t, size_t) override { __throw_bad_alloc(); }
};

[[clang::no_destroy]] constinit Heap heap;
[[clang::no_destroy]] constinit Nothing nothing;
memory_resource *usual = &heap;

}

memory_resource *new_delete_resource() noexcept { return &heap; }
memory_resource *null_memory_resource() noexcept { return &nothing; }
memory_resource *get_default_resource() noexcept { return usual; }
memory_resource *set_default_resource(memory_resource *chosen) noexcept {
  return exchange(usual, chosen ? chosen : &heap);
}

// Each block is handed out from its end downward.
void *monotonic_buffer_resource::do_allocate(size_t size, size_t alignment) {
  auto take = [=](char *start, char *&end) -> void * {
    size_t needed = size + (reinterpret_cast<uintptr_t>(end) - size) % alignment;
    return start && size <= needed && needed <= static_cast<size_t>(end - start) ? end -= needed : nullptr;
  };
  if (void *block = take(__initial_.__start_, __initial_.__cur_)) return block;
  if (void *block = __chunks_ ? take(__chunks_->__start_, __chunks_->__cur_) : nullptr) return block;

  if (size > numeric_limits<size_t>::max() / 2) __throw_bad_alloc();
  size_t first = __initial_.__start_ ? __initial_.__end_ - __initial_.__start_ : __initial_.__size_;
  size_t chunk_alignment = max(alignment, alignof(__chunk_footer));
  size_t room =
      (max(size, __chunks_ ? 2 * __chunks_->__allocation_size() : first) / chunk_alignment + 1) * chunk_alignment;
  char *start = static_cast<char *>(__res_->allocate(room + sizeof(__chunk_footer), chunk_alignment));
  __chunks_ = new (start + room) __chunk_footer{__chunks_, start, start + room, chunk_alignment};
  return take(start, __chunks_->__cur_);
}

}

_LIBCPP_END_NAMESPACE_STD
