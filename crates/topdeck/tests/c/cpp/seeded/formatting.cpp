// Values of every type under random flags, to cout, which has no buffer, and to a string stream.
#include <bitset>
#include <iomanip>
#include <sstream>

#include "cases.h"

template <class T> void print(T value) {
  std::ostringstream text;
  choose_flags(text);
  text.width(pick({0, 0, 1, 7, 12, 30, -3}));
  text.precision(pick({6, 6, 0, 1, 3, 10, 17, 45, -1}));
  text.fill(pick({' ', '0', '*'}));
  std::cout.copyfmt(text);
  text << value << '|';
  std::cout << value << '|' << text.str() << '\n';
}

int main() {
  for (int round = 0; round < 150; round++) {
    print(short(any_bits()));
    print(uint16_t(any_bits()));
    print(int(any_bits()));
    print(unsigned(any_bits()));
    print((long long)any_bits());
    print((unsigned long long)any_bits());
    print(below(2) == 0);
    print(char('!' + below(90)));
    print(pick({"", "word", "a longer piece of text"}));
    print(std::string(below(15), 's'));
    print(std::bitset<9>(any_bits()));
    print(reinterpret_cast<void *>(uintptr_t(below(3) * 0xabcd0)));
    print(float(any_double()));
    print(any_double());
    print(any_double());
  }
}
