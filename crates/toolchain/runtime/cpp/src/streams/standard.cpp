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

#define STANDARD_STREAM(name, Stream, device, flags, tie)                                                             \
  [[clang::no_destroy]] static constinit __io::__state name##_state = {                                               \
      .__flags = ios_base::dec | ios_base::skipws | flags, .__precision = 6, .__fill = ' ', .__direct = __io::device, \
      .__tie = const_cast<__standard_stream *>(tie), .__locale = locale(locale::__classic_tag())};                    \
  static const __standard_vtable name##_vtable __asm__("_ZTV" #name) = {IOS_OFFSET, 0, &typeid(Stream), -IOS_OFFSET,  \
                                                                        &typeid(Stream), nullptr};                    \
  extern constinit const __standard_stream name = {&name##_vtable.ios_offset_to_top, &name##_state,                   \
                                                   &name##_vtable.destructor, &name##_state};
#define STANDARD_STREAMS(prefix)                                                                      \
  STANDARD_STREAM(prefix##out, prefix##output, __standard_output, 0, NO_TIE)                          \
  STANDARD_STREAM(prefix##in, prefix##input, __standard_input, 0, &prefix##out)                       \
  STANDARD_STREAM(prefix##err, prefix##output, __standard_error, ios_base::unitbuf, &prefix##out)     \
  STANDARD_STREAM(prefix##log, prefix##output, __standard_error, 0, NO_TIE)

constexpr const __standard_stream *NO_TIE = nullptr;
using cinput = istream;
using coutput = ostream;
using wcinput = wistream;
using wcoutput = wostream;
STANDARD_STREAMS(c)
STANDARD_STREAMS(wc)

#undef STANDARD_STREAM
#undef STANDARD_STREAMS

_LIBCPP_END_NAMESPACE_STD
