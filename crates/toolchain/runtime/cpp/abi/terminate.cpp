// `std::terminate`, and what it says of an exception that nothing caught.

#include <cxxabi.h>
#include <exception>
#include <stdlib.h>
#include <utility>

#include "exception.h"

namespace __topdeck {

static std::terminate_handler own_terminate_handler;

// Goes round stdio, which a program need not otherwise have.
[[gnu::noinline]] static void report(const char *text) {
  while (*text) __topdeck_output_error(static_cast<unsigned char>(*text++));
}

[[noreturn]] static void terminate_by_default() {
  if (being_handled) {
    report("uncaught exception of type ");
    for (auto *name = __topdeck_thrown_names; name->key; name++)
      if (name->key == being_handled->exception->type) report(name->text);
    if (__topdeck_catches(being_handled, type_of(typeid(std::exception)))) {
      report(": ");
      report(static_cast<std::exception *>(being_handled->adjusted)->what());
    }
    report("\n");
  }
  __topdeck_raise_abort();
  __topdeck_abort("std::terminate was called");
}

}

namespace std {

terminate_handler get_terminate() noexcept {
  return __topdeck::own_terminate_handler ? __topdeck::own_terminate_handler : __topdeck::terminate_by_default;
}

terminate_handler set_terminate(terminate_handler handler) noexcept {
  terminate_handler previous = get_terminate();
  __topdeck::own_terminate_handler = handler;
  return previous;
}

void terminate() noexcept {
  // If the handler throws, it comes back here, and is not run again.
  if (terminate_handler handler = exchange(__topdeck::own_terminate_handler, nullptr)) {
    handler();
    __topdeck_abort("the handler of std::terminate has returned");
  }
  __topdeck::terminate_by_default();
}

}

extern "C" {

void __cxxabiv1::__cxa_call_terminate(void *header) noexcept {
  __cxa_begin_catch(header);
  std::terminate();
}

// A `throw(...)` specification of C++14 or earlier has been broken.
[[noreturn]] void __cxa_call_unexpected(void *header) { abi::__cxa_call_terminate(header); }

}
