// Exceptions that the standard library throws, and that pass through it.

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Fragile {
  static inline int alive, copies_left = 1000;
  int value;
  Fragile(int value) : value(value) { alive++; }
  Fragile(const Fragile &other) : value(other.value) {
    if (!copies_left--) throw std::runtime_error("copy of " + std::to_string(value));
    alive++;
  }
  ~Fragile() { alive--; }
};

struct Refusal : std::invalid_argument {
  std::string who;
  Refusal(std::string who) : invalid_argument("refused by " + who), who(who) {}
};

static void attempt(const std::function<void()> &action) {
  try {
    action();
    std::puts("done");
  } catch (const Refusal &refusal) {
    std::printf("%s: %s\n", refusal.who.c_str(), refusal.what());
  } catch (const std::out_of_range &) {
    std::puts("out of range");
  } catch (const std::logic_error &) {
    std::puts("logic error");
  } catch (const std::runtime_error &error) {
    std::puts(error.what());
  } catch (const std::exception &) {
    std::puts("something else");
  }
}

int main() {
  std::vector<int> numbers{4, 2, 3};
  attempt([&] { numbers.at(2) = numbers.at(3); });
  attempt([&] { numbers.reserve(numbers.max_size() + 1); });
  attempt([] { std::printf("%d\n", std::map<std::string, int>{{"a", 1}}.at("b")); });
  attempt([] { std::puts(std::string("abc").substr(4).c_str()); });
  attempt([] { std::printf("%d\n", std::stoi("x")); });
  attempt(nullptr);
  attempt([&] {
    auto held = std::make_shared<Fragile>(1);
    std::sort(numbers.begin(), numbers.end(), [](int a, int b) { return a == 3 ? throw Refusal("the comparison") : a < b; });
  });
  std::vector<Fragile> fragile{1, 2, 3, 4};
  Fragile::copies_left = 0;
  attempt([&] { fragile.push_back(5); });
  std::printf("%zu %d\n", fragile.size(), Fragile::alive);
}
