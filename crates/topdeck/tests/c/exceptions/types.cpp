// Which handlers catch which types, and what `typeid` says.

#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <initializer_list>
#include <typeinfo>

struct Base {
  int number = 1;
  int method() { return number; }
  virtual ~Base() = default;
};
struct Derived : Base {};
enum class Colour { red };
namespace outer {
template <class T, int N> struct Box {};
}

static void plain() {}
static void quiet() noexcept {}

template <class Handler> char catches(void (*thrower)()) {
  try {
    thrower();
  } catch (Handler) {
    return 'x';
  } catch (...) {
  }
  return '.';
}

template <class... Handlers> void row(void (*thrower)()) { (std::putchar(catches<Handlers>(thrower)), ...); }

static void try_handlers(void (*thrower)()) {
  row<int, const long &, Colour, Base &, Derived, Base *, const Base *, Derived *const &, void *, const void *, char *,
      const char *, Derived **, Base **, const Derived **, const Derived *const *, void (*)(),
      void (*)() noexcept, int Base::*, const int Base::*, int Derived::*, int (Base::*)(), decltype(nullptr)>(thrower);
  std::putchar('\n');
}

static void say_name(const std::type_info &type) {
  int status;
  char *readable = abi::__cxa_demangle(type.name(), nullptr, nullptr, &status);
  std::printf("%s %d %s\n", type.name(), status, readable);
  std::free(readable);
}

static Derived derived, *to_derived = &derived;
static Base base, *volatile bases[] = {&base, &derived, nullptr};

int main() {
  void (*throwers[])() = {
      [] { throw 1; },
      [] { throw 1L; },
      [] { throw Colour::red; },
      [] { throw Base(); },
      [] { throw Derived(); },
      [] { throw &derived; },
      [] { throw static_cast<const Derived *>(nullptr); },
      [] { throw "text"; },
      [] { throw &to_derived; },
      [] { throw nullptr; },
      [] { throw plain; },
      [] { throw quiet; },
      [] { throw &Base::number; },
      [] { throw &Base::method; },
  };
  for (auto thrower : throwers) try_handlers(thrower);

  try {
    throw nullptr;
  } catch (int Base::*member) {
    std::printf("%d\n", member == nullptr);
  }
  try {
    throw &derived;
  } catch (Base *pointer) {
    std::printf("%d\n", pointer == &derived);
  }

  for (Base *object : bases) try {
      say_name(typeid(*object));
      std::printf("%d %d\n", typeid(*object) == typeid(Derived), dynamic_cast<void *>(object) == object);
      std::printf("%d\n", dynamic_cast<Derived &>(*object).number);
    } catch (const std::exception &error) {
      std::printf("%s\n", error.what());
      say_name(*abi::__cxa_current_exception_type());
    }
  for (auto *type : {&typeid(unsigned long long), &typeid(const char *), &typeid(outer::Box<Colour *, 3>)}) say_name(*type);
  std::printf("%d\n", typeid(int).before(typeid(Base)) != typeid(Base).before(typeid(int)));
}
