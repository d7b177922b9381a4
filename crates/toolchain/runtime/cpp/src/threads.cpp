// Mutexes and the like, for a program that has one thread. To start another throws a system_error.

#include <condition_variable>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <system_error>
#include <thread>

extern "C" {
#include "primitives.h"
}

_LIBCPP_BEGIN_NAMESPACE_STD

[[noreturn]] static void wait_for_ever() { __topdeck_abort("the only thread waits for another"); }

template <class Mutex> static void lock_at_once(Mutex &mutex) {
  if (!mutex.try_lock()) wait_for_ever();
}

mutex::~mutex() noexcept {}
void mutex::lock() { lock_at_once(*this); }
bool mutex::try_lock() noexcept { return __libcpp_mutex_trylock(&__m_); }
void mutex::unlock() noexcept { __libcpp_mutex_unlock(&__m_); }

recursive_mutex::recursive_mutex() {}
recursive_mutex::~recursive_mutex() {}
void recursive_mutex::lock() {}
bool recursive_mutex::try_lock() noexcept { return true; }
void recursive_mutex::unlock() noexcept {}

timed_mutex::timed_mutex() : __locked_(false) {}
timed_mutex::~timed_mutex() {}
void timed_mutex::lock() { lock_at_once(*this); }
bool timed_mutex::try_lock() noexcept { return !exchange(__locked_, true); }
void timed_mutex::unlock() noexcept { __locked_ = false; }

// Its templates take a count of 0 to mean that the mutex is free.
recursive_timed_mutex::recursive_timed_mutex() : __count_(0) {}
recursive_timed_mutex::~recursive_timed_mutex() {}
void recursive_timed_mutex::lock() {}
bool recursive_timed_mutex::try_lock() noexcept { return true; }
void recursive_timed_mutex::unlock() noexcept {}

__shared_mutex_base::__shared_mutex_base() : __state_(0) {}
void __shared_mutex_base::lock() { lock_at_once(*this); }
bool __shared_mutex_base::try_lock() { return !__state_ && (__state_ = __write_entered_); }
void __shared_mutex_base::unlock() { __state_ = 0; }
bool __shared_mutex_base::try_lock_shared() { return __state_ < __n_readers_ && ++__state_; }
void __shared_mutex_base::unlock_shared() { __state_--; }

void __shared_mutex_base::lock_shared() {
  if (!try_lock_shared()) wait_for_ever();
}

shared_timed_mutex::shared_timed_mutex() {}
void shared_timed_mutex::lock() { __base_.lock(); }
bool shared_timed_mutex::try_lock() { return __base_.try_lock(); }
void shared_timed_mutex::unlock() { __base_.unlock(); }
void shared_timed_mutex::lock_shared() { __base_.lock_shared(); }
bool shared_timed_mutex::try_lock_shared() { return __base_.try_lock_shared(); }
void shared_timed_mutex::unlock_shared() { __base_.unlock_shared(); }

condition_variable::~condition_variable() {}
void condition_variable::notify_one() noexcept {}
void condition_variable::notify_all() noexcept {}
void condition_variable::wait(unique_lock<mutex> &) noexcept { wait_for_ever(); }

void condition_variable::__do_timed_wait(unique_lock<mutex> &,
                                         chrono::time_point<chrono::system_clock, chrono::nanoseconds> end) noexcept {
  this_thread::sleep_for(end - chrono::system_clock::now());
}

// A call that throws does not count.
void __call_once(volatile once_flag::_State_type &state, void *argument, void (*function)(void *)) {
  if (state == once_flag::_Complete) return;
  function(argument);
  state = once_flag::_Complete;
}

// For atomic_load and the like of a shared_ptr.
constexpr __sp_mut::__sp_mut(void *) noexcept : __lx_(nullptr) {}
void __sp_mut::lock() noexcept {}
void __sp_mut::unlock() noexcept {}

__sp_mut &__get_sp_mut(const void *) {
  static constinit __sp_mut only(nullptr);
  return only;
}

void this_thread::sleep_for(const chrono::nanoseconds &time) {
  if (time > time.zero()) __libcpp_thread_sleep_for(time);
}

// No thread object ever has a thread.
thread::~thread() {}
void thread::join() { __throw_system_error(EINVAL, "thread::join"); }
void thread::detach() { __throw_system_error(EINVAL, "thread::detach"); }
unsigned thread::hardware_concurrency() noexcept { return 1; }

// Its constructor makes one of these before it finds that pthread_create fails.
__thread_struct::__thread_struct() : __p_(nullptr) {}
__thread_struct::~__thread_struct() {}

__thread_specific_ptr<__thread_struct> &__thread_local_data() {
  [[clang::no_destroy]] static __thread_specific_ptr<__thread_struct> data;
  return data;
}

_LIBCPP_END_NAMESPACE_STD
