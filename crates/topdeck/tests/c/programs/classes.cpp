// The parts of C++ that need the compiler's or the runtime's help.

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <new>
#include <utility>

struct Noisy {
  int id;
  Noisy(int id = 0) : id(id) { std::printf("+%d ", id); }
  Noisy(Noisy &&other) : id(std::exchange(other.id, -1)) {}
  ~Noisy() { std::printf("-%d ", id); }
};

static Noisy before_main(1), also_before(2);

static int local_static() {
  static Noisy once(3);
  return once.id++;
}

struct Base {
  int shared = 10;
  virtual int value() const = 0;
  virtual ~Base() = default;
};
struct Left : virtual Base {
  int left = 1;
  int plain() const { return left; }
};
struct Right : virtual Base {
  int right = 2;
  virtual int other() const { return right; }
};
struct Diamond : Left, Right {
  Noisy member{4};
  int value() const override { return shared + left + right; }
  int other() const override { return -right; }
};

struct alignas(64) Aligned {
  char bytes[3];
};

template <class F, class... Values> auto fold(F combine, Values... values) { return (combine(values) + ...); }

int main() {
  local_static();
  std::printf("%d\n", local_static());

  Diamond *volatile diamond = new Diamond;
  Right *right = diamond;
  int (Diamond::*volatile methods[])() const = {&Diamond::value, &Left::plain, &Right::other};
  for (int i = 0; i < 3; i++) std::printf("%d ", (diamond->*methods[i])());
  std::printf("%d %d\n", right->other(), right->value());
  delete right;

  delete[] new Noisy[2]{5, 6};
  alignas(Noisy) char place[sizeof(Noisy)];
  (new (place) Noisy(Noisy(7)))->~Noisy();
  Aligned *volatile aligned = new Aligned;
  char *volatile too_large = new (std::nothrow) char[1 << 30];
  for (int i = 0; too_large && i < 1 << 30; i++) too_large[i] = 1;
  std::printf("%d %d\n", int(reinterpret_cast<std::uintptr_t>(aligned) % 64), too_large == nullptr);
  delete aligned;

  double scale = std::abs(-0.5);
  auto [sum, size] = std::make_pair(fold([&](auto n) { return n * scale; }, 1, 2.5f, 'a'), sizeof std::sqrt(2.0f));
  std::printf("%g %d\n", sum, int(size));
}
