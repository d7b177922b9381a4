// Reads a time for get_time. The C library's strptime would need the whole text in advance.

#ifndef _TOPDECK_STREAMS_TIME_SCANNER_H
#define _TOPDECK_STREAMS_TIME_SCANNER_H

#include <__streams/scanner.h>
#include <ctime>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace __io {

// Sets the days of the week and of the year from the date.
void __complete_date(tm &__time);

template <class _Char, class _Traits> class __time_scanner {
  typedef __scanner<_Char, _Traits> __scan;

  __state &__s_;
  tm &__time_;
  typename _Traits::int_type __c_;
  bool __has_date_ = false, __has_weekday_ = false, __is_afternoon_ = false, __has_half_day_ = false;

  __time_scanner(__state &__s, tm &__time) : __s_(__s), __time_(__time), __c_(__scan::__first(__s)) {}

  void __next() { __c_ = __scan::__take_and_look(__s_, __c_); }
  static bool __is_space(int __c) { return __c == ' ' || (__c >= '\t' && __c <= '\r'); }
  static int __folded(int __c) { return __c >= 'A' && __c <= 'Z' ? __c - 'A' + 'a' : __c; }

  bool __spaces() {
    while (__is_space(__c_)) __next();
    return true;
  }

  bool __literal(int __wanted) { return __folded(__c_) == __folded(__wanted) && (__next(), true); }

  bool __number(int &__field, int __least, int __most, int __origin = 0) {
    int __value = 0;
    if (!__scan::__is_digit(__c_)) return false;
    for (int __places = __most; __places && __scan::__is_digit(__c_); __places /= 10, __next())
      __value = __value * 10 + (__c_ - '0');
    return __value >= __least && __value <= __most && (__field = __value - __origin, true);
  }

  // Takes a whole name, or its first three letters. In the list, each name ends in a space.
  bool __name(int &__field, const char *__names) {
    const int __short_length = 3;
    char __start[__short_length];
    int __length = 0;
    for (int __index = 0; *__names; ++__index) {
      if (char_traits<char>::compare(__names, __start, __length) == 0) {
        for (; __names[__length] != ' ' && __literal(__names[__length]); ++__length)
          if (__length < __short_length) __start[__length] = __names[__length];
        if (__length == __short_length || __names[__length] == ' ') return __field = __index, true;
        if (__length > __short_length) return false;
      }
      while (*__names++ != ' ') {}
    }
    return false;
  }

  bool __conversion(int __letter) {
    const int __first_short_year = 69;
    int __value;
    switch (__letter) {
      case 'a':
      case 'A':
        __has_weekday_ = true;
        return __name(__time_.tm_wday, "sunday monday tuesday wednesday thursday friday saturday ");
      case 'b':
      case 'B':
      case 'h':
        __has_date_ = true;
        return __name(__time_.tm_mon,
                      "january february march april may june july august september october november december ");
      case 'p': return __name(__value, "am pm ") && (__is_afternoon_ = __value, true);
      case 'd':
      case 'e': return __has_date_ = true, __spaces(), __number(__time_.tm_mday, 1, 31);
      case 'm': return __has_date_ = true, __number(__time_.tm_mon, 1, 12, 1);
      case 'Y': return __has_date_ = true, __number(__time_.tm_year, 0, 9999, 1900);
      case 'y':
        __has_date_ = true;
        return __number(__value, 0, 99) && (__time_.tm_year = __value + (__value < __first_short_year ? 100 : 0), true);
      case 'j': return __number(__time_.tm_yday, 1, 366, 1);
      case 'w': return __has_weekday_ = true, __number(__time_.tm_wday, 0, 6);
      case 'H': return __number(__time_.tm_hour, 0, 23);
      case 'I': return __has_half_day_ = true, __number(__time_.tm_hour, 1, 12);
      case 'M': return __number(__time_.tm_min, 0, 59);
      case 'S': return __number(__time_.tm_sec, 0, 60);
      case 'c': return __match("%a %b %e %T %Y");
      case 'D':
      case 'x': return __match("%m/%d/%y");
      case 'F': return __match("%Y-%m-%d");
      case 'r': return __match("%I:%M:%S %p");
      case 'R': return __match("%H:%M");
      case 'T':
      case 'X': return __match("%H:%M:%S");
      case 'n':
      case 't': return __spaces();
      case '%': return __literal('%');
      default: return false;
    }
  }

  template <class _Given> bool __match(const _Given *__format) {
    for (; *__format; ++__format) {
      if (*__format != '%') {
        if (!(__is_space(*__format) ? __spaces() : __literal(*__format))) return false;
        continue;
      }
      if (*++__format == 'E' || *__format == 'O') ++__format;
      if (!__conversion(*__format)) return false;
    }
    return true;
  }

public:
  static void __read(__state &__s, tm &__time, const _Char *__format) {
    __time_scanner __it(__s, __time);
    if (__scan::__is_end(__it.__c_)) return;
    bool __succeeded = __it.__match(__format);
    if (__it.__has_half_day_) __time.tm_hour = __time.tm_hour % 12 + (__it.__is_afternoon_ ? 12 : 0);
    if (__succeeded && __it.__has_date_) {
      int __weekday = __time.tm_wday;
      __io::__complete_date(__time);
      if (__it.__has_weekday_) __time.tm_wday = __weekday;
    }
    __scan::__leave(__s, __it.__c_);
    __scan::__end(__s, __succeeded);
  }
};

}

_LIBCPP_END_NAMESPACE_STD

#endif
