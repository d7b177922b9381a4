// The records of what has been thrown.
//
// They lie apart from the thrown object, so that their counts and links share no cells with its members.

#pragma once

#include "types.h"

namespace __topdeck {

// A thrown object, which lives as long as a `Throw` or an `exception_ptr` refers to it.
struct Exception {
  void *object;
  const Type *type;
  void (*destroy)(void *);
  unsigned references;
  Exception *next;
};

// One `throw`, from then until its handler ends. To throw the same object again makes another.
struct Throw {
  UnwindHeader header;
  Exception *exception;
  // What the handler is given: a base of the object, or the value of a pointer.
  void *adjusted;
  // That of the handler around this one's.
  Throw *next;

  // "CLNGC++\0"
  static constexpr uint64_t cpp = 0x434c4e47432b2b00;

  bool is_foreign() const { return header.language != cpp; }
};

// That of the innermost handler that is running.
inline Throw *being_handled;

}
