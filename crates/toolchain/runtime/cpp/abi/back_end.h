// What this runtime and the back end expect of each other. `llvm/exceptions` and `llvm/rtti.rs` are the other side.

#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

extern "C" {
#include "primitives.h"
}

namespace __topdeck {
struct Type;
struct Throw;

// The start of whatever any language throws.
struct UnwindHeader {
  uint64_t language;
  void (*clean_up)(int, UnwindHeader *);
  void *for_the_unwinder[2];
};

// A table of these ends with a null key.
template <class Key> struct ReadableName {
  const Key *key;
  const char *text;
};

// The last argument of `__dynamic_cast`, where every object that the cast can succeed on has single inheritance.
constexpr ptrdiff_t single_inheritance = -4;
}

extern "C" {
// Unwinds to a handler. It returns, with nothing unwound, if none is waiting.
int _Unwind_RaiseException(__topdeck::UnwindHeader *);

// The back end calls this for each `catch` that names a type. It also finds `__cxa_throw` and `__cxa_begin_catch` by
// name, so none of the three may be inlined.
[[gnu::noinline]] bool __topdeck_catches(__topdeck::Throw *, const __topdeck::Type *handler) noexcept;

// Constants that let the optimiser drop what a program cannot need.
extern const bool __topdeck_throws_pointers, __topdeck_throws_many_bases, __topdeck_replaces_new;

extern const __topdeck::ReadableName<__topdeck::Type> __topdeck_thrown_names[];
// By the mangled name of each type that has type information.
extern const __topdeck::ReadableName<char> __topdeck_type_names[];
}
