// Formatted and unformatted input. Where the standard leaves a choice, this does what GCC's library does.

#ifndef _TOPDECK_STREAMS_SCANNER_H
#define _TOPDECK_STREAMS_SCANNER_H

#include <cstdlib>
#include <limits>
#include <streambuf>

_LIBCPP_PUSH_MACROS
#include <__undef_macros>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace __io {

// The text of a float, gathered in bounded room for strtod. Only one is in use at a time.
namespace __float_text {
void __start(bool __is_negative);
void __add_digit(int __digit, bool __is_fraction);
const char *__finish(long __exponent);
}

inline void __parse(const char *__text, float &__value) { __value = std::strtof(__text, nullptr); }
inline void __parse(const char *__text, double &__value) { __value = std::strtod(__text, nullptr); }
inline void __parse(const char *__text, long double &__value) { __value = std::strtold(__text, nullptr); }

template <class _Char, class _Traits> struct __scanner : __channel<_Char, _Traits> {
  typedef __channel<_Char, _Traits> __base;
  typedef typename _Traits::int_type int_type;
  typedef unsigned long long __bits;
  using __base::__is_end;
  using __base::__leave;
  using __base::__look;
  using __base::__take;
  using __base::__take_and_look;

  static const streamsize __unlimited = __PTRDIFF_MAX__;

  static _TOPDECK_INLINE bool __begin(__state &__s) {
    if (__base::__is_ready(__s)) return true;
    __io::__raise(__s, ios_base::failbit);
    return false;
  }

  static _TOPDECK_INLINE void __end(__state &__s, bool __succeeded) {
    if (!__succeeded) __s.__errors |= ios_base::failbit;
    __io::__report(__s);
  }

  static int_type __skip_spaces(__state &__s) {
    int_type __c = __look(__s);
    while (__is_space(__s, __c)) __c = __take_and_look(__s, __c);
    return __c;
  }

  // Looks at the first character of a formatted value. If there is none, the operation has failed and is over.
  static int_type __first(__state &__s) {
    if (!__begin(__s)) return _Traits::eof();
    int_type __c = __s.__flags & ios_base::skipws ? __skip_spaces(__s) : __look(__s);
    if (__is_end(__c)) __leave(__s, __c), __end(__s, false);
    return __c;
  }

  // As `__first`, for a number. With noskipws, the end of the input is a number that is wrong, which stores 0.
  template <class _Number> static _TOPDECK_INLINE bool __first_of(__state &__s, int_type &__c, _Number &__value) {
    if (!(__s.__flags & ios_base::skipws) && !__s.__errors) __value = 0;
    return !__is_end(__c = __first(__s));
  }

  template <class _Given> static _TOPDECK_INLINE void __character(__state &__s, _Given &__value) {
    int_type __c = __first(__s);
    if (!__is_end(__c)) __take(__s, __c), __value = static_cast<_Given>(_Traits::to_char_type(__c));
  }

  template <class _Integer> static _TOPDECK_INLINE void __integer(__state &__s, _Integer &__value) {
    int_type __c;
    if (!__first_of(__s, __c, __value)) return;
    __value = static_cast<_Integer>(__digits(__s, __c, numeric_limits<_Integer>::max(), is_signed<_Integer>::value));
    __io::__report(__s);
  }

  static void __pointer(__state &__s, void *&__value) {
    __uses_integer_flags = true;
    ios_base::fmtflags __flags = __s.__flags;
    size_t __address = reinterpret_cast<size_t>(__value);
    __s.__flags = (__flags & ~ios_base::basefield) | ios_base::hex;
    __integer(__s, __address);
    __s.__flags = __flags;
    __value = reinterpret_cast<void *>(__address);
  }

  static void __boolean(__state &__s, bool &__value) {
    int_type __c;
    if (!__first_of(__s, __c, __value)) return;
    if (__uses_boolalpha && __s.__flags & ios_base::boolalpha) return __boolean_name(__s, __c, __value);
    __bits __number = __digits(__s, __c, __LONG_MAX__, true);
    __value = __number;
    __end(__s, __number <= 1);
  }

  template <class _Float> static void __float(__state &__s, _Float &__value) {
    int_type __c;
    if (!__first_of(__s, __c, __value)) return;
    const char *__text = __gather_float(__s, __c);
    if (__text) __io::__parse(__text, __value);
    else __value = 0;
    bool __overflows = __builtin_isinf(__value);
    if (__overflows) __value = __value < 0 ? -numeric_limits<_Float>::max() : numeric_limits<_Float>::max();
    __end(__s, __text && !__overflows);
  }

  template <class _Given> static void __word(__state &__s, _Given *__text, streamsize __room) {
    int_type __c = __first(__s);
    if (__is_end(__c)) return;
    if (__has_width(__s) && __s.__width > 0 && __s.__width < __room) __room = __s.__width;
    _Given *__next = __text;
    for (; --__room > 0 && __is_in_word(__s, __c); __c = __take_and_look(__s, __c))
      *__next++ = _Traits::to_char_type(__c);
    *__next = _Given();
    __s.__width = 0;
    if (__room > 0 || !__is_end(__c)) __leave(__s, __c);
    __end(__s, __next != __text);
  }

  template <class _String> static void __word(__state &__s, _String &__text) {
    int_type __c = __first(__s);
    if (__is_end(__c)) return;
    __text.clear();
    for (; __is_in_word(__s, __c); __c = __take_and_look(__s, __c)) {
      __text.push_back(_Traits::to_char_type(__c));
      if (__has_width(__s) && __text.size() == static_cast<size_t>(__s.__width)) {
        __take(__s, __c);
        __s.__width = 0;
        return;
      }
    }
    __s.__width = 0;
    __leave(__s, __c);
    __end(__s, !__text.empty());
  }

  template <class _String> static void __line(__state &__s, _String &__text, _Char __delimiter) {
    if (!__begin(__s)) return;
    __text.clear();
    int_type __c = __look(__s), __stop = _Traits::to_int_type(__delimiter);
    for (; !__is_end(__c) && __c != __stop; __c = __take_and_look(__s, __c))
      __text.push_back(_Traits::to_char_type(__c));
    if (__is_end(__c)) __leave(__s, __c), __end(__s, !__text.empty());
    else __take(__s, __c);
  }

  // For getline, which takes the delimiter and fails if the line is too long, and for get, which does neither.
  static void __line(__state &__s, _Char *__text, streamsize __room, _Char __delimiter, bool __is_whole) {
    __s.__count = 0;
    if (__room > 0) *__text = _Char();
    if (!__begin(__s)) return;
    streamsize __count = 0;
    int_type __c = __look(__s), __stop = _Traits::to_int_type(__delimiter);
    for (; __count + 1 < __room && !__is_end(__c) && __c != __stop; __c = __take_and_look(__s, __c))
      __text[__count++] = _Traits::to_char_type(__c);
    if (__room > 0) __text[__count] = _Char();
    bool __is_cut = __is_whole && !__is_end(__c) && __c != __stop;
    if (__is_whole && __c == __stop) __take(__s, __c), ++__count;
    else __leave(__s, __c);
    __s.__count = __count;
    __end(__s, __count && !__is_cut);
  }

  static int_type __get(__state &__s) {
    __s.__count = 0;
    if (!__begin(__s)) return _Traits::eof();
    int_type __c = __look(__s);
    if (__is_end(__c)) __leave(__s, __c), __end(__s, false);
    else __take(__s, __c), __s.__count = 1;
    return __c;
  }

  static int_type __peek(__state &__s) {
    __s.__count = 0;
    if (!__begin(__s)) return _Traits::eof();
    int_type __c = __look(__s);
    __leave(__s, __c);
    __io::__report(__s);
    return __c;
  }

  static void __ignore(__state &__s, streamsize __most, int_type __stop) {
    __s.__count = 0;
    if (!__begin(__s)) return;
    streamsize __count = 0;
    while (__count < __most) {
      int_type __c = __look(__s);
      if (__is_end(__c)) {
        __leave(__s, __c);
        break;
      }
      __take(__s, __c);
      ++__count;
      if (__c == __stop) break;
    }
    __s.__count = __count;
    __io::__report(__s);
  }

  static void __read(__state &__s, _Char *__text, streamsize __wanted) {
    __s.__count = 0;
    if (!__begin(__s)) return;
    streamsize __count = 0;
    if (!__is_direct(__s))
      __count = __io::__guarded(__s, __count, [&] { return __base::__buffer(__s)->sgetn(__text, __wanted); });
    else
      for (int_type __c; __count < __wanted && !__is_end(__c = __look(__s)); __take(__s, __c))
        __text[__count++] = _Traits::to_char_type(__c);
    __s.__count = __count;
    if (__count < __wanted) __leave(__s, _Traits::eof()), __end(__s, false);
  }

  // Gives back `__c`, or if that is the end, the last character taken.
  static void __give_back(__state &__s, int_type __c) {
    __s.__count = 0;
    __s.__errors &= ~ios_base::eofbit;
    if (!__begin(__s)) return;
    bool __succeeded;
    if (__is_direct(__s)) {
      __succeeded = __stdio<_Char>::__unget(__is_end(__c) ? __last_taken : __c, stdin);
      __last_taken = WEOF;
    } else {
      __succeeded = !__is_end(__io::__guarded(__s, _Traits::eof(), [&] {
        return __is_end(__c) ? __base::__buffer(__s)->sungetc()
                             : __base::__buffer(__s)->sputbackc(_Traits::to_char_type(__c));
      }));
    }
    if (!__succeeded) __io::__raise(__s, ios_base::badbit);
  }

  static _TOPDECK_INLINE bool __is_digit(int_type __c) { return __c >= '0' && __c <= '9'; }

private:
  static bool __is_space(const __state &__s, int_type __c) {
    if (!__has_locale(__s)) return __c == ' ' || (__c >= '\t' && __c <= '\r');
    return !__is_end(__c) && std::isspace(_Traits::to_char_type(__c), __s.__locale);
  }

  static bool __is_in_word(const __state &__s, int_type __c) { return !__is_end(__c) && !__is_space(__s, __c); }

  static bool __take_sign(__state &__s, int_type &__c) {
    bool __is_negative = __c == '-';
    if (__is_negative || __c == '+') __c = __take_and_look(__s, __c);
    return __is_negative;
  }

  // What is no digit gives 16 or more.
  static unsigned __digit_value(int_type __c) {
    if (!__uses_integer_flags || __c <= '9') return __c - '0';
    return __c >= 'a' ? __c - 'a' + 10 : __c >= 'A' ? __c - 'A' + 10 : 16;
  }

  // Takes the prefix that the stream's base allows. A zero in it counts as a digit unless an x follows.
  static unsigned __take_radix(__state &__s, int_type &__c, bool &__has_digits) {
    ios_base::fmtflags __chosen = __s.__flags & ios_base::basefield;
    unsigned __radix = __chosen == ios_base::hex ? 16 : __chosen == ios_base::oct ? 8 : 10;
    if (__c != '0' || (__chosen && __radix != 16)) return __radix;
    __c = __take_and_look(__s, __c);
    __has_digits = __c != 'x' && __c != 'X';
    if (__has_digits) return __chosen ? __radix : 8;
    __c = __take_and_look(__s, __c);
    return 16;
  }

  // Whether this parts the groups of digits. Their sizes are not checked.
  static _TOPDECK_INLINE bool __is_separator(const __state &__s, int_type __c) {
    if (!__has_locale(__s)) return false;
    const numpunct<_Char> &__marks = std::use_facet<numpunct<_Char> >(__s.__locale);
    return __c == _Traits::to_int_type(__marks.thousands_sep()) && !__marks.grouping().empty();
  }

  // What is out of range gives the nearest value of the type, and fails.
  static __bits __digits(__state &__s, int_type __c, __bits __most, bool __has_sign) {
    bool __is_negative = __take_sign(__s, __c), __has_digits = false, __fits = true;
    unsigned __radix = __uses_integer_flags ? __take_radix(__s, __c, __has_digits) : 10;
    if (__has_sign && __is_negative) ++__most;
    __bits __value = 0;
    for (;; __c = __take_and_look(__s, __c)) {
      if (__has_digits && __is_separator(__s, __c)) continue;
      unsigned __digit = __digit_value(__c);
      if (__digit >= __radix) break;
      __has_digits = true;
      if (__value <= (__most - __digit) / __radix) __value = __value * __radix + __digit;
      else __value = __most, __fits = false;
    }
    __leave(__s, __c);
    if (!__has_digits || !__fits) __s.__errors |= ios_base::failbit;
    return __is_negative && (__has_sign || __fits) ? -__value : __value;
  }

  static void __boolean_name(__state &__s, int_type __c, bool &__value) {
    if (!__has_locale(__s)) return __one_of_two(__s, __c, __value, "true", "false");
    const numpunct<_Char> &__names = std::use_facet<numpunct<_Char> >(__s.__locale);
    __one_of_two(__s, __c, __value, __names.truename().c_str(), __names.falsename().c_str());
  }

  template <class _Given>
  static void __one_of_two(__state &__s, int_type __c, bool &__value, const _Given *__yes, const _Given *__no) {
    // A name that the input no longer fits becomes null.
    for (;; __c = __look(__s)) {
      __yes = __yes && char_traits<_Given>::to_int_type(*__yes) == __c ? __yes + 1 : nullptr;
      __no = __no && char_traits<_Given>::to_int_type(*__no) == __c ? __no + 1 : nullptr;
      __value = __yes && !*__yes;
      if (!__yes && !__no) return __leave(__s, __c), __end(__s, false);
      __take(__s, __c);
      if (__value || (__no && !*__no)) return;
    }
  }

  // Null if what was taken is no number.
  static const char *__gather_float(__state &__s, int_type __c) {
    const long __huge_exponent = 100000000;
    int_type __point = '.';
    if (__has_locale(__s))
      __point = _Traits::to_int_type(std::use_facet<numpunct<_Char> >(__s.__locale).decimal_point());
    __float_text::__start(__take_sign(__s, __c));
    bool __has_digits = false;
    for (bool __is_fraction = false;; __c = __take_and_look(__s, __c)) {
      if (__is_digit(__c)) __float_text::__add_digit(__c, __is_fraction), __has_digits = true;
      else if (__c == __point && !__is_fraction) __is_fraction = true;
      else if (__is_fraction || !__has_digits || !__is_separator(__s, __c)) break;
    }
    long __exponent = 0;
    if (__has_digits && (__c == 'e' || __c == 'E')) {
      __c = __take_and_look(__s, __c);
      bool __is_negative = __take_sign(__s, __c);
      for (__has_digits = __is_digit(__c); __is_digit(__c); __c = __take_and_look(__s, __c))
        if (__exponent < __huge_exponent) __exponent = __exponent * 10 + (__c - '0');
      if (__is_negative) __exponent = -__exponent;
    }
    __leave(__s, __c);
    return __has_digits ? __float_text::__finish(__exponent) : nullptr;
  }
};

}

_LIBCPP_END_NAMESPACE_STD

_LIBCPP_POP_MACROS

#endif
