// basic_ostream and its operators. Some of libc++'s headers ask for this file.

#ifndef _TOPDECK_OSTREAM_BASIC_OSTREAM_H
#define _TOPDECK_OSTREAM_BASIC_OSTREAM_H

#include <__fwd/memory.h>
#include <__streams/printer.h>
#include <ios>
#include <type_traits>

_LIBCPP_BEGIN_NAMESPACE_STD

template <size_t> class bitset;
template <class, class> class unique_ptr;
template <class> class shared_ptr;

template <class _Char, class _Traits> class basic_ostream : virtual public basic_ios<_Char, _Traits> {
  typedef basic_ios<_Char, _Traits> __ios;
  typedef basic_streambuf<_Char, _Traits> __buffer_type;

public:
  typedef _Char char_type;
  typedef _Traits traits_type;
  typedef typename _Traits::int_type int_type;
  typedef typename _Traits::pos_type pos_type;
  typedef typename _Traits::off_type off_type;

  typedef __io::__printer<_Char, _Traits> __print;
  // The same as in the virtual base, which takes more steps to reach.
  __io::__state *const __output_state_ = this->__state_;

  explicit basic_ostream(__buffer_type *__buffer) { this->init(__buffer); }
  basic_ostream(const basic_ostream &) = delete;
  basic_ostream &operator=(const basic_ostream &) = delete;

  class sentry {
    __io::__state &__s_;
    bool __is_ready_;

  public:
    explicit sentry(basic_ostream &__stream) : __s_(*__stream.__output_state_), __is_ready_(__print::__begin(__s_)) {}
    sentry(const sentry &) = delete;
    ~sentry() {
      if (__io::__uses_flushing && __s_.__flags & ios_base::unitbuf) __print::__flush(__s_);
    }
    explicit operator bool() const { return __is_ready_; }
  };

#define _TOPDECK_INSERTER(_Type, ...)                        \
  _TOPDECK_INLINE basic_ostream &operator<<(_Type __value) { \
    __VA_ARGS__;                                             \
    return *this;                                            \
  }
#define _TOPDECK_INTEGER_INSERTERS(_Type)                                                                       \
  _TOPDECK_INSERTER(_Type, __print::__signed_integer(*__output_state_, __value, static_cast<unsigned _Type>(-1))) \
  _TOPDECK_INSERTER(unsigned _Type, __print::__integer(*__output_state_, __value, 0))

  typedef basic_ostream &(*__stream_manipulator)(basic_ostream &);
  typedef __ios &(*__ios_manipulator)(__ios &);
  typedef ios_base &(*__base_manipulator)(ios_base &);

  _TOPDECK_INLINE basic_ostream &operator<<(__stream_manipulator __manipulate) { return __manipulate(*this); }
  _TOPDECK_INSERTER(__ios_manipulator, __value(*this))
  _TOPDECK_INSERTER(__base_manipulator, __value(*this))
  _TOPDECK_INSERTER(bool, __print::__boolean(*__output_state_, __value))
  _TOPDECK_INTEGER_INSERTERS(short)
  _TOPDECK_INTEGER_INSERTERS(int)
  _TOPDECK_INTEGER_INSERTERS(long)
  _TOPDECK_INTEGER_INSERTERS(long long)
  _TOPDECK_INSERTER(float, __print::__float(*__output_state_, __value))
  _TOPDECK_INSERTER(double, __print::__float(*__output_state_, __value))
  _TOPDECK_INSERTER(long double, __print::__float(*__output_state_, static_cast<double>(__value)))
  _TOPDECK_INSERTER(const void *, __print::__pointer(*__output_state_, __value))
#if _LIBCPP_STD_VER >= 17
  _TOPDECK_INSERTER(nullptr_t, (void)__value, __print::__c_string(*__output_state_, "nullptr"))
#endif
#if _LIBCPP_STD_VER >= 23
  _TOPDECK_INSERTER(const volatile void *, *this << const_cast<const void *>(__value))
#endif

#undef _TOPDECK_INSERTER
#undef _TOPDECK_INTEGER_INSERTERS

  basic_ostream &operator<<(__buffer_type *__source) {
    __io::__state &__s = *__output_state_;
    if (!__print::__begin(__s)) return *this;
    bool __any = false;
    for (int_type __c; __source && !__print::__is_end(__c = __source->sgetc()); __source->sbumpc(), __any = true) {
      __print::__put(__s, _Traits::to_char_type(__c));
      if (__s.__errors) break;
    }
    if (!__any) __s.__errors |= __source ? ios_base::failbit : ios_base::badbit;
    __print::__end(__s);
    return *this;
  }

  _TOPDECK_INLINE basic_ostream &put(_Char __c) {
    __print::__unformatted(*__output_state_, __c);
    return *this;
  }

  _TOPDECK_INLINE basic_ostream &write(const _Char *__text, streamsize __count) {
    __print::__unformatted(*__output_state_, __text, __count);
    return *this;
  }

  _TOPDECK_INLINE basic_ostream &flush() {
    __print::__flush(*__output_state_);
    __io::__report(*__output_state_);
    return *this;
  }

  pos_type tellp() { return this->fail() ? pos_type(-1) : this->rdbuf()->pubseekoff(0, ios_base::cur, ios_base::out); }

  basic_ostream &seekp(pos_type __position) {
    if (!this->fail() && this->rdbuf()->pubseekpos(__position, ios_base::out) == pos_type(-1))
      this->setstate(ios_base::failbit);
    return *this;
  }

  basic_ostream &seekp(off_type __offset, ios_base::seekdir __from) {
    if (!this->fail() && this->rdbuf()->pubseekoff(__offset, __from, ios_base::out) == pos_type(-1))
      this->setstate(ios_base::failbit);
    return *this;
  }

protected:
  basic_ostream() {}
  basic_ostream(basic_ostream &&__other) { this->move(__other); }
  basic_ostream &operator=(basic_ostream &&__other) { return swap(__other), *this; }
  void swap(basic_ostream &__other) { __ios::swap(__other); }
};

