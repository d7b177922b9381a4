// The facets of the C locale that streams, <format>, <regex> and <filesystem> use. <__locale> includes this.

#ifndef _TOPDECK_STREAMS_FACETS_H
#define _TOPDECK_STREAMS_FACETS_H

_LIBCPP_BEGIN_NAMESPACE_STD

class ctype_base {
public:
  typedef unsigned short mask;
  static const mask space = 1, print = 2, cntrl = 4, upper = 8, lower = 16, alpha = 32, digit = 64, punct = 128,
                    xdigit = 256, blank = 512, __regex_word = 1024, alnum = alpha | digit, graph = alnum | punct;

protected:
  static mask __classify(char __c);
  static mask __classify(wchar_t __c);
  static char __upper(char __c) { return static_cast<char>(std::toupper(static_cast<unsigned char>(__c))); }
  static char __lower(char __c) { return static_cast<char>(std::tolower(static_cast<unsigned char>(__c))); }
  static wchar_t __upper(wchar_t __c) { return static_cast<wchar_t>(std::towupper(__c)); }
  static wchar_t __lower(wchar_t __c) { return static_cast<wchar_t>(std::towlower(__c)); }
};

// What ctype<char> has in common with the others. `_Facet` says which classes a character is in.
template <class _Facet, class _Char> class __ctype : public locale::facet, public ctype_base {
  mask __of(_Char __c) const { return static_cast<const _Facet *>(this)->__classes(__c); }

public:
  typedef _Facet __standard;
  typedef _Char char_type;
  static locale::id id;

  bool is(mask __m, _Char __c) const { return __of(__c) & __m; }
  const _Char *is(const _Char *__first, const _Char *__last, mask *__out) const {
    while (__first != __last) *__out++ = __of(*__first++);
    return __last;
  }
  const _Char *scan_is(mask __m, const _Char *__first, const _Char *__last) const {
    while (__first != __last && !is(__m, *__first)) ++__first;
    return __first;
  }
  const _Char *scan_not(mask __m, const _Char *__first, const _Char *__last) const {
    while (__first != __last && is(__m, *__first)) ++__first;
    return __first;
  }

  _Char toupper(_Char __c) const { return do_toupper(__c); }
  _Char tolower(_Char __c) const { return do_tolower(__c); }
  _Char widen(char __c) const { return do_widen(__c); }
  char narrow(_Char __c, char __other) const { return do_narrow(__c, __other); }
  const _Char *toupper(_Char *__first, const _Char *__last) const { return do_toupper(__first, __last); }
  const _Char *tolower(_Char *__first, const _Char *__last) const { return do_tolower(__first, __last); }
  const char *widen(const char *__first, const char *__last, _Char *__out) const {
    while (__first != __last) *__out++ = do_widen(*__first++);
    return __last;
  }
  const _Char *narrow(const _Char *__first, const _Char *__last, char __other, char *__out) const {
    while (__first != __last) *__out++ = do_narrow(*__first++, __other);
    return __last;
  }

protected:
  explicit __ctype(size_t __refs) : facet(__refs) {}

  virtual _Char do_toupper(_Char __c) const { return __upper(__c); }
  virtual _Char do_tolower(_Char __c) const { return __lower(__c); }
  virtual _Char do_widen(char __c) const { return __c; }
  virtual char do_narrow(_Char __c, char __other) const {
    return sizeof __c == 1 || static_cast<unsigned>(__c) < 128 ? static_cast<char>(__c) : __other;
  }
  virtual const _Char *do_toupper(_Char *__first, const _Char *__last) const {
    for (; __first != __last; ++__first) *__first = do_toupper(*__first);
    return __last;
  }
  virtual const _Char *do_tolower(_Char *__first, const _Char *__last) const {
    for (; __first != __last; ++__first) *__first = do_tolower(*__first);
    return __last;
  }
};

template <class _Facet, class _Char> locale::id __ctype<_Facet, _Char>::id;

template <class _Char> class ctype : public __ctype<ctype<_Char>, _Char> {
public:
  explicit ctype(size_t __refs = 0) : __ctype<ctype, _Char>(__refs) {}
  ctype_base::mask __classes(_Char __c) const { return this->__classify(__c); }
};

