// Moves characters to and from a stream's buffer, or for a standard stream, the C library. <streambuf> includes this.

#ifndef _TOPDECK_STREAMS_CHANNEL_H
#define _TOPDECK_STREAMS_CHANNEL_H

#include <cstdio>
#include <cwchar>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace __io {

// The C library's functions for one type of character.
template <class _Char> struct __stdio {
  static _TOPDECK_INLINE int __get() { return std::getchar(); }
  static _TOPDECK_INLINE int __get(FILE *__file) { return std::fgetc(__file); }
  static _TOPDECK_INLINE bool __unget(int __c, FILE *__file) { return std::ungetc(__c, __file) != EOF; }
  static _TOPDECK_INLINE bool __put(_Char __c) { return std::putchar(static_cast<unsigned char>(__c)) != EOF; }
  static _TOPDECK_INLINE bool __put(_Char __c, FILE *__file) {
    return std::fputc(static_cast<unsigned char>(__c), __file) != EOF;
  }
};

template <> struct __stdio<wchar_t> {
  static wint_t __get() { return __get(stdin); }
  static wint_t __get(FILE *__file) { return std::fgetwc(__file); }
  static bool __unget(wint_t __c, FILE *__file) { return std::ungetwc(__c, __file) != WEOF; }
  static bool __put(wchar_t __c) { return __put(__c, stdout); }
  static bool __put(wchar_t __c, FILE *__file) { return std::fputwc(__c, __file) != WEOF; }
};

_TOPDECK_INLINE FILE *__file_of(__device __which) {
  return __which == __standard_input ? stdin : __which == __standard_output ? stdout : stderr;
}

// Gives the new position, or -1.
streamoff __seek(FILE *__file, streamoff __offset, ios_base::seekdir __from);

// What unget gives back to the standard input. It is only written, and so dropped, in a program that has no unget.
extern wint_t __last_taken;

// What rdbuf gives for a standard stream. It holds nothing, and so keeps in step with the C library.
template <class _Char, class _Traits> class __stdio_buffer : public basic_streambuf<_Char, _Traits> {
  typedef typename _Traits::int_type int_type;
  typedef typename _Traits::pos_type pos_type;
  typedef typename _Traits::off_type off_type;
  __device __which_;

public:
  explicit __stdio_buffer(__device __which) : basic_streambuf<_Char, _Traits>(__own_buffer()), __which_(__which) {}

protected:
  int sync() override { return __which_ == __standard_input ? 0 : std::fflush(__file_of(__which_)); }
  int_type uflow() override { return __last_taken = __get(); }

  int_type underflow() override {
    int_type __c = __get();
    __stdio<_Char>::__unget(__c, stdin);
    return __c;
  }

  int_type pbackfail(int_type __c) override {
    if (this->__is_end(__c)) __c = __last_taken;
    __last_taken = WEOF;
    return __which_ == __standard_input && __stdio<_Char>::__unget(__c, stdin) ? __c : _Traits::eof();
  }

  int_type overflow(int_type __c) override {
    if (this->__is_end(__c)) return sync() ? __c : _Traits::not_eof(__c);
    return __stdio<_Char>::__put(_Traits::to_char_type(__c), __file_of(__which_)) ? __c : _Traits::eof();
  }

  pos_type seekoff(off_type __offset, ios_base::seekdir __from, ios_base::openmode) override {
    return __io::__seek(__file_of(__which_), __offset, __from);
  }

  pos_type seekpos(pos_type __position, ios_base::openmode __sides) override {
    return seekoff(__position, ios_base::beg, __sides);
  }

private:
  int_type __get() { return __which_ == __standard_input ? __stdio<_Char>::__get() : _Traits::eof(); }
};

template <class _Char, class _Traits> basic_streambuf<_Char, _Traits> *__standard_buffer(__device __which) {
  typedef __stdio_buffer<_Char, _Traits> __buffer;
  __attribute__((__no_destroy__)) static __buffer __input(__standard_input), __output(__standard_output),
      __error(__standard_error);
  return __which == __standard_input ? &__input : __which == __standard_output ? &__output : &__error;
}

