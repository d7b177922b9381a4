// Conversions between classes at run time: `dynamic_cast`, and the one to a base that a `catch` makes.

#include <cxxabi.h>

#include "types.h"

namespace __topdeck {

// An object or one of its bases, as reached along one path.
struct Subobject {
  const Type *type;
  // Null throughout, if the whole is.
  char *address;
  bool is_public = true;
  // The last virtual base on the path and the offset within it, which identify the subobject even without an address.
  const Type *root = nullptr;
  ptrdiff_t offset = 0;

  Subobject base(const Base &base) const {
    Subobject part{base.type, address, is_public && base.is_public(), root, offset + base.offset()};
    if (base.is_virtual()) {
      part.root = base.type;
      part.offset = 0;
    }
    if (address) part.address += base.is_virtual() ? from_vtable(base.offset()) : base.offset();
    return part;
  }

  ptrdiff_t from_vtable(ptrdiff_t bytes) const {
    return (*reinterpret_cast<const ptrdiff_t **>(address))[bytes / ptrdiff_t(sizeof(ptrdiff_t))];
  }
};

// Visits the subobjects of the wanted class, once for each path.
template <class Visit> static void for_each_base(Subobject object, const Type *wanted, Visit &visit) {
  while (object.type != wanted && object.type->is(one_base_vtable)) object.type = object.type->as<OneBase>()->base;
  if (object.type == wanted) return visit(object);
  if (!object.type->is(many_bases_vtable)) return;
  auto *derived = object.type->as<ManyBases>();
  for (unsigned i = 0; i < derived->count; i++) for_each_base(object.base(derived->bases[i]), wanted, visit);
}

// Gathers the subobjects that a conversion could lead to.
class Candidates {
  Subobject first{};
  bool is_ambiguous = false;

public:
  void operator()(const Subobject &found) {
    if (!first.type) first = found;
    else if (found.root != first.root || found.offset != first.offset) is_ambiguous = true;
    else first.is_public |= found.is_public;
  }

  bool has_one() const { return first.type && first.is_public && !is_ambiguous; }
  void *address() const { return first.address; }
};

bool convert_to_base(const Type *type, const Type *wanted, void *&object) noexcept {
  Candidates bases;
  for_each_base({type, static_cast<char *>(object)}, wanted, bases);
  if (bases.has_one()) object = bases.address();
  return bases.has_one();
}

// Looks for the subobject that a cast starts from.
struct Source {
  const void *address;
  bool is_found = false, is_public = false;

  void operator()(const Subobject &base) {
    if (base.address != address) return;
    is_found = true;
    is_public |= base.is_public;
  }
};

// What lies before the place in a vtable that objects point to.
enum { offset_to_top_word = -2, type_word = -1 };

static const Type *dynamic_type(const void *object) { return (*static_cast<const Type **const *>(object))[type_word]; }

static void *cast_in_general(void *object, const Type *from, const Type *to) {
  ptrdiff_t to_top = (*static_cast<const ptrdiff_t **>(object))[offset_to_top_word];
  Subobject whole{dynamic_type(object), static_cast<char *>(object) + to_top};
  // A cast down needs the one target that holds the source. Failing that, a cast across needs the only target of all.
  Candidates down, across;
  auto consider = [&](Subobject target) {
    across(target);
    Source source{object};
    for_each_base({target.type, target.address}, from, source);
    target.is_public = source.is_public;
    if (source.is_found) down(target);
  };
  for_each_base(whole, to, consider);
  if (down.has_one()) return down.address();
  Source source{object};
  if (across.has_one()) for_each_base(whole, from, source);
  return source.is_public ? across.address() : nullptr;
}

// Inlined, so that a simple cast passes its object nowhere, and leaves its layout alone.
extern "C" [[gnu::always_inline]] void *__dynamic_cast(void *object, const Type *from, const Type *to,
                                                      ptrdiff_t hint) noexcept {
  if (hint != single_inheritance) return cast_in_general(object, from, to);
  return derives_simply(dynamic_type(object), to) ? object : nullptr;
}

}
