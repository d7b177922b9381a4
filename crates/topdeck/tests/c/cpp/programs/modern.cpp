// C++20: concepts, ranges, span, the three-way comparison and a coroutine.
#include <algorithm>
#include <bit>
#include <compare>
#include <concepts>
#include <coroutine>
#include <iostream>
#include <numbers>
#include <ranges>
#include <span>
#include <sstream>
#include <vector>

struct Version {
  int major, minor;
  std::string tag;
  auto operator<=>(const Version &) const = default;
};

template <std::integral T> T total(std::span<const T> all) { return all.empty() ? 0 : all[0] + total(all.subspan(1)); }

struct Generator {
  struct promise_type {
    int value;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int given) { return value = given, std::suspend_always(); }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> handle;
  ~Generator() { handle.destroy(); }
};

Generator collatz(int n) {
  for (; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) co_yield n;
}

int main() {
  namespace views = std::views;
  std::vector<Version> versions = {{2, 0, "beta"}, {1, 10, ""}, {2, 0, "alpha"}, {.major = 1, .minor = 9}};
  std::ranges::sort(versions);
  for (auto &v : versions | views::reverse)
    std::cout << v.major << '.' << v.minor << v.tag << v.tag.ends_with("ta") << ' ';
  std::vector<int> numbers;
  auto squares = views::iota(1) | views::transform([](int n) { return n * n; });
  for (int n : squares | views::filter([](int n) { return n % 3 == 1; }) | views::take(6)) numbers.push_back(n);
  std::istringstream more("5 6 seven");
  std::ranges::copy(views::istream<int>(more), std::back_inserter(numbers));
  std::erase(numbers, 16);
  std::cout << total<int>(numbers) << ' ' << std::bit_ceil(100u) << ' ' << std::numbers::pi << '\n';
  for (Generator steps = collatz(6); steps.handle(), !steps.handle.done();)
    std::cout << steps.handle.promise().value << ' ';
  std::cout << std::endl;
}
