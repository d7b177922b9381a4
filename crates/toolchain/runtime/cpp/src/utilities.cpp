// What shared_ptr, function, optional, variant and any leave to the library. The messages are those of GCC's.

#include <any>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <variant>

const char *std::bad_any_cast::what() const noexcept { return "bad any_cast"; }
const char *std::bad_variant_access::what() const noexcept { return "std::get: wrong index for variant"; }
std::bad_optional_access::~bad_optional_access() noexcept {}
const char *std::bad_optional_access::what() const noexcept { return "bad optional access"; }

_LIBCPP_BEGIN_NAMESPACE_STD

bad_function_call::~bad_function_call() noexcept {}
#if _LIBCPP_AVAILABILITY_HAS_BAD_FUNCTION_CALL_GOOD_WHAT_MESSAGE
const char *bad_function_call::what() const noexcept { return "bad_function_call"; }
#endif
bad_weak_ptr::~bad_weak_ptr() noexcept {}
const char *bad_weak_ptr::what() const noexcept { return "bad_weak_ptr"; }

namespace placeholders {
const __ph<1> _1{};
const __ph<2> _2{};
const __ph<3> _3{};
const __ph<4> _4{};
const __ph<5> _5{};
const __ph<6> _6{};
const __ph<7> _7{};
const __ph<8> _8{};
const __ph<9> _9{};
const __ph<10> _10{};
}

// Both counts are one less than the number of owners.
__shared_count::~__shared_count() {}
__shared_weak_count::~__shared_weak_count() {}
const void *__shared_weak_count::__get_deleter(const type_info &) const noexcept { return nullptr; }

void __shared_weak_count::__release_weak() noexcept {
  if (__shared_weak_owners_-- == 0) __on_zero_shared_weak();
}

__shared_weak_count *__shared_weak_count::lock() noexcept {
  if (__shared_owners_ < 0) return nullptr;
  __shared_owners_++;
  return this;
}

// Stands for a throw under -fno-exceptions, and for a failed check in a hardened build.
void __libcpp_verbose_abort(const char *format, ...) noexcept(noexcept(__libcpp_verbose_abort(""))) {
  va_list arguments;
  va_start(arguments, format);
  // The formats have only %s and %i, and the general printf would add thousands of cards to every such program.
  for (; *format; format++) {
    if (*format != '%') fputc(*format, stderr);
    else if (*++format == 's') fputs(va_arg(arguments, const char *), stderr);
    else fprintf(stderr, "%d", va_arg(arguments, int));
  }
  va_end(arguments);
  fputc('\n', stderr);
  abort();
}

_LIBCPP_END_NAMESPACE_STD
