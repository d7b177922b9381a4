// Which destructors run, in which order, and which handler is reached.

#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <stdexcept>

static volatile int zero;

struct Noisy {
  const char *name;
  Noisy(const char *name) : name(name) { std::printf("+%s ", name); }
  Noisy(const Noisy &other) : name(other.name) { std::printf("=%s ", name); }
  ~Noisy() { std::printf("-%s/%d ", name, std::uncaught_exceptions()); }
};

static long long descend(int depth, int fails_at) {
  Noisy frame("frame");
  char room[depth + 1];
  room[depth] = char(depth);
  if (depth == fails_at) throw depth;
  return depth == 4 ? 1LL << 40 : descend(depth + 1, fails_at) + room[depth];
}

static void recursion() {
  for (int fails_at = zero; fails_at < 6; fails_at += 2) try {
      std::printf("%lld ", descend(0, fails_at));
      std::printf("%lld ", descend(3, 9));
    } catch (long) {
      std::printf("long ");
    } catch (int depth) {
      std::printf("caught %d ", depth);
    }
}

static void rethrowing() {
  try {
    try {
      Noisy local("local");
      throw Noisy("thrown");
    } catch (Noisy &first) {
      try {
        throw;
      } catch (Noisy copy) {
        copy.name = "copy";
      }
      first.name = "changed";
      try {
        throw 2.5;
      } catch (...) {
      }
      throw;
    }
  } catch (const Noisy &second) {
    std::printf("%s ", second.name);
  }
}

static void replacing() {
  try {
    try {
      throw Noisy("first");
    } catch (...) {
      throw Noisy("second");
    }
  } catch (Noisy &) {
    std::printf("caught ");
  }
}

struct Busy {
  ~Busy() {
    try {
      Noisy inner("inner");
      throw 'x';
    } catch (char letter) {
      std::printf("%c ", letter);
    }
    try {
      throw;
    } catch (int number) {
      std::printf("handling %d ", number);
    }
  }
};

static void throwing_while_unwinding() {
  try {
    try {
      throw 7;
    } catch (int) {
      Noisy last("last");
      Busy busy;
      throw;
    }
  } catch (int number) {
    std::printf("caught %d ", number);
  }
}

struct Counted {
  static inline int count;
  Noisy member{"member"};
  Counted() {
    if (++count % 3 == 0) throw count;
  }
};

struct Whole : Noisy {
  Counted parts[3];
  Whole() try : Noisy("base") {
  } catch (int) {
    std::printf("constructor ");
  }
};

static int initialise() {
  static int attempts;
  if (++attempts < 3) throw attempts;
  return attempts;
}

static void constructors() {
  try {
    delete new Whole;
  } catch (int count) {
    std::printf("at %d ", count);
  }
  try {
    delete[] new Counted[5 + zero];
  } catch (int count) {
    std::printf("at %d ", count);
  }
  for (int i = 0; i < 4; i++) try {
      static int once = initialise();
      std::printf("once %d ", once);
    } catch (int attempt) {
      std::printf("attempt %d ", attempt);
    }
}

struct Shape {
  virtual double area() const = 0;
  virtual ~Shape() = default;
};
struct Square : Shape {
  double area() const override { return 4; }
};
struct Blob : Shape {
  double area() const override { throw std::domain_error("no area"); }
};

static void pointers_to_functions() {
  Square square;
  Blob blob;
  const Shape *shapes[] = {&square, &blob, &square};
  for (int i = zero; i < 3; i++) try {
      std::printf("%g ", shapes[i]->area());
    } catch (const std::logic_error &error) {
      std::printf("%s ", error.what());
    }
  int numbers[] = {3, 1, 13, 2};
  try {
    std::qsort(numbers, 4, sizeof *numbers, [](const void *a, const void *b) {
      int x = *static_cast<const int *>(a), y = *static_cast<const int *>(b);
      if (x == 13 || y == 13) throw "unlucky";
      return x - y;
    });
  } catch (const char *text) {
    std::printf("%s ", text);
  }
}

static std::jmp_buf buffer;

static void jump_out_of_a_try() {
  try {
    if (zero) throw 1;
    std::longjmp(buffer, 3);
  } catch (int) {
  }
}

static void jumping() {
  try {
    int result = setjmp(buffer);
    std::printf("setjmp %d ", result);
    if (!result) jump_out_of_a_try();
    descend(0, 1);
  } catch (int depth) {
    std::printf("caught %d ", depth);
  }
}

static void say_nested(const std::exception &error) {
  std::printf("%s ", error.what());
  try {
    std::rethrow_if_nested(error);
  } catch (const std::exception &inner) {
    say_nested(inner);
  } catch (Noisy &inner) {
    std::printf("%s ", inner.name);
  }
}

static void keeping() {
  std::exception_ptr kept = std::current_exception();
  std::printf("%d ", bool(kept));
  try {
    throw Noisy("kept");
  } catch (...) {
    kept = std::current_exception();
    std::printf("%d ", kept == std::current_exception());
  }
  try {
    try {
      try {
        std::rethrow_exception(kept);
      } catch (...) {
        std::throw_with_nested(std::runtime_error("middle"));
      }
    } catch (...) {
      std::throw_with_nested(std::out_of_range("outer"));
    }
  } catch (const std::exception &error) {
    say_nested(error);
  }
  kept = std::make_exception_ptr(std::overflow_error("made"));
  for (int i = 0; i < 2; i++) try {
      std::rethrow_exception(kept);
    } catch (std::runtime_error error) {
      std::printf("%s ", error.what());
    }
}

static int deep_handlers(int depth) {
  try {
    throw depth;
  } catch (int own) {
    return depth == 12 ? own : deep_handlers(depth + 1) + own;
  }
}

static const int early = [] {
  try {
    return int(descend(3, 4));
  } catch (int depth) {
    return depth;
  }
}();

int main() {
  std::printf("%d %d\n", early, deep_handlers(zero));
  void (*parts[])() = {recursion,    rethrowing, replacing, throwing_while_unwinding,
                       constructors, jumping,    keeping,   pointers_to_functions};
  for (auto part : parts) {
    part();
    std::printf("\n");
  }
}
