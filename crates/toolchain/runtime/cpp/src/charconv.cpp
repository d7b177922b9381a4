// to_chars and from_chars for floats, and so std::format's floats, over the C library's exact printf and strtod.

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace {

template <class Float> Float parse_float(const char *text) {
  if constexpr (is_same_v<Float, float>) return strtof(text, nullptr);
  else return strtod(text, nullptr);
}

// Writes as much as fits.
struct Output {
  char *next, *end;
  bool fits = true;

  void put(char c, int count = 1) {
    for (; count > 0 && (fits = next != end); count--) *next++ = c;
  }
  void put(string_view text) {
    for (char c : text) put(c);
  }
  void put_exponent(char letter, int exponent, int least_digits) {
    char digits[8];
    put(letter);
    put({digits, static_cast<size_t>(snprintf(digits, sizeof digits, "%+0*d", least_digits + 1, exponent))});
  }
  to_chars_result result() const { return {next, fits ? errc() : errc::value_too_large}; }
};

// digits × 10^exponent
struct Decimal {
  unsigned long long digits;
  int exponent;

  static Decimal nearest(double value, int count) {
    char text[32], *next = text;
    snprintf(text, sizeof text, "%.*e", count - 1, value);
    unsigned long long digits = 0;
    for (; *next != 'e'; next++)
      if (*next != '.') digits = digits * 10 + (*next - '0');
    return {digits, atoi(next + 1) - (count - 1)};
  }

  template <class Float> bool reads_as(Float value) const {
    char text[32];
    snprintf(text, sizeof text, "%llue%d", digits, exponent);
    return parse_float<Float>(text) == value;
  }

  // The fewest digits that read back as the value, which is not negative.
  template <class Float> static Decimal shortest(Float value) {
    if (value == 0) return {0, 0};
    // A normal float keeps any decimal of digits10 digits, so a shorter one shows as zeros at the end.
    for (int count = isnormal(value) ? numeric_limits<Float>::digits10 : 1;; count++) {
      Decimal found = nearest(value, count);
      // Above a power of two the floats are twice as far apart, so there the farther neighbour may do.
      if (!found.reads_as(value) && (found.digits++, !found.reads_as(value))) continue;
      while (found.digits % 10 == 0) found.digits /= 10, found.exponent++;
      return found;
    }
  }
};

// printf ends with a null, for which the caller may have no room.
void put_printed(Output &out, double value, chars_format format, int precision) {
  auto print = [=](char *text, size_t room) {
    return format == chars_format::fixed        ? snprintf(text, room, "%.*f", precision, value)
           : format == chars_format::scientific ? snprintf(text, room, "%.*e", precision, value)
                                                : snprintf(text, room, "%.*g", precision, value);
  };
  size_t room = out.end - out.next, length = print(out.next, room);
  if (length == room) {
    string text(length, '\0');
    print(text.data(), length + 1);
    return out.put(text);
  }
  out.fits = length < room;
  out.next += min(length, room);
}

// A negative precision asks for all the digits that are not zeros at the end.
template <class Float> void put_hexadecimal(Output &out, Float value, int precision) {
  using Limits = numeric_limits<Float>;
  constexpr int FRACTION_DIGITS = (Limits::digits + 2) / 4;
  int exponent = value == 0 ? 0 : max(ilogb(value), Limits::min_exponent - 1), count = FRACTION_DIGITS;
  if (precision >= 0) count = min(count, precision);
  auto digits = static_cast<unsigned long long>(nearbyint(ldexp(static_cast<double>(value), 4 * count - exponent)));
  while (precision < 0 && count && digits % 16 == 0) digits /= 16, count--;
  char text[FRACTION_DIGITS + 2];
  snprintf(text, sizeof text, "%0*llx", count + 1, digits);
  out.put(text[0]);
  if (count || precision > 0) out.put('.'), out.put(text + 1), out.put('0', precision - count);
  out.put_exponent('p', exponent, 1);
}

template <class Float> void put_shortest(Output &out, Float value, chars_format format) {
  Decimal decimal = Decimal::shortest(value);
  char room[24];
  string_view digits(room, to_chars(room, end(room), decimal.digits).ptr);
  int count = static_cast<int>(digits.size()), whole = count + decimal.exponent;
  bool is_fixed = format == chars_format::fixed;
  if (format == chars_format::general) {
    is_fixed = whole > -4 && whole <= 6; // As %g chooses.
  } else if (format == chars_format()) {
    int fixed_length = whole >= count ? whole : count + 1 + max(1 - whole, 0);
    is_fixed = fixed_length <= count + (count > 1) + static_cast<int>(sizeof "e+00" - 1);
  }
  if (!is_fixed) {
    out.put(digits[0]);
    if (count > 1) out.put('.'), out.put(digits.substr(1));
    out.put_exponent('e', whole - 1, 2);
  } else if (whole >= count) {
    put_printed(out, value, chars_format::fixed, 0);
  } else if (whole > 0) {
    out.put(digits.substr(0, whole)), out.put('.'), out.put(digits.substr(whole));
  } else {
    out.put("0."), out.put('0', -whole), out.put(digits);
  }
}

constexpr int SHORTEST = -1, USUAL_PRECISION = 6;

template <class Float> to_chars_result float_to_chars(Output out, Float value, chars_format format, int precision) {
  if (signbit(value)) out.put('-'), value = -value;
  if (!isfinite(value)) out.put(isinf(value) ? "inf" : "nan");
  else if (format == chars_format::hex) put_hexadecimal(out, value, precision);
  else if (precision == SHORTEST) put_shortest(out, value, format);
  else put_printed(out, value, format, precision);
  return out.result();
}

}

