// What containers and algorithms leave to the library.

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <unordered_map>
#include <valarray>

_LIBCPP_BEGIN_NAMESPACE_STD

// With a comparison that it knew, std::sort would come back here.
template <class Less, class Pointer> void __sort(Pointer first, Pointer last, Less) {
  std::sort(first, last, [](auto a, auto b) { return a < b; });
}

#define SORT(Number) template void __sort<__less<Number> &, Number *>(Number *, Number *, __less<Number> &);
SORT(char) SORT(signed char) SORT(unsigned char) SORT(wchar_t) SORT(short) SORT(unsigned short)
SORT(int) SORT(unsigned) SORT(long) SORT(unsigned long) SORT(long long) SORT(unsigned long long)
SORT(float) SORT(double) SORT(long double)
#undef SORT

// Trial division takes few steps beside the rehashing that follows, and needs no table.
size_t __next_prime(size_t least) {
  if (least <= 2) return least ? 2 : 0;
  for (size_t candidate = least | 1; candidate >= least; candidate += 2) {
    size_t divisor = 3;
    while (divisor <= candidate / divisor && candidate % divisor) divisor += 2;
    if (divisor > candidate / divisor) return candidate;
  }
  __throw_overflow_error("a hash table has too many buckets");
}

// A polynomial, because the machine multiplies in one step and has no exclusive or.
size_t __hash_memory([[clang::noescape]] const void *start, size_t size) noexcept {
  constexpr size_t MULTIPLIER = 1000003;
  size_t hash = size;
  for (auto *byte = static_cast<const unsigned char *>(start), *end = byte + size; byte != end; byte++)
    hash = hash * MULTIPLIER + *byte;
  return hash;
}

// random_shuffle's generator. It draws on rand, as GCC's does, so that srand changes the order.
__rs_default::__rs_default() {}
__rs_default::__rs_default(const __rs_default &) {}
__rs_default::~__rs_default() {}
__rs_default __rs_get() { return __rs_default(); }

__rs_default::result_type __rs_default::operator()() {
  constexpr result_type HALF = 1 << 16;
  result_type high = rand() % HALF;
  return high * HALF + rand() % HALF;
}

template void valarray<size_t>::resize(size_t, size_t);

// Lists the indices of the slice, with the last dimension running fastest.
void gslice::__init(size_t start) {
  size_t count = __size_.size() ? 1 : 0;
  for (size_t length : __size_) count *= length;
  __1d_.resize(count, start);
  for (size_t position = 0; position < count; position++) {
    size_t rest = position;
    for (size_t dimension = __size_.size(); dimension--; rest /= __size_[dimension])
      __1d_[position] += rest % __size_[dimension] * __stride_[dimension];
  }
}

_LIBCPP_END_NAMESPACE_STD
