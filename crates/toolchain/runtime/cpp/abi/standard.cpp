// The exceptions of <exception>, <new>, <typeinfo> and <stdexcept>.
//
// Each is thrown by a function whose name has `__throw_`, which the back end turns into an abort if nothing can catch it.

#include <cxxabi.h>
#include <exception>
#include <new>
#include <stdexcept>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <typeinfo>

namespace std {

#define NAMED_EXCEPTION(name) \
  name::~name() noexcept {}   \
  const char *name::what() const noexcept { return "std::" #name; }

NAMED_EXCEPTION(exception)
NAMED_EXCEPTION(bad_exception)
NAMED_EXCEPTION(bad_alloc)
NAMED_EXCEPTION(bad_array_new_length)
NAMED_EXCEPTION(bad_cast)
NAMED_EXCEPTION(bad_typeid)
#undef NAMED_EXCEPTION

bad_alloc::bad_alloc() noexcept {}
bad_array_new_length::bad_array_new_length() noexcept {}
bad_cast::bad_cast() noexcept {}
bad_typeid::bad_typeid() noexcept {}

void __throw_bad_alloc() { throw bad_alloc(); }
[[noreturn]] static void __throw_bad_typeid() { throw bad_typeid(); }

// Each copy has its own text. A count beside the text would put a number among the cells of every string.
static char *__copy_message(const char *text) {
  auto *copy = static_cast<char *>(malloc(strlen(text) + 1));
  if (!copy) __throw_bad_alloc();
  return strcpy(copy, text);
}

__libcpp_refstring::__libcpp_refstring(const char *text) : __imp_(__copy_message(text)) {}
__libcpp_refstring::__libcpp_refstring(const __libcpp_refstring &other) noexcept : __libcpp_refstring(other.__imp_) {}
__libcpp_refstring::~__libcpp_refstring() { free(const_cast<char *>(__imp_)); }

__libcpp_refstring &__libcpp_refstring::operator=(const __libcpp_refstring &other) noexcept {
  __libcpp_refstring copy(other);
  swap(__imp_, copy.__imp_);
  return *this;
}

#define EXCEPTION_WITH_MESSAGE(name)                           \
  name::name(const char *text) : __imp_(text) {}               \
  name::name(const string &text) : __imp_(text.c_str()) {}     \
  name::name(const name &) noexcept = default;                 \
  name &name::operator=(const name &) noexcept = default;      \
  name::~name() noexcept {}                                    \
  const char *name::what() const noexcept { return __imp_.c_str(); }

EXCEPTION_WITH_MESSAGE(logic_error)
EXCEPTION_WITH_MESSAGE(runtime_error)
#undef EXCEPTION_WITH_MESSAGE

domain_error::~domain_error() noexcept {}
invalid_argument::~invalid_argument() noexcept {}
length_error::~length_error() noexcept {}
out_of_range::~out_of_range() noexcept {}
range_error::~range_error() noexcept {}
overflow_error::~overflow_error() noexcept {}
underflow_error::~underflow_error() noexcept {}

}

_LIBCPP_BEGIN_NAMESPACE_STD
void __throw_runtime_error(const char *text) { throw runtime_error(text); }
_LIBCPP_END_NAMESPACE_STD

void abi::__cxa_bad_cast() { std::__throw_bad_cast(); }
void abi::__cxa_bad_typeid() { std::__throw_bad_typeid(); }
void abi::__cxa_throw_bad_array_new_length() { std::__throw_bad_array_new_length(); }
