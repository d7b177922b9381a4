// What all streams share: constants, failures, and what a program attaches to a stream.

#include <ostream>
#include <vector>

_LIBCPP_BEGIN_NAMESPACE_STD

namespace __io {
bool __uses_buffers, __uses_foreign_buffers, __uses_exceptions, __uses_flushing;
bool __uses_width, __uses_integer_flags, __uses_boolalpha, __uses_extensions;
wint_t __last_taken = WEOF;
}

const ios_base::fmtflags ios_base::boolalpha, ios_base::dec, ios_base::fixed, ios_base::hex, ios_base::internal,
    ios_base::left, ios_base::oct, ios_base::right, ios_base::scientific, ios_base::showbase, ios_base::showpoint,
    ios_base::showpos, ios_base::skipws, ios_base::unitbuf, ios_base::uppercase, ios_base::adjustfield,
    ios_base::basefield, ios_base::floatfield;
const ios_base::iostate ios_base::goodbit, ios_base::badbit, ios_base::eofbit, ios_base::failbit;
const ios_base::openmode ios_base::app, ios_base::ate, ios_base::binary, ios_base::in, ios_base::out, ios_base::trunc,
    ios_base::noreplace;

const error_category &iostream_category() noexcept {
  struct Category : error_category {
    const char *name() const noexcept override { return "iostream"; }
    string message(int) const override { return "iostream error"; }
  };
  [[clang::no_destroy]] static constinit const Category category;
  return category;
}

ios_base::failure::failure(const string &what, const error_code &code) : system_error(code, what) {}
ios_base::failure::failure(const char *what, const error_code &code) : system_error(code, what) {}
ios_base::failure::~failure() noexcept {}

void __io::__throw_failure() { throw ios_base::failure("basic_ios::clear"); }

struct __io::__extensions {
  struct Slot {
    long number;
    void *pointer;
  };
  vector<Slot> slots;
  vector<pair<ios_base::event_callback, int>> callbacks;

  static __extensions &of(__state &state) {
    __uses_extensions = true;
    if (!state.__extended) state.__extended = new __extensions;
    return *state.__extended;
  }

  Slot &slot(size_t index) {
    if (index >= slots.size()) slots.resize(index + 1);
    return slots[index];
  }
};

int ios_base::xalloc() {
  static int count;
  return count++;
}

long &ios_base::iword(int index) { return __io::__extensions::of(*__state_).slot(index).number; }
void *&ios_base::pword(int index) { return __io::__extensions::of(*__state_).slot(index).pointer; }

void ios_base::register_callback(event_callback callback, int index) {
  __io::__extensions::of(*__state_).callbacks.emplace_back(callback, index);
}

void ios_base::__notify(event what) {
  for (size_t rest = __state_->__extended ? __state_->__extended->callbacks.size() : 0; rest--;) {
    auto [callback, index] = __state_->__extended->callbacks[rest];
    callback(what, *this, index);
  }
}

void ios_base::__copy_extensions(const ios_base &other) {
  __io::__extensions::of(*__state_) = __io::__extensions::of(*other.__state_);
  __notify(copyfmt_event);
}

void ios_base::__drop_extensions() {
  __notify(erase_event);
  delete __state_->__extended;
}

_LIBCPP_END_NAMESPACE_STD
