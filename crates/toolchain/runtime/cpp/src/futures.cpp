// The state that a promise shares with its future. With one thread, std::async defers its call until it is waited for.

#include <future>

_LIBCPP_BEGIN_NAMESPACE_STD

const error_category &future_category() noexcept {
  struct Category : error_category {
    const char *name() const noexcept override { return "future"; }
    string message(int code) const override {
      switch (static_cast<future_errc>(code)) {
        case future_errc::broken_promise: return "Broken promise";
        case future_errc::future_already_retrieved: return "Future already retrieved";
        case future_errc::promise_already_satisfied: return "Promise already satisfied";
        default: return "No associated state";
      }
    }
  };
  [[clang::no_destroy]] static constinit const Category category;
  return category;
}

future_error::future_error(error_code code) : logic_error("std::future_error: " + code.message()), __ec_(code) {}
future_error::~future_error() noexcept {}

void __assoc_sub_state::__on_zero_shared() noexcept { delete this; }
void __assoc_sub_state::__execute() { __throw_future_error(future_errc::no_state); }
void __assoc_sub_state::__make_ready() { __state_ |= ready; }

void __assoc_sub_state::set_value() {
  if (__has_value()) __throw_future_error(future_errc::promise_already_satisfied);
  __state_ |= __constructed | ready;
}

void __assoc_sub_state::set_exception(exception_ptr thrown) {
  if (__has_value()) __throw_future_error(future_errc::promise_already_satisfied);
  __exception_ = thrown;
  __make_ready();
}

void __assoc_sub_state::__sub_wait(unique_lock<mutex> &lock) {
  if (__is_ready()) return;
  if (!(__state_ & deferred)) __cv_.wait(lock);
  __state_ &= ~unsigned{deferred};
  lock.unlock();
  __execute();
}

void __assoc_sub_state::wait() {
  unique_lock lock(__mut_);
  __sub_wait(lock);
}

void __assoc_sub_state::copy() {
  wait();
  if (__exception_) rethrow_exception(__exception_);
}

static __assoc_sub_state &existing(__assoc_sub_state *state) {
  if (!state) __throw_future_error(future_errc::no_state);
  return *state;
}

static void let_go(__assoc_sub_state *state) {
  if (state) state->__release_shared();
}

future<void>::future(__assoc_sub_state *state) : __state_(state) { state->__attach_future(); }
future<void>::~future() { let_go(__state_); }

void future<void>::get() {
  future spent = std::move(*this);
  existing(spent.__state_).copy();
}

shared_future<void>::~shared_future() { let_go(__state_); }
shared_future<void> &shared_future<void>::operator=(const shared_future &other) { return *this = shared_future(other); }

promise<void>::promise() : __state_(new __assoc_sub_state) {}
future<void> promise<void>::get_future() { return future<void>(&existing(__state_)); }
void promise<void>::set_value() { existing(__state_).set_value(); }
void promise<void>::set_exception(exception_ptr thrown) { existing(__state_).set_exception(thrown); }

promise<void>::~promise() {
  if (__state_ && !__state_->__has_value())
    set_exception(make_exception_ptr(future_error(future_errc::broken_promise)));
  let_go(__state_);
}

_LIBCPP_END_NAMESPACE_STD