// A null string makes the stream bad, as in GCC's library.
#define _TOPDECK_STRING_INSERTER(_Char, _Given, _Read)                                                             \
  _TOPDECK_INLINE basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__os,                   \
                                                            const _Given *__text) {                                \
    if (__text)                                                                                                    \
      __io::__printer<_Char, _Traits>::__c_string(*__os.__output_state_, reinterpret_cast<const _Read *>(__text)); \
    else __io::__raise(*__os.__output_state_, ios_base::badbit);                                                   \
    return __os;                                                                                                   \
  }
#define _TOPDECK_CHARACTER_INSERTER(_Char, _Given)                                                           \
  _TOPDECK_INLINE basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__os, _Given __c) { \
    __io::__printer<_Char, _Traits>::__character(*__os.__output_state_, static_cast<_Char>(__c));            \
    return __os;                                                                                             \
  }

template <class _Char, class _Traits> _TOPDECK_STRING_INSERTER(_Char, _Char, _Char)
template <class _Char, class _Traits> _TOPDECK_STRING_INSERTER(_Char, char, char)
template <class _Traits> _TOPDECK_STRING_INSERTER(char, char, char)
template <class _Traits> _TOPDECK_STRING_INSERTER(char, signed char, char)
template <class _Traits> _TOPDECK_STRING_INSERTER(char, unsigned char, char)
template <class _Char, class _Traits> _TOPDECK_CHARACTER_INSERTER(_Char, _Char)
template <class _Char, class _Traits> _TOPDECK_CHARACTER_INSERTER(_Char, char)
template <class _Traits> _TOPDECK_CHARACTER_INSERTER(char, char)
template <class _Traits> _TOPDECK_CHARACTER_INSERTER(char, signed char)
template <class _Traits> _TOPDECK_CHARACTER_INSERTER(char, unsigned char)

#undef _TOPDECK_STRING_INSERTER
#undef _TOPDECK_CHARACTER_INSERTER

template <class _Char, class _Traits>
_TOPDECK_INLINE basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__os,
                                                          basic_string_view<_Char, _Traits> __text) {
  __io::__printer<_Char, _Traits>::__text(*__os.__output_state_, __text.data(), __text.size());
  return __os;
}

template <class _Char, class _Traits, class _Alloc>
_TOPDECK_INLINE basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__os,
                                                          const basic_string<_Char, _Traits, _Alloc> &__text) {
  __io::__printer<_Char, _Traits>::__text(*__os.__output_state_, __text.data(), __text.size());
  return __os;
}

template <class _Char, class _Traits, size_t _Size>
basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__os, const bitset<_Size> &__bits) {
  return __os << __bits.template to_string<_Char, _Traits>();
}

template <class _Char, class _Traits, class _Tp>
inline basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__os,
                                                 const shared_ptr<_Tp> &__pointer) {
  return __os << __pointer.get();
}

#if _LIBCPP_STD_VER >= 20
template <class _Char, class _Traits, class _Tp, class _Deleter>
auto operator<<(basic_ostream<_Char, _Traits> &__os, const unique_ptr<_Tp, _Deleter> &__pointer)
    -> decltype(__os << __pointer.get()) {
  return __os << __pointer.get();
}
#endif

template <class _Char, class _Traits>
basic_ostream<_Char, _Traits> &operator<<(basic_ostream<_Char, _Traits> &__os, const error_code &__code) {
  return __os << __code.category().name() << ':' << __code.value();
}

// A temporary stream. For a named one `_Stream` is a reference, which has no base.
template <class _Stream, class _Tp, __enable_if_t<is_base_of<ios_base, _Stream>::value, int> = 0,
          class = decltype(std::declval<_Stream &>() << std::declval<const _Tp &>())>
_Stream &&operator<<(_Stream &&__os, const _Tp &__value) {
  __os << __value;
  return std::move(__os);
}

template <class _Char, class _Traits>
_TOPDECK_INLINE basic_ostream<_Char, _Traits> &endl(basic_ostream<_Char, _Traits> &__os) {
  return __os.put('\n').flush();
}

template <class _Char, class _Traits>
_TOPDECK_INLINE basic_ostream<_Char, _Traits> &ends(basic_ostream<_Char, _Traits> &__os) {
  return __os.put(_Char());
}

template <class _Char, class _Traits>
_TOPDECK_INLINE basic_ostream<_Char, _Traits> &flush(basic_ostream<_Char, _Traits> &__os) {
  return __os.flush();
}

_LIBCPP_END_NAMESPACE_STD

#endif
