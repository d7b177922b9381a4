// Formatted output.

#ifndef _TOPDECK_STREAMS_PRINTER_H
#define _TOPDECK_STREAMS_PRINTER_H

#include <streambuf>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace __io {

// Room for 64 bits in octal, with a prefix.
const int __integer_room = 24;

// Writes backward from `__end`, and gives the start. The sign is '+', '-' or none.
char *__spell_integer(char *__end, unsigned long long __magnitude, char __sign, ios_base::fmtflags __flags);
// As snprintf.
int __spell_float(char *__text, size_t __room, double __value, const __state &__s);
// To a narrow standard stream.
void __print_float(double __value, const __state &__s);

template <class _Char, class _Traits> struct __printer : __channel<_Char, _Traits> {
  typedef __channel<_Char, _Traits> __base;
  using __base::__put;
  using __base::__put_directly;
  using __base::__write;

  static _TOPDECK_INLINE bool __begin(__state &__s) {
    if (__base::__is_ready(__s)) return true;
    if (__s.__errors & ios_base::badbit) __io::__raise(__s, ios_base::failbit);
    return false;
  }

  static _TOPDECK_INLINE void __end(__state &__s) {
    if (__uses_flushing && __s.__flags & ios_base::unitbuf) __base::__flush(__s);
    __io::__report(__s);
  }

  static void __unformatted(__state &__s, _Char __c) {
    if (__begin(__s)) __put(__s, __c), __end(__s);
  }

  static void __unformatted(__state &__s, const _Char *__text, streamsize __count) {
    if (__begin(__s)) __write(__s, __text, __count), __end(__s);
  }

  static void __character(__state &__s, _Char __c) {
    if (!__begin(__s)) return;
    if (__is_plain(__s)) __put_directly(__s, __c);
    else __character_field(__s, __c);
    __end(__s);
  }

  template <class _Given> static void __text(__state &__s, const _Given *__start, streamsize __length) {
    if (__begin(__s)) __field(__s, __start, __length), __end(__s);
  }

  template <class _Given> static void __c_string(__state &__s, const _Given *__next) {
    if (!__begin(__s)) return;
    if (__is_plain(__s))
      for (; *__next; ++__next) __put_directly(__s, static_cast<__make_unsigned_t<_Given> >(*__next));
    else __field(__s, __next, char_traits<_Given>::length(__next));
    __end(__s);
  }

  static void __boolean(__state &__s, bool __value) {
    if (!__uses_boolalpha || !(__s.__flags & ios_base::boolalpha)) return __signed_integer(__s, __value, ~0ull);
    if (!__has_locale(__s)) return __c_string(__s, __value ? "true" : "false");
    const numpunct<_Char> &__names = std::use_facet<numpunct<_Char> >(__s.__locale);
    __c_string(__s, (__value ? __names.truename() : __names.falsename()).c_str());
  }

  // In octal and hexadecimal, a negative number shows the bits of its type, whose greatest unsigned value is `__bits`.
  static void __signed_integer(__state &__s, long long __value, unsigned long long __bits) {
    unsigned long long __magnitude = __value;
    if (__uses_integer_flags && !__is_decimal(__s))
      __integer(__s, __value < 0 ? __magnitude - ~__bits : __magnitude, 0);
    else if (__value < 0) __integer(__s, -__magnitude, '-');
    else __integer(__s, __magnitude, __uses_integer_flags && __s.__flags & ios_base::showpos ? '+' : 0);
  }

  static void __integer(__state &__s, unsigned long long __magnitude, char __sign) {
    if (!__begin(__s)) return;
    if (__is_plain(__s) && !__has_locale(__s) && (!__uses_integer_flags || __is_decimal(__s))) {
      if (__sign) __put_directly(__s, __sign);
      unsigned long long __place = 1;
      for (unsigned long long __rest = __magnitude / 10; __rest; __rest /= 10) __place *= 10;
      do {
        __put_directly(__s, static_cast<_Char>('0' + __magnitude / __place));
        __magnitude %= __place;
      } while (__place /= 10);
    } else {
      __integer_field(__s, __magnitude, __sign, __s.__flags);
    }
    __end(__s);
  }

  static void __pointer(__state &__s, const void *__address) {
    if (!__begin(__s)) return;
    __uses_integer_flags = true;
    __integer_field(__s, reinterpret_cast<size_t>(__address), 0, ios_base::hex | ios_base::showbase);
    __end(__s);
  }

  static void __float(__state &__s, double __value) {
    if (!__begin(__s)) return;
    if (sizeof(_Char) == 1 && __is_plain(__s) && !__has_locale(__s)) __io::__print_float(__value, __s);
    else __float_field(__s, __value);
    __end(__s);
  }

private:
  static _TOPDECK_INLINE bool __is_plain(const __state &__s) { return __is_direct(__s) && !__has_width(__s); }

  static bool __is_decimal(const __state &__s) {
    ios_base::fmtflags __radix = __s.__flags & ios_base::basefield;
    return __radix != ios_base::hex && __radix != ios_base::oct;
  }

  static void __character_field(__state &__s, _Char __c) { __field(__s, &__c, 1); }

  static void __integer_field(__state &__s, unsigned long long __magnitude, char __sign, ios_base::fmtflags __flags) {
    char __room[__integer_room], *__last = __room + __integer_room;
    char *__first = __io::__spell_integer(__last, __magnitude, __sign, __flags);
    __number(__s, __first, __last - __first, true);
  }

  static void __float_field(__state &__s, double __value) {
    char __usual[40], *__room = __usual;
    int __length = __io::__spell_float(__room, sizeof __usual, __value, __s);
    if (__length >= static_cast<int>(sizeof __usual)) {
      __room = static_cast<char *>(__builtin_alloca(__length + 1));
      __io::__spell_float(__room, __length + 1, __value, __s);
    }
    __number(__s, __room, __length, false);
  }

  static void __number(__state &__s, const char *__start, streamsize __length, bool __is_integer) {
    if (!__has_width(__s) && !__has_locale(__s)) return __write(__s, __start, __length);
    streamsize __prefix = *__start == '-' || *__start == '+';
    if (!__prefix && __length > 1 && (__start[1] == 'x' || __start[1] == 'X')) __prefix = 2;
    if (!__has_locale(__s)) return __field(__s, __start, __length, __prefix);
    basic_string<_Char> __spelt(__start, __start + __length);
    __punctuate(__spelt, __prefix, __is_integer, std::use_facet<numpunct<_Char> >(__s.__locale));
    __field(__s, __spelt.data(), __spelt.size(), __prefix);
  }

  static void __punctuate(basic_string<_Char> &__spelt, size_t __prefix, bool __is_integer,
                          const numpunct<_Char> &__marks) {
    size_t __place = __prefix;
    while (__place < __spelt.size() && (__is_integer || (__spelt[__place] >= '0' && __spelt[__place] <= '9')))
      ++__place;
    size_t __point = __spelt.find('.');
    if (__point != __spelt.npos) __spelt[__point] = __marks.decimal_point();
    // The sizes of the groups from the right. The last repeats.
    string __sizes = __marks.grouping();
    for (size_t __group = 0; __group < __sizes.size(); __group += __group + 1 < __sizes.size()) {
      int __size = __sizes[__group];
      if (__size <= 0 || __size == __SCHAR_MAX__ || __place <= __prefix + __size) break;
      __spelt.insert(__place -= __size, 1, __marks.thousands_sep());
    }
  }

  // Pads the text to the stream's width. With `internal`, the padding follows the prefix.
  template <class _Given>
  static void __field(__state &__s, const _Given *__start, streamsize __length, streamsize __prefix = 0) {
    if (!__has_width(__s)) return __write(__s, __start, __length);
    ios_base::fmtflags __side = __s.__flags & ios_base::adjustfield;
    streamsize __before = __side == ios_base::left ? __length : __side == ios_base::internal ? __prefix : 0;
    if (__before) __write(__s, __start, __before);
    for (streamsize __column = __length; __column < __s.__width; ++__column) __put(__s, static_cast<_Char>(__s.__fill));
    if (__before < __length) __write(__s, __start + __before, __length - __before);
    __s.__width = 0;
  }
};

}

_LIBCPP_END_NAMESPACE_STD

#endif
