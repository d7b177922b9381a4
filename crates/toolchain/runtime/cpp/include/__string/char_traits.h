// GCC has traits for any type, so programs use basic_string<int> as a vector, and basic_string<uint8_t> for bytes.

#ifndef _TOPDECK_STRING_CHAR_TRAITS_H
#define _TOPDECK_STRING_CHAR_TRAITS_H

#include_next <__string/char_traits.h>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Char> struct char_traits {
  typedef _Char char_type;
  typedef unsigned long int_type;
  typedef streamoff off_type;
  typedef streampos pos_type;
  typedef mbstate_t state_type;

  static void assign(_Char &__to, const _Char &__from) { __to = __from; }
  static bool eq(const _Char &__a, const _Char &__b) { return __a == __b; }
  static bool lt(const _Char &__a, const _Char &__b) { return __a < __b; }

  static int compare(const _Char *__a, const _Char *__b, size_t __count) {
    for (; __count; --__count, ++__a, ++__b)
      if (lt(*__a, *__b) || lt(*__b, *__a)) return lt(*__a, *__b) ? -1 : 1;
    return 0;
  }

  static size_t length(const _Char *__text) {
    size_t __count = 0;
    while (!eq(__text[__count], _Char())) ++__count;
    return __count;
  }

  static const _Char *find(const _Char *__text, size_t __count, const _Char &__wanted) {
    for (; __count; --__count, ++__text)
      if (eq(*__text, __wanted)) return __text;
    return nullptr;
  }

  static _Char *move(_Char *__to, const _Char *__from, size_t __count) {
    return static_cast<_Char *>(__builtin_memmove(__to, __from, __count * sizeof(_Char)));
  }
  static _Char *copy(_Char *__to, const _Char *__from, size_t __count) { return move(__to, __from, __count); }

  static _Char *assign(_Char *__to, size_t __count, _Char __value) {
    while (__count) __to[--__count] = __value;
    return __to;
  }

  static _Char to_char_type(int_type __c) { return static_cast<_Char>(__c); }
  static int_type to_int_type(const _Char &__c) { return static_cast<int_type>(__c); }
  static bool eq_int_type(int_type __a, int_type __b) { return __a == __b; }
  static int_type eof() { return static_cast<int_type>(-1); }
  static int_type not_eof(int_type __c) { return __c == eof() ? 0 : __c; }
};

_LIBCPP_END_NAMESPACE_STD

#endif
