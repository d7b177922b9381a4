// Whether a handler catches what was thrown.

#include <string.h>

#include "exception.h"

namespace __topdeck {

extern const Type void_type asm("_ZTIv"), nullptr_type asm("_ZTIDn");

static bool is_pointer_like(const Type *type) { return type->is(pointer_vtable) || type->is(member_pointer_vtable); }

static bool convert_class(const Type *type, const Type *wanted, void *&object) {
  return __topdeck_throws_many_bases ? convert_to_base(type, wanted, object) : derives_simply(type, wanted);
}

// Follows two pointers down, level by level, while the handler's only adds qualifiers.
static bool convert_pointer(const Pointer *thrown, const Pointer *wanted, void *&value) {
  for (bool is_outermost = true; thrown->vtable == wanted->vtable; is_outermost = false) {
    // Each file has its own information for an incomplete class.
    bool is_incomplete = (thrown->flags | wanted->flags) & Pointer::is_incomplete;
    auto are_same = [=](const Type *a, const Type *b) { return a == b || (is_incomplete && !strcmp(a->name, b->name)); };
    unsigned lost = thrown->flags & ~wanted->flags, gained = wanted->flags & ~thrown->flags;
    if (lost & Pointer::qualifiers || gained & Pointer::is_noexcept) return false;
    if (lost & Pointer::is_noexcept && !is_outermost) return false;
    bool is_member = thrown->is(member_pointer_vtable);
    if (is_member && !are_same(thrown->as<MemberPointer>()->owner, wanted->as<MemberPointer>()->owner)) return false;

    const Type *from = thrown->pointee, *to = wanted->pointee;
    if (are_same(from, to)) return true;
    if (is_outermost && !is_member && !is_pointer_like(to))
      return to == &void_type ? !from->is(function_vtable) : convert_class(from, to, value);
    if (!(wanted->flags & Pointer::is_const) || !is_pointer_like(from) || !is_pointer_like(to)) return false;
    thrown = from->as<Pointer>();
    wanted = to->as<Pointer>();
  }
  return false;
}

// What a handler for some pointer is given for `nullptr`.
static void *null_for(const Pointer *wanted) {
  static int Type::*data;
  static void (Type::*function)();
  if (wanted->is(pointer_vtable)) return nullptr;
  return wanted->pointee->is(function_vtable) ? static_cast<void *>(&function) : &data;
}

static bool convert_thrown(const Type *thrown, const Type *wanted, void *&object) {
  if (!__topdeck_throws_pointers || !is_pointer_like(wanted)) return convert_class(thrown, wanted, object);
  if (thrown == &nullptr_type) {
    object = null_for(wanted->as<Pointer>());
    return true;
  }
  if (thrown->is(pointer_vtable)) object = *static_cast<void **>(object);
  return is_pointer_like(thrown) && convert_pointer(thrown->as<Pointer>(), wanted->as<Pointer>(), object);
}

}

bool __topdeck_catches(__topdeck::Throw *thrown, const __topdeck::Type *handler) noexcept {
  if (thrown->is_foreign()) return false;
  thrown->adjusted = thrown->exception->object;
  return __topdeck::convert_thrown(thrown->exception->type, handler, thrown->adjusted);
}
