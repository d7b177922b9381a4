// The members of std::string that libc++'s headers leave to the library, and its conversions to and from numbers.

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <stdexcept>
#include <string>
#include <utility>

_LIBCPP_BEGIN_NAMESPACE_STD

#define INSTANTIATE(...) template __VA_ARGS__;
_LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(INSTANTIATE, char)
_LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(INSTANTIATE, wchar_t)
#undef INSTANTIATE

template string operator+ <char, char_traits<char>, allocator<char>>(const char *, const string &);

namespace {

// The messages are the function's bare name, as in GCC's library.
template <class Result, class Char, class Parse, class... Base>
Result parse_number(const char *name, Parse parse, const basic_string<Char> &text, size_t *length, Base... base) {
  int earlier = exchange(errno, 0);
  Char *end;
  auto value = parse(text.c_str(), &end, base...);
  int error = exchange(errno, earlier);
  if (end == text.c_str()) __throw_invalid_argument(name);
  if (error == ERANGE || (is_integral_v<Result> && value != static_cast<Result>(value))) __throw_out_of_range(name);
  if (length) *length = end - text.c_str();
  return static_cast<Result>(value);
}

template <class Char, class Integer> basic_string<Char> spell_integer(Integer value) {
  make_unsigned_t<Integer> magnitude = value < 0 ? -static_cast<make_unsigned_t<Integer>>(value) : value;
  size_t length = value < 0 ? 2 : 1;
  for (auto rest = magnitude / 10; rest; rest /= 10) length++;
  basic_string<Char> text(length, '-');
  Char *digit = text.data() + length;
  do *--digit = static_cast<Char>('0' + magnitude % 10);
  while (magnitude /= 10);
  return text;
}

template <class Char> basic_string<Char> spell_float(double value) {
  char text[__DBL_MAX_10_EXP__ + sizeof "-0.000000"];
  return basic_string<Char>(text, text + snprintf(text, sizeof text, "%f", value));
}

}

#define CONVERSIONS(Char, to_text, from_text)                                           \
  PARSE_INTEGER(Char, int, stoi, from_text##l)                                          \
  PARSE_INTEGER(Char, long, stol, from_text##l)                                         \
  PARSE_INTEGER(Char, long long, stoll, from_text##ll)                                  \
  PARSE_INTEGER(Char, unsigned long, stoul, from_text##ul)                              \
  PARSE_INTEGER(Char, unsigned long long, stoull, from_text##ull)                       \
  PARSE_FLOAT(Char, float, stof, from_text##f)                                          \
  PARSE_FLOAT(Char, double, stod, from_text##d)                                         \
  PARSE_FLOAT(Char, long double, stold, from_text##ld)                                  \
  basic_string<Char> to_text(int n) { return spell_integer<Char>(n); }                  \
  basic_string<Char> to_text(long n) { return spell_integer<Char>(n); }                 \
  basic_string<Char> to_text(long long n) { return spell_integer<Char>(n); }            \
  basic_string<Char> to_text(unsigned n) { return spell_integer<Char>(n); }             \
  basic_string<Char> to_text(unsigned long n) { return spell_integer<Char>(n); }        \
  basic_string<Char> to_text(unsigned long long n) { return spell_integer<Char>(n); }   \
  basic_string<Char> to_text(float x) { return spell_float<Char>(x); }                  \
  basic_string<Char> to_text(double x) { return spell_float<Char>(x); }                 \
  basic_string<Char> to_text(long double x) { return spell_float<Char>(x); }

#define PARSE_INTEGER(Char, Result, name, parse)                                                               \
  Result name(const basic_string<Char> &text, size_t *length, int base) {                                      \
    return parse_number<Result>(#name, [](auto... all) { return parse(all...); }, text, length, base);         \
  }
#define PARSE_FLOAT(Char, Result, name, parse)                                                                 \
  Result name(const basic_string<Char> &text, size_t *length) {                                                \
    return parse_number<Result>(#name, [](auto... all) { return parse(all...); }, text, length);               \
  }

CONVERSIONS(char, to_string, strto)
CONVERSIONS(wchar_t, to_wstring, wcsto)

#undef CONVERSIONS
#undef PARSE_INTEGER
#undef PARSE_FLOAT

_LIBCPP_END_NAMESPACE_STD
