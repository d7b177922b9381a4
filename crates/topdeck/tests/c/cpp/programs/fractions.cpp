// Overloaded operators, with those of streams, and stream iterators.
#include <algorithm>
#include <iostream>
#include <iterator>
#include <numeric>
#include <set>
#include <vector>

class Fraction {
  long long top, bottom;

public:
  Fraction(long long a = 0, long long b = 1) : top(a / std::gcd(a, b)), bottom(b / std::gcd(a, b)) {
    if (bottom < 0) top = -top, bottom = -bottom;
  }
  friend Fraction operator+(Fraction a, Fraction b) {
    return {a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom};
  }
  friend Fraction operator*(Fraction a, Fraction b) { return {a.top * b.top, a.bottom * b.bottom}; }
  bool operator<(Fraction other) const { return top * other.bottom < other.top * bottom; }
  explicit operator double() const { return 1.0 * top / bottom; }

  friend std::ostream &operator<<(std::ostream &out, Fraction f) {
    return f.bottom == 1 ? out << f.top : out << f.top << '/' << f.bottom;
  }
  friend std::istream &operator>>(std::istream &in, Fraction &f) {
    long long a, b = 1;
    if (in >> a && in.peek() == '/' && in.ignore() >> b && b == 0) in.setstate(std::ios::failbit);
    if (in) f = Fraction(a, b);
    return in;
  }
};

int main() {
  std::vector<Fraction> all{std::istream_iterator<Fraction>(std::cin), {}};
  std::set<Fraction> sorted(all.begin(), all.end());
  std::copy(sorted.begin(), sorted.end(), std::ostream_iterator<Fraction>(std::cout, " < "));
  Fraction sum = std::accumulate(all.begin(), all.end(), Fraction());
  std::cout << "\nsum " << sum << " = " << double(sum) << "\nproduct "
            << std::accumulate(all.begin(), all.end(), Fraction(1), std::multiplies<>()) << '\n';
  std::cin.clear();
  std::cout << "left over:" << std::cin.rdbuf();
}
