// Converts between UTF-8 and wider characters, for filesystem::path and wstring_convert. <__locale> includes this.

#ifndef _TOPDECK_STREAMS_UNICODE_H
#define _TOPDECK_STREAMS_UNICODE_H

_LIBCPP_BEGIN_NAMESPACE_STD

namespace __unicode_text {

const unsigned __high_surrogates = 0xd800, __low_surrogates = 0xdc00, __surrogate_count = 0x400;
const unsigned __second_plane = 0x10000, __last_code = 0x10ffff, __invalid = ~0u;

// Each advances past one character, and gives its code or `__invalid`.
unsigned __decode(const char *&__next, const char *__end);
template <class _Char> unsigned __decode(const _Char *&__next, const _Char *__end, bool __is_utf16) {
  unsigned __code = *__next++, __high = __code - __high_surrogates;
  if (__high >= 2 * __surrogate_count) return __code <= __last_code ? __code : __invalid;
  if (!__is_utf16 || __high >= __surrogate_count || __next == __end) return __invalid;
  unsigned __low = *__next++ - __low_surrogates;
  return __low < __surrogate_count ? __second_plane + __high * __surrogate_count + __low : __invalid;
}

// Writes up to four bytes, and gives their number.
int __encode(unsigned __code, char *__bytes);

// Both tell whether all the text was valid.
template <class _Out, class _Char>
bool __to_utf8(_Out &__out, const _Char *__next, const _Char *__end, bool __is_utf16) {
  while (__next != __end) {
    unsigned __code = __unicode_text::__decode(__next, __end, __is_utf16);
    if (__code == __invalid) return false;
    char __bytes[4];
    for (int __i = 0, __count = __encode(__code, __bytes); __i < __count; ++__i) *__out++ = __bytes[__i];
  }
  return true;
}

template <class _Out> bool __from_utf8(_Out &__out, const char *__next, const char *__end, bool __is_utf16) {
  while (__next != __end) {
    unsigned __code = __decode(__next, __end);
    if (__code == __invalid) return false;
    if (__is_utf16 && __code >= __second_plane) {
      *__out++ = __high_surrogates + (__code - __second_plane) / __surrogate_count;
      __code = __low_surrogates + __code % __surrogate_count;
    }
    *__out++ = __code;
  }
  return true;
}

}

template <size_t _Bits> struct __narrow_to_utf8 {
  template <class _Out, class _Char> _Out operator()(_Out __out, const _Char *__next, const _Char *__end) const {
    if (_Bits == 8)
      while (__next != __end) *__out++ = *__next++;
    else if (!__unicode_text::__to_utf8(__out, __next, __end, _Bits == 16))
      std::__throw_range_error("a text is not valid Unicode");
    return __out;
  }
};

template <size_t _Bits> struct __widen_from_utf8 {
  template <class _Out> _Out operator()(_Out __out, const char *__next, const char *__end) const {
    if (_Bits == 8)
      while (__next != __end) *__out++ = *__next++;
    else if (!__unicode_text::__from_utf8(__out, __next, __end, _Bits == 16))
      std::__throw_range_error("a text is not valid UTF-8");
    return __out;
  }
};

_LIBCPP_END_NAMESPACE_STD

#endif