#define TO_CHARS(Given, Float)                                                                          \
  to_chars_result to_chars(char *first, char *last, Given value) {                                      \
    return float_to_chars<Float>({first, last}, value, chars_format(), SHORTEST);                       \
  }                                                                                                     \
  to_chars_result to_chars(char *first, char *last, Given value, chars_format format) {                 \
    return float_to_chars<Float>({first, last}, value, format, SHORTEST);                               \
  }                                                                                                     \
  to_chars_result to_chars(char *first, char *last, Given value, chars_format format, int precision) {  \
    if (precision < 0) precision = format == chars_format::hex ? SHORTEST : USUAL_PRECISION;            \
    return float_to_chars<Float>({first, last}, value, format, precision);                              \
  }

TO_CHARS(float, float)
TO_CHARS(double, double)
TO_CHARS(long double, double)
#undef TO_CHARS

#if _LIBCPP_VERSION >= 200000

template <class Float>
__from_chars_result<Float> __from_chars_floating_point(_LIBCPP_NOESCAPE const char *first,
                                                       _LIBCPP_NOESCAPE const char *last, chars_format format) {
  const char *next = first;
  auto take = [&](string_view word) {
    auto is_same = [](char wanted, unsigned char found) { return wanted == tolower(found); };
    bool is_there = word.size() <= static_cast<size_t>(last - next) && equal(word.begin(), word.end(), next, is_same);
    if (is_there) next += word.size();
    return is_there;
  };
  auto take_all = [&](auto is_wanted) {
    const char *start = next;
    while (next != last && is_wanted(static_cast<unsigned char>(*next))) next++;
    return next != start;
  };
  constexpr __from_chars_result<Float> INVALID = {0, 0, errc::invalid_argument};

  Float sign = take("-") ? -1 : 1;
  const char *start = next;
  if (take("infinity") || take("inf")) return {sign * numeric_limits<Float>::infinity(), next - first, errc()};
  if (take("nan")) {
    const char *bare = next;
    if (!(take("(") && (take_all([](int c) { return isalnum(c) || c == '_'; }), take(")")))) next = bare;
    return {copysign(numeric_limits<Float>::quiet_NaN(), sign), next - first, errc()};
  }

  bool is_hex = format == chars_format::hex, is_zero = true;
  auto is_digit = [&](int c) { return (is_hex ? isxdigit(c) : isdigit(c)) && (is_zero &= c == '0', true); };
  bool has_whole = take_all(is_digit), has_fraction = take(".") && take_all(is_digit);
  if (!has_whole && !has_fraction) return INVALID;
  const char *digits_end = next;
  bool has_exponent = format != chars_format::fixed && take(is_hex ? "p" : "e") &&
                      (take("+") || take("-"), take_all([](int c) { return isdigit(c); }));
  if (!has_exponent && format == chars_format::scientific) return INVALID;
  if (!has_exponent) next = digits_end;

  Float value = parse_float<Float>(string(is_hex ? "0x" : "").append(start, next).c_str());
  return {sign * value, next - first, isinf(value) || (value == 0 && !is_zero) ? errc::result_out_of_range : errc()};
}

template __from_chars_result<float> __from_chars_floating_point(_LIBCPP_NOESCAPE const char *,
                                                                _LIBCPP_NOESCAPE const char *, chars_format);
template __from_chars_result<double> __from_chars_floating_point(_LIBCPP_NOESCAPE const char *,
                                                                 _LIBCPP_NOESCAPE const char *, chars_format);

#endif

_LIBCPP_END_NAMESPACE_STD
