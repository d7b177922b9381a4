// Long multiplication in base 10⁹, printed with setw and setfill.
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <vector>
using namespace std;

struct Big : vector<uint32_t> {
  static const uint32_t BASE = 1000000000;
  Big(uint32_t n = 0) : vector(1, n) {}

  Big operator*(const Big &other) const {
    Big product;
    product.resize(size() + other.size());
    for (size_t i = 0; i < size(); i++) {
      uint64_t carry = 0;
      for (size_t j = 0; j < other.size() || carry; j++, carry /= BASE) {
        carry += product[i + j] + (j < other.size() ? uint64_t(at(i)) * other[j] : 0);
        product[i + j] = carry % BASE;
      }
    }
    while (product.size() > 1 && !product.back()) product.pop_back();
    return product;
  }

  string text() const {
    ostringstream out;
    out << back() << setfill('0');
    for (auto limb = rbegin() + 1; limb != rend(); ++limb) out << setw(9) << *limb;
    return out.str();
  }
};

int main() {
  Big factorial = 1, power = 3;
  for (int n = 2; n <= 100; n++) factorial = factorial * n;
  for (int i = 0; i < 8; i++) power = power * power;
  cout << factorial.text() << '\n' << setw(130) << power.text() << endl;
}
