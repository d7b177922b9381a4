/* What C++ and Rust expect of their runtime. */

#include <stdlib.h>

#include "primitives.h"

/* How size_t is spelt in a C++ symbol. */
#if __SIZEOF_SIZE_T__ == 4
#define SIZE "j"
#else
#define SIZE "m"
#endif
#define NOTHROW "RKSt9nothrow_t"
#define ALIGNED "St11align_val_t"

/* Always inlined, so that each `new` is an allocation site of its own and gets its own cell layout. */
#define OPERATOR(type, name, symbol, ...)         \
  type name(__VA_ARGS__) __asm__(symbol);         \
  __attribute__((always_inline)) type name(__VA_ARGS__)

#define UNUSED __attribute__((unused))

static inline __attribute__((always_inline)) void *or_abort(void *block) {
  if (!block) __topdeck_abort("operator new is out of memory");
  return block;
}

OPERATOR(void *, __new, "_Znw" SIZE, size_t size) { return or_abort(malloc(size)); }
OPERATOR(void, __delete, "_ZdlPv", void *block) { free(block); }

/* The other forms go through those two, as they must when a program replaces just those. */
OPERATOR(void *, __new_array, "_Zna" SIZE, size_t size) { return __new(size); }
OPERATOR(void, __delete_array, "_ZdaPv", void *block) { __delete(block); }
OPERATOR(void, __delete_sized, "_ZdlPv" SIZE, void *block, UNUSED size_t size) { __delete(block); }
OPERATOR(void, __delete_array_sized, "_ZdaPv" SIZE, void *block, UNUSED size_t size) { __delete_array(block); }

#define OTHER_FORMS(name, new, delete)                                                                               \
  OPERATOR(void *, __new_nothrow_##name, new SIZE NOTHROW, size_t size, UNUSED void *tag) { return malloc(size); }   \
  OPERATOR(void *, __new_aligned_##name, new SIZE ALIGNED, size_t size, size_t alignment) {                          \
    return or_abort(aligned_alloc(alignment, size));                                                                 \
  }                                                                                                                  \
  OPERATOR(void, __delete_aligned_##name, delete ALIGNED, void *block, UNUSED size_t alignment) { free(block); }     \
  OPERATOR(void, __delete_sized_aligned_##name, delete SIZE ALIGNED, void *block, UNUSED size_t size,                \
           UNUSED size_t alignment) {                                                                                \
    free(block);                                                                                                     \
  }

OTHER_FORMS(object, "_Znw", "_ZdlPv")
OTHER_FORMS(array, "_Zna", "_ZdaPv")

const char __nothrow __asm__("_ZSt7nothrow") = 0;
void *__dso_handle;

void __cxa_pure_virtual(void) { __topdeck_abort("a pure virtual function was called"); }
void __cxa_deleted_virtual(void) { __topdeck_abort("a deleted virtual function was called"); }

/* Guards of local statics, in IR that was compiled without -fno-threadsafe-statics. */
int __cxa_guard_acquire(char *guard) { return !*guard; }
void __cxa_guard_release(char *guard) { *guard = 1; }
void __cxa_guard_abort(UNUSED char *guard) {}

/* The only thread ends with the program. */
int __cxa_atexit(void (*destructor)(void *), void *object, void *library);
int __cxa_thread_atexit(void (*destructor)(void *), void *object, void *library) {
  return __cxa_atexit(destructor, object, library);
}

/* The back end defines _Unwind_RaiseException. */
struct unwind_header {
  unsigned long long language;
  void (*clean_up)(int reason, struct unwind_header *);
};

void _Unwind_DeleteException(struct unwind_header *exception) {
  enum { FOREIGN_EXCEPTION_CAUGHT = 1 };
  if (exception->clean_up) exception->clean_up(FOREIGN_EXCEPTION_CAUGHT, exception);
}

/* Rust's precompiled `alloc` names these even when panics abort. */
void rust_eh_personality(void) { __topdeck_abort("the card machine cannot unwind"); }
void _Unwind_Resume(UNUSED void *exception) { __topdeck_abort("the card machine cannot unwind"); }
