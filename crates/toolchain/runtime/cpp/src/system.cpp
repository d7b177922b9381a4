// Clocks, the source of true randomness, and error codes.

#include <chrono>
#include <cstring>
#include <ctime>
#include <random>
#include <system_error>

extern "C" {
#include "primitives.h"
}

_LIBCPP_BEGIN_NAMESPACE_STD

namespace chrono {

template <class Clock> static typename Clock::time_point read_clock(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  using Duration = typename Clock::duration;
  return typename Clock::time_point(seconds(now.tv_sec) + duration_cast<Duration>(nanoseconds(now.tv_nsec)));
}

steady_clock::time_point steady_clock::now() noexcept { return read_clock<steady_clock>(CLOCK_MONOTONIC); }
system_clock::time_point system_clock::now() noexcept { return read_clock<system_clock>(CLOCK_REALTIME); }
system_clock::time_point system_clock::from_time_t(time_t time) noexcept { return time_point(seconds(time)); }

time_t system_clock::to_time_t(const time_point &time) noexcept {
  return static_cast<time_t>(duration_cast<seconds>(time.time_since_epoch()).count());
}

}

random_device::random_device(const string &) {}
random_device::~random_device() {}
double random_device::entropy() const noexcept { return numeric_limits<result_type>::digits; }

// Rolls the machine's die, and keeps the four bits of each roll that is under 16.
random_device::result_type random_device::operator()() {
  result_type bits = 0;
  for (int count = 0; count < numeric_limits<result_type>::digits;) {
    unsigned roll = __topdeck_rand20();
    if (roll < 16) bits = bits * 16 + roll, count += 4;
  }
  return bits;
}

error_category::~error_category() noexcept {}
error_condition error_category::default_error_condition(int code) const noexcept { return {code, *this}; }

bool error_category::equivalent(int code, const error_condition &condition) const noexcept {
  return default_error_condition(code) == condition;
}

bool error_category::equivalent(const error_code &code, int condition) const noexcept {
  return code.category() == *this && code.value() == condition;
}

namespace {

// A constant whose destructor is never run, so that it needs no code at the start or the end.
template <class Category> const error_category &the_category() {
  [[clang::no_destroy]] static constinit const Category category;
  return category;
}

struct GenericCategory : error_category {
  const char *name() const noexcept override { return "generic"; }
  string message(int code) const override { return strerror(code); }
};

struct SystemCategory : GenericCategory {
  const char *name() const noexcept override { return "system"; }
  error_condition default_error_condition(int code) const noexcept override { return {code, generic_category()}; }
};

}

const error_category &generic_category() noexcept { return the_category<GenericCategory>(); }
const error_category &system_category() noexcept { return the_category<SystemCategory>(); }

string error_code::message() const { return category().message(value()); }
string error_condition::message() const { return category().message(value()); }

system_error::system_error(error_code code) : runtime_error(code.message()), __ec_(code) {}
system_error::system_error(error_code code, const string &what)
    : runtime_error(what + ": " + code.message()), __ec_(code) {}
system_error::system_error(error_code code, const char *what) : system_error(code, string(what)) {}
system_error::system_error(int code, const error_category &category) : system_error(error_code(code, category)) {}
system_error::system_error(int code, const error_category &category, const string &what)
    : system_error(error_code(code, category), what) {}
system_error::system_error(int code, const error_category &category, const char *what)
    : system_error(error_code(code, category), what) {}
system_error::~system_error() noexcept {}

void __throw_system_error(int code, const char *what) { throw system_error(code, generic_category(), what); }

_LIBCPP_END_NAMESPACE_STD
