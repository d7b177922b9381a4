// <typeinfo>, and the type information that the compiler leaves to the runtime.

#include <cxxabi.h>
#include <stdlib.h>
#include <string.h>

#include "types.h"

namespace __topdeck {

#define DEFINE(name, mangled) const void *name[3];
FOR_EACH_VTABLE(DEFINE)

#define NAME(name, mangled) extern const char name##_name[] asm("_ZTS" mangled) = mangled
#define POINTER(name, mangled, flags, pointee) \
  NAME(name, mangled);                         \
  extern const Pointer name##_type asm("_ZTI" mangled) = {{&pointer_vtable[2], name##_name}, flags, pointee}
#define FUNDAMENTAL(code)                                                                    \
  NAME(code, #code);                                                                         \
  extern const Type code##_type asm("_ZTI" #code) = {&fundamental_vtable[2], code##_name};   \
  POINTER(P##code, "P" #code, 0, &code##_type);                                              \
  POINTER(PK##code, "PK" #code, Pointer::is_const, &code##_type);

// By their mangled names.
FUNDAMENTAL(v) FUNDAMENTAL(Dn) FUNDAMENTAL(b)
FUNDAMENTAL(c) FUNDAMENTAL(a) FUNDAMENTAL(h) FUNDAMENTAL(w) FUNDAMENTAL(Du) FUNDAMENTAL(Ds) FUNDAMENTAL(Di)
FUNDAMENTAL(s) FUNDAMENTAL(t) FUNDAMENTAL(i) FUNDAMENTAL(j) FUNDAMENTAL(l) FUNDAMENTAL(m)
FUNDAMENTAL(x) FUNDAMENTAL(y) FUNDAMENTAL(n) FUNDAMENTAL(o)
FUNDAMENTAL(Dh) FUNDAMENTAL(f) FUNDAMENTAL(d) FUNDAMENTAL(e) FUNDAMENTAL(g)

#undef FUNDAMENTAL
#undef POINTER
#undef NAME
#undef DEFINE

}

std::type_info::~type_info() {}

// Only the names of the program's own types are known, because the compiler has demangled them.
char *abi::__cxa_demangle(const char *mangled, char *buffer, size_t *capacity, int *status) {
  enum { success = 0, no_memory = -1, unknown_name = -2, bad_argument = -3 };
  auto finish = [=](int outcome, char *result = nullptr) {
    if (status) *status = outcome;
    return result;
  };
  if (!mangled || (buffer && !capacity)) return finish(bad_argument);
  auto *name = __topdeck_type_names;
  while (name->key && strcmp(name->key, mangled)) name++;
  if (!name->key) return finish(unknown_name);
  size_t size = strlen(name->text) + 1;
  if (!buffer || *capacity < size) {
    if (!(buffer = static_cast<char *>(realloc(buffer, size)))) return finish(no_memory);
    if (capacity) *capacity = size;
  }
  return finish(success, strcpy(buffer, name->text));
}
