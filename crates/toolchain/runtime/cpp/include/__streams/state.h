// What a stream knows, and which features of streams the program uses at all.

#ifndef _TOPDECK_STREAMS_STATE_H
#define _TOPDECK_STREAMS_STATE_H

#include <__config>
#include <__locale>
#include <cstddef>

// For thin wrappers, so that the optimiser sees which stream and which flags each call has.
#define _TOPDECK_INLINE inline __attribute__((__always_inline__))

_LIBCPP_BEGIN_NAMESPACE_STD

typedef ptrdiff_t streamsize;

namespace __io {

// Each is set by the first use of its feature. A program with no such use never writes the variable, and the optimiser
// then drops all the code that depends on it.
extern bool __uses_buffers;         // Any stream but the standard ones, or one of those with another buffer.
extern bool __uses_foreign_buffers; // A buffer that the program made, which may throw.
extern bool __uses_exceptions;
extern bool __uses_flushing;        // A tie, or unitbuf.
extern bool __uses_width;
extern bool __uses_integer_flags;
extern bool __uses_boolalpha;
extern bool __uses_extensions;      // iword, pword or a callback.

enum __device { __no_device, __standard_input, __standard_output, __standard_error };

struct __extensions;

// This lies apart from its stream, so that the standard streams can be constants.
struct __state {
  unsigned __errors = 0;
  unsigned __exceptions = 0;
  unsigned __flags;
  streamsize __width = 0;
  streamsize __precision = 6;
  streamsize __count = 0; // What gcount gives.
  wchar_t __fill = ' ';
  // A standard stream has a device and no buffer, and goes straight to the C library.
  __device __direct;
  void *__buffer = nullptr;
  void *__tie;
  locale __locale;
  __extensions *__extended = nullptr;

  _LIBCPP_CONSTEXPR __state(unsigned __first_flags, __device __which, void *__tied)
      : __flags(__first_flags), __direct(__which), __tie(__tied), __locale(locale::__classic_tag()) {}
};

_TOPDECK_INLINE bool __is_direct(const __state &__s) { return !__uses_buffers || !__s.__buffer; }
_TOPDECK_INLINE bool __has_width(const __state &__s) { return __uses_width && __s.__width; }
_TOPDECK_INLINE bool __has_locale(const __state &__s) { return !__s.__locale.__is_classic(); }

}

_LIBCPP_END_NAMESPACE_STD

#endif
