// `new` and `delete`. All are inlined, so that each `new` is an allocation site of its own and gets its own cell layout.
//
// The forms call each other as the standard says, since a program may replace only some of them.

#include <new>
#include <stdlib.h>
#include <utility>

#include "back_end.h"

#define INLINED [[gnu::always_inline]]

namespace __topdeck {

static std::new_handler new_handler;

[[gnu::noinline]] static void make_room_or_throw() {
  if (!new_handler) std::__throw_bad_alloc();
  new_handler();
}

// A `catch` would bring in all that exceptions need, so there is one only if the program's own code could throw.
template <class Plain, class Throwing> INLINED inline void *new_or_null(Plain plain, Throwing throwing) noexcept {
  if (!__topdeck_replaces_new && !new_handler) return plain();
  try {
    return throwing();
  } catch (...) {
    return nullptr;
  }
}

}

namespace std {
const nothrow_t nothrow{};
new_handler get_new_handler() noexcept { return __topdeck::new_handler; }
new_handler set_new_handler(new_handler handler) noexcept { return exchange(__topdeck::new_handler, handler); }
}

INLINED void *operator new(size_t size) {
  for (;; __topdeck::make_room_or_throw())
    if (void *block = malloc(size)) return block;
}

INLINED void *operator new(size_t size, std::align_val_t alignment) {
  for (;; __topdeck::make_room_or_throw())
    if (void *block = aligned_alloc(size_t(alignment), size)) return block;
}

INLINED void *operator new[](size_t size) { return operator new(size); }
INLINED void *operator new[](size_t size, std::align_val_t alignment) { return operator new(size, alignment); }

INLINED void operator delete(void *block) noexcept { free(block); }
INLINED void operator delete(void *block, std::align_val_t) noexcept { free(block); }
INLINED void operator delete[](void *block) noexcept { operator delete(block); }
INLINED void operator delete[](void *block, std::align_val_t alignment) noexcept { operator delete(block, alignment); }

#define LAZY(expression) [=] INLINED { return expression; }
#define OTHER_FORMS(NEW, DELETE)                                                                                    \
  INLINED void *NEW(size_t size, const std::nothrow_t &) noexcept {                                                 \
    return __topdeck::new_or_null(LAZY(malloc(size)), LAZY(NEW(size)));                                             \
  }                                                                                                                 \
  INLINED void *NEW(size_t size, std::align_val_t alignment, const std::nothrow_t &) noexcept {                     \
    return __topdeck::new_or_null(LAZY(aligned_alloc(size_t(alignment), size)), LAZY(NEW(size, alignment)));        \
  }                                                                                                                 \
  INLINED void DELETE(void *block, size_t) noexcept { DELETE(block); }                                              \
  INLINED void DELETE(void *block, const std::nothrow_t &) noexcept { DELETE(block); }                              \
  INLINED void DELETE(void *block, size_t, std::align_val_t alignment) noexcept { DELETE(block, alignment); }       \
  INLINED void DELETE(void *block, std::align_val_t alignment, const std::nothrow_t &) noexcept {                   \
    DELETE(block, alignment);                                                                                       \
  }

OTHER_FORMS(operator new, operator delete)
OTHER_FORMS(operator new[], operator delete[])

#undef OTHER_FORMS
#undef LAZY
#undef INLINED
