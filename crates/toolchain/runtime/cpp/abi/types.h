// Type information, as the Itanium ABI lays it out.
//
// These are plain structs, told apart by the address of their vtable. Virtual functions would have their addresses
// taken in every program that has a polymorphic class.

#pragma once

#include <typeinfo>

#include "back_end.h"

namespace __topdeck {

// An object points at the last word of its vtable. The compiler gives them these names.
#define FOR_EACH_VTABLE(DO)                 \
  DO(fundamental_vtable, "23__fundamental") \
  DO(array_vtable, "17__array")             \
  DO(function_vtable, "20__function")       \
  DO(enum_vtable, "16__enum")               \
  DO(class_vtable, "17__class")             \
  DO(one_base_vtable, "20__si_class")       \
  DO(many_bases_vtable, "21__vmi_class")    \
  DO(pointer_vtable, "19__pointer")         \
  DO(member_pointer_vtable, "29__pointer_to_member")
#define DECLARE(name, mangled) extern const void *name[3] asm("_ZTVN10__cxxabiv1" mangled "_type_infoE");
FOR_EACH_VTABLE(DECLARE)
#undef DECLARE

struct Type {
  const void *vtable;
  const char *name;

  bool is(const void *const (&kind)[3]) const { return vtable == &kind[2]; }
  template <class Kind> const Kind *as() const { return static_cast<const Kind *>(this); }
};

inline const Type *type_of(const std::type_info &info) { return reinterpret_cast<const Type *>(&info); }

// A class with one base, which is public, not virtual, and at its start.
struct OneBase : Type {
  const Type *base;
};

struct Base {
  const Type *type;
  long offset_and_flags;

  bool is_virtual() const { return offset_and_flags & 1; }
  bool is_public() const { return offset_and_flags & 2; }
  // For a virtual base, where in the vtable its offset is.
  ptrdiff_t offset() const { return offset_and_flags >> 8; }
};

struct ManyBases : Type {
  unsigned flags, count;
  Base bases[];
};

struct Pointer : Type {
  enum : unsigned { is_const = 1, qualifiers = 7, is_incomplete = 0x18, is_noexcept = 0x40 };

  // Those of what it points to.
  unsigned flags;
  const Type *pointee;
};

struct MemberPointer : Pointer {
  const Type *owner;
};

// Whether `wanted` is the class itself or a base, given that it has single inheritance.
inline bool derives_simply(const Type *type, const Type *wanted) {
  for (; type != wanted; type = type->as<OneBase>()->base)
    if (!type->is(one_base_vtable)) return false;
  return true;
}

// Moves `object`, which may be null, to its base of the wanted class. Fails unless that is unambiguous and public.
bool convert_to_base(const Type *type, const Type *wanted, void *&object) noexcept;

}
