// C++23's print to a stream.

#ifndef _TOPDECK_OSTREAM_PRINT_H
#define _TOPDECK_OSTREAM_PRINT_H

#include <__ostream/basic_ostream.h>
#include <format>

_LIBCPP_BEGIN_NAMESPACE_STD

inline void vprint_nonunicode(ostream &__os, string_view __pattern, format_args __values) {
  string __text = std::vformat(__os.getloc(), __pattern, __values);
  __os.write(__text.data(), __text.size());
}

inline void vprint_unicode(ostream &__os, string_view __pattern, format_args __values) {
  std::vprint_nonunicode(__os, __pattern, __values);
}

template <class... _Values> void print(ostream &__os, format_string<_Values...> __pattern, _Values &&...__values) {
  std::vprint_nonunicode(__os, __pattern.get(), std::make_format_args(__values...));
}

template <class... _Values> void println(ostream &__os, format_string<_Values...> __pattern, _Values &&...__values) {
  std::vprint_nonunicode(__os, __pattern.get(), std::make_format_args(__values...));
  __os.put('\n');
}

inline void println(ostream &__os) { __os.put('\n'); }

_LIBCPP_END_NAMESPACE_STD

#endif
