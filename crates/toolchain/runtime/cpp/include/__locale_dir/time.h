// The facet that prints times, over strftime. libc++'s <chrono> asks for this file.

#ifndef _TOPDECK_LOCALE_DIR_TIME_H
#define _TOPDECK_LOCALE_DIR_TIME_H

#include <__iterator/ostreambuf_iterator.h>
#include <__locale>
#include <ctime>
#include <ios>

_LIBCPP_BEGIN_NAMESPACE_STD

template <class _Char, class _Out = ostreambuf_iterator<_Char> > class time_put : public locale::facet {
public:
  typedef time_put __standard;
  typedef _Char char_type;
  typedef _Out iter_type;
  static locale::id id;

  explicit time_put(size_t __refs = 0) : facet(__refs) {}

  _Out put(_Out __out, ios_base &__stream, _Char __fill, const tm *__time, char __letter, char __modifier = 0) const {
    return do_put(__out, __stream, __fill, __time, __letter, __modifier);
  }

  _Out put(_Out __out, ios_base &__stream, _Char __fill, const tm *__time, const _Char *__next,
           const _Char *__end) const {
    while (__next != __end) {
      if (*__next != '%' || __next + 1 == __end) {
        *__out++ = *__next++;
        continue;
      }
      ++__next;
      char __modifier = (*__next == 'E' || *__next == 'O') && __next + 1 != __end ? static_cast<char>(*__next++) : 0;
      __out = do_put(__out, __stream, __fill, __time, static_cast<char>(*__next++), __modifier);
    }
    return __out;
  }

protected:
  virtual _Out do_put(_Out __out, ios_base &, _Char, const tm *__time, char __letter, char __modifier) const {
    const char __format[] = {'%', __modifier ? __modifier : __letter, __modifier ? __letter : '\0', '\0'};
    char __text[64]; // The longest, %c, has 24 characters and what a year may have beyond four.
    size_t __length = std::strftime(__text, sizeof __text, __format, __time);
    for (size_t __i = 0; __i < __length; ++__i) *__out++ = __text[__i];
    return __out;
  }
};

template <class _Char, class _Out> locale::id time_put<_Char, _Out>::id;

_LIBCPP_END_NAMESPACE_STD

#endif
