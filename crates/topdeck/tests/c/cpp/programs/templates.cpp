// Variadic templates, folds, tuples and constexpr.
#include <array>
#include <iostream>
#include <string>
#include <tuple>
#include <type_traits>
#include <variant>

template <int N> constexpr auto primes() {
  std::array<int, N> found{};
  for (int n = 2, count = 0; count < N; n++) {
    int i = 0;
    while (i < count && n % found[i]) i++;
    if (i == count) found[count++] = n;
  }
  return found;
}

template <class T, class = void> constexpr bool is_range = false;
template <class T> constexpr bool is_range<T, std::void_t<typename T::iterator>> = !std::is_same_v<T, std::string>;

template <class T> void show(const T &value) {
  if constexpr (is_range<T>)
    for (auto &part : value) show(part);
  else std::cout << value << ' ';
}

template <class... All> void show(const std::tuple<All...> &all) {
  std::apply([](auto &...parts) { (show(parts), ...); }, all);
}

template <class... Cases> struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases> Overloaded(Cases...) -> Overloaded<Cases...>;

template <class Derived> struct Counted {
  static inline int made = 0;
  Counted() { made++; }
};
struct Apple : Counted<Apple> {} apples[3];
struct Pear : Counted<Pear> {} pear;

int main() {
  show(std::tuple_cat(std::make_tuple(1u, 'c', 2.5f, std::string("text")), std::tuple(primes<8>(), true, nullptr)));
  std::variant<int, std::string, double> values[] = {42, "answer", 4.2};
  for (auto &value : values)
    std::visit(Overloaded{[](std::string &s) { show(s + "!"); }, [](auto n) { show(n * 2); }}, value);
  std::cout << Apple::made << Pear::made << std::endl;
}
