// to_chars and from_chars of floats, which std::format also rests on.
#include <charconv>
#include <cmath>
#include <string_view>

#include "cases.h"

using namespace std;

template <class Float> void convert(Float value) {
  char text[400], *end = text + (below(6) ? sizeof text : below(12));
  auto format = pick({chars_format::general, chars_format::fixed, chars_format::scientific, chars_format::hex});
  // The libraries differ on the first hexadecimal digit of a subnormal number, and after rounding up to 2.
  int form = format == chars_format::hex ? isnormal(value) : below(3);
  if (form == 0) format = chars_format::general;
  auto [stop, error] = form == 0   ? to_chars(text, end, value)
                       : form == 1 ? to_chars(text, end, value, format)
                                   : to_chars(text, end, value, format, below(20));
  cout << form << ' ' << int(format) << ' ' << int(error) << ' ' << stop - text;
  if (error == errc()) {
    cout << ' ' << string_view(text, stop - text);
    Float back = 7;
    auto read = from_chars(text, stop - (below(4) == 0), back, format);
    cout << ' ' << read.ptr - text << ' ' << int(read.ec) << ' ' << hexfloat << back;
  }
  cout << '\n';
}

int main() {
  for (int round = 0; round < 200; round++) convert(any_double()), convert(float(any_double()));
}
