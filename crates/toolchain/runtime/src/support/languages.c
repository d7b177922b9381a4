/* What C++ and Rust expect of the C library. The rest of C++'s runtime is in `cpp/abi`. */

#include <stdlib.h>

#include "primitives.h"

#define UNUSED __attribute__((unused))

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
