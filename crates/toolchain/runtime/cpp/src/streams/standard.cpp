// cin, cout and the other standard streams.

#include <istream>

_LIBCPP_BEGIN_NAMESPACE_STD

// The standard streams are constants, so the optimiser sees through them to their state, and they need no code at the
// start. C++ cannot make a constant of a class with a virtual base, so these are laid out by hand, by the Itanium ABI.
struct __standard_vtable {
  ptrdiff_t offset_to_ios, offset_to_top;
  const type_info *type;
  ptrdiff_t ios_offset_to_top;
  const type_info *ios_type;
  void (*destructor)(); // They are never destroyed.
};

struct __standard_stream {
  const void *vtable;
  __io::__state *state;
  const void *ios_vtable;
  __io::__state *ios_state;
};

constexpr ptrdiff_t IOS_OFFSET = offsetof(__standard_stream, ios_vtable);
static_assert(sizeof(istream) == IOS_OFFSET + sizeof(ios) && sizeof(ostream) == IOS_OFFSET + sizeof(ios));

// The table's name tells the back end that it is one, whose type information may be left out.
#define STANDARD_STREAM(name, Stream, device, flags, tie)                                                            \
  [[clang::no_destroy]] static constinit __io::__state name##_state(ios_base::dec | ios_base::skipws | flags,        \
                                                                    __io::device, tie);                              \
  static const __standard_vtable name##_vtable __asm__("_ZTV" #name) = {IOS_OFFSET, 0, &typeid(Stream), -IOS_OFFSET, \
                                                                        &typeid(Stream), nullptr};                   \
  extern constinit const __standard_stream name = {&name##_vtable.ios_offset_to_top, &name##_state,                  \
                                                   &name##_vtable.destructor, &name##_state};

STANDARD_STREAM(cout, ostream, __standard_output, 0, nullptr)
STANDARD_STREAM(cin, istream, __standard_input, 0, const_cast<__standard_stream *>(&cout))
STANDARD_STREAM(cerr, ostream, __standard_error, ios_base::unitbuf, const_cast<__standard_stream *>(&cout))
STANDARD_STREAM(clog, ostream, __standard_error, 0, nullptr)

STANDARD_STREAM(wcout, wostream, __standard_output, 0, nullptr)
STANDARD_STREAM(wcin, wistream, __standard_input, 0, const_cast<__standard_stream *>(&wcout))
STANDARD_STREAM(wcerr, wostream, __standard_error, ios_base::unitbuf, const_cast<__standard_stream *>(&wcout))
STANDARD_STREAM(wclog, wostream, __standard_error, 0, nullptr)

#undef STANDARD_STREAM

_LIBCPP_END_NAMESPACE_STD