// Makes a call of a buffer. An exception from it makes the stream bad.
template <class _Result, class _Call> _Result __guarded(__state &__s, _Result __failure, _Call __call) {
#ifdef __cpp_exceptions
  if (__uses_foreign_buffers) {
    try {
      return __call();
    } catch (...) {
      __s.__errors |= ios_base::badbit;
      if (__s.__exceptions & ios_base::badbit) throw;
      return __failure;
    }
  }
#endif
  return __call();
}

// Input looks at a character, and then takes it or leaves it. From the C library, to look is to read, and to leave is
// to push back. So a character that is taken is handled only once.
template <class _Char, class _Traits> struct __channel {
  typedef basic_streambuf<_Char, _Traits> __buffer_type;
  typedef typename _Traits::int_type int_type;

  static _TOPDECK_INLINE __buffer_type *__buffer(__state &__s) { return static_cast<__buffer_type *>(__s.__buffer); }
  static _TOPDECK_INLINE bool __is_end(int_type __c) { return _Traits::eq_int_type(__c, _Traits::eof()); }

  static int_type __look(__state &__s) {
    if (__is_direct(__s)) return __stdio<_Char>::__get();
    return __io::__guarded(__s, _Traits::eof(), [&] { return __buffer(__s)->sgetc(); });
  }

  static void __take(__state &__s, int_type __c) {
    if (__is_direct(__s)) __last_taken = __c;
    else __io::__guarded(__s, _Traits::eof(), [&] { return __buffer(__s)->sbumpc(); });
  }

  static _TOPDECK_INLINE int_type __take_and_look(__state &__s, int_type __c) {
    __take(__s, __c);
    return __look(__s);
  }

  static void __leave(__state &__s, int_type __c) {
    if (!__is_end(__c)) {
      if (__is_direct(__s)) __stdio<_Char>::__unget(__c, stdin);
    } else if (!__uses_foreign_buffers || !(__s.__errors & ios_base::badbit)) {
      __s.__errors |= ios_base::eofbit;
    }
  }

  static void __put_directly(__state &__s, _Char __c) {
    if (!(__s.__direct == __standard_error ? __stdio<_Char>::__put(__c, stderr) : __stdio<_Char>::__put(__c)))
      __s.__errors |= ios_base::badbit;
  }

  static void __put(__state &__s, _Char __c) {
    if (__is_direct(__s)) __put_directly(__s, __c);
    else if (__is_end(__io::__guarded(__s, _Traits::eof(), [&] { return __buffer(__s)->sputc(__c); })))
      __s.__errors |= ios_base::badbit;
  }

  static void __write(__state &__s, const _Char *__text, streamsize __count) {
    if (__is_direct(__s))
      for (const _Char *__end = __text + __count; __text < __end; ++__text) __put_directly(__s, *__text);
    else if (__io::__guarded(__s, __count, [&] { return __buffer(__s)->sputn(__text, __count); }) != __count)
      __s.__errors |= ios_base::badbit;
  }

  // Narrow text, to a wide stream.
  template <class _Narrow> static void __write(__state &__s, const _Narrow *__text, streamsize __count) {
    for (streamsize __i = 0; __i < __count; ++__i) __put(__s, static_cast<unsigned char>(__text[__i]));
  }

  static void __flush(__state &__s) {
    if (__s.__errors) return;
    int __result = __is_direct(__s) ? std::fflush(__s.__direct == __standard_error ? stderr : stdout)
                                    : __io::__guarded(__s, 0, [&] { return __buffer(__s)->pubsync(); });
    if (__result == -1) __s.__errors |= ios_base::badbit;
  }

  // The first thing that an operation does. Tells whether it may go on.
  static _TOPDECK_INLINE bool __is_ready(__state &__s) {
    if (__uses_flushing && __s.__tie && !__s.__errors) {
      // A direct stream has no buffer, and the host lets its output out before it waits for input.
      __state &__tied = *static_cast<basic_ostream<_Char, _Traits> *>(__s.__tie)->__output_state_;
      if (!__is_direct(__tied)) __flush(__tied);
    }
    return !__s.__errors;
  }
};

}

_LIBCPP_END_NAMESPACE_STD

#endif