template <> class ctype<char> : public __ctype<ctype<char>, char> {
  const mask *__table_;
  bool __owns_table_;

public:
  static const size_t table_size = 256;

  explicit ctype(const mask *__table = nullptr, bool __owns = false, size_t __refs = 0)
      : __ctype(__refs), __table_(__table), __owns_table_(__owns) {}

  const mask *table() const _NOEXCEPT { return __table_ ? __table_ : classic_table(); }
  static const mask *classic_table() _NOEXCEPT;
  mask __classes(char __c) const { return __table_ ? __table_[static_cast<unsigned char>(__c)] : __classify(__c); }

protected:
  ~ctype() override {
    if (__owns_table_) delete[] __table_;
  }
};

#define _TOPDECK_CLASSIFIER(__class)                                          \
  template <class _Char> bool is##__class(_Char __c, const locale &__where) { \
    return std::use_facet<ctype<_Char> >(__where).is(ctype_base::__class, __c); \
  }
_TOPDECK_CLASSIFIER(space) _TOPDECK_CLASSIFIER(print) _TOPDECK_CLASSIFIER(cntrl) _TOPDECK_CLASSIFIER(upper)
_TOPDECK_CLASSIFIER(lower) _TOPDECK_CLASSIFIER(alpha) _TOPDECK_CLASSIFIER(digit) _TOPDECK_CLASSIFIER(punct)
_TOPDECK_CLASSIFIER(xdigit) _TOPDECK_CLASSIFIER(alnum) _TOPDECK_CLASSIFIER(graph) _TOPDECK_CLASSIFIER(blank)
#undef _TOPDECK_CLASSIFIER

template <class _Char> _Char toupper(_Char __c, const locale &__where) {
  return std::use_facet<ctype<_Char> >(__where).toupper(__c);
}
template <class _Char> _Char tolower(_Char __c, const locale &__where) {
  return std::use_facet<ctype<_Char> >(__where).tolower(__c);
}

template <class _Char> class numpunct : public locale::facet {
public:
  typedef numpunct __standard;
  typedef _Char char_type;
  typedef basic_string<_Char> string_type;
  static locale::id id;

  explicit numpunct(size_t __refs = 0) : facet(__refs) {}

  _Char decimal_point() const { return do_decimal_point(); }
  _Char thousands_sep() const { return do_thousands_sep(); }
  string grouping() const { return do_grouping(); }
  string_type truename() const { return do_truename(); }
  string_type falsename() const { return do_falsename(); }

protected:
  virtual _Char do_decimal_point() const { return '.'; }
  virtual _Char do_thousands_sep() const { return ','; }
  virtual string do_grouping() const { return string(); }
  virtual string_type do_truename() const { return __widened("true"); }
  virtual string_type do_falsename() const { return __widened("false"); }

private:
  template <size_t _Size> static string_type __widened(const char (&__word)[_Size]) {
    return string_type(__word, __word + _Size - 1);
  }
};

template <class _Char> locale::id numpunct<_Char>::id;

template <class _Char> class collate : public locale::facet {
public:
  typedef collate __standard;
  typedef _Char char_type;
  typedef basic_string<_Char> string_type;
  static locale::id id;

  explicit collate(size_t __refs = 0) : facet(__refs) {}

  int compare(const _Char *__a, const _Char *__a_end, const _Char *__b, const _Char *__b_end) const {
    return do_compare(__a, __a_end, __b, __b_end);
  }
  string_type transform(const _Char *__first, const _Char *__last) const { return do_transform(__first, __last); }
  long hash(const _Char *__first, const _Char *__last) const { return do_hash(__first, __last); }

protected:
  virtual int do_compare(const _Char *__a, const _Char *__a_end, const _Char *__b, const _Char *__b_end) const {
    int __order = basic_string_view<_Char>(__a, __a_end - __a).compare(basic_string_view<_Char>(__b, __b_end - __b));
    return (__order > 0) - (__order < 0);
  }
  virtual string_type do_transform(const _Char *__first, const _Char *__last) const {
    return string_type(__first, __last);
  }
  virtual long do_hash(const _Char *__first, const _Char *__last) const {
    return static_cast<long>(std::hash<string_type>()(string_type(__first, __last)));
  }
};

template <class _Char> locale::id collate<_Char>::id;

_LIBCPP_END_NAMESPACE_STD

#include <__streams/unicode.h>

#endif
