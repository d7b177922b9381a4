// Throwing and catching, and `exception_ptr`. The back end does the unwinding.

#include <cxxabi.h>
#include <exception>
#include <stdlib.h>
#include <utility>

#include "exception.h"

namespace __topdeck {

// `bad_alloc` must be thrown when the heap is full, so this many exceptions at once need none of it.
constexpr unsigned spare_exceptions = 4;

[[noreturn]] static void no_room_to_throw() { __topdeck_abort("there is no memory left for an exception"); }

// Records are used again, and never freed.
template <class Record> class Pool {
  Record spares[spare_exceptions], *unused;
  unsigned spares_taken;

public:
  Record *take() {
    if (unused) return std::exchange(unused, unused->next);
    if (spares_taken < spare_exceptions) return &spares[spares_taken++];
    if (void *block = malloc(sizeof(Record))) return static_cast<Record *>(block);
    no_room_to_throw();
  }

  void give_back(Record *record) { record->next = std::exchange(unused, record); }
};

static Pool<Exception> exception_pool;
static Pool<Throw> throw_pool;

// Each is large enough for any exception of the standard library's that is thrown for lack of memory.
alignas(max_align_t) static char spare_objects[spare_exceptions][32];
static bool is_spare_taken[spare_exceptions];

static int uncaught_count;
// Those that `make_exception_ptr` is constructing.
static Exception *unfinished_exceptions;

static Exception *new_exception(void *object, const std::type_info *type, void (*destroy)(void *)) {
  Exception *exception = exception_pool.take();
  exception->object = object;
  exception->type = type_of(*type);
  exception->destroy = destroy;
  exception->references = 0;
  return exception;
}

static Exception *take_unfinished(void *object) {
  for (Exception **link = &unfinished_exceptions; *link; link = &(*link)->next)
    if ((*link)->object == object) return std::exchange(*link, (*link)->next);
  return nullptr;
}

static void free_object(void *object) {
  for (unsigned i = 0; i < spare_exceptions; i++) {
    if (object != spare_objects[i]) continue;
    is_spare_taken[i] = false;
    return;
  }
  free(object);
}

static Exception *retain(void *pointer) {
  auto *exception = static_cast<Exception *>(pointer);
  if (exception) exception->references++;
  return exception;
}

static void release(void *pointer) {
  auto *exception = static_cast<Exception *>(pointer);
  if (!exception || --exception->references) return;
  if (exception->destroy) exception->destroy(exception->object);
  free_object(exception->object);
  exception_pool.give_back(exception);
}

[[noreturn]] static void raise_exception(Exception *exception) {
  if (!exception) std::terminate();
  Throw *thrown = throw_pool.take();
  thrown->header.language = Throw::cpp;
  thrown->exception = retain(exception);
  uncaught_count++;
  _Unwind_RaiseException(&thrown->header);
  abi::__cxa_call_terminate(thrown);
}

static Exception *handled_exception() { return being_handled ? being_handled->exception : nullptr; }

}

namespace __cxxabiv1 {
using namespace __topdeck;

void *__cxa_allocate_exception(size_t size) noexcept {
  if (void *object = malloc(size)) return object;
  for (unsigned i = 0; i < spare_exceptions && size <= sizeof spare_objects[i]; i++)
    if (!std::exchange(is_spare_taken[i], true)) return spare_objects[i];
  no_room_to_throw();
}

void __cxa_free_exception(void *object) noexcept {
  if (Exception *unfinished = take_unfinished(object)) exception_pool.give_back(unfinished);
  free_object(object);
}

__cxa_exception *__cxa_init_primary_exception(void *object, std::type_info *type, void (*destroy)(void *)) noexcept {
  Exception *exception = new_exception(object, type, destroy);
  exception->next = std::exchange(unfinished_exceptions, exception);
  return reinterpret_cast<__cxa_exception *>(exception);
}

[[gnu::noinline]] void __cxa_throw(void *object, std::type_info *type, void (*destroy)(void *)) {
  raise_exception(new_exception(object, type, destroy));
}

void __cxa_rethrow() { raise_exception(handled_exception()); }

void *__cxa_get_exception_ptr(void *header) noexcept { return static_cast<Throw *>(header)->adjusted; }

[[gnu::noinline]] void *__cxa_begin_catch(void *header) noexcept {
  auto *thrown = static_cast<Throw *>(header);
  if (thrown->is_foreign()) __topdeck_abort("C++ cannot catch a panic of Rust's");
  uncaught_count--;
  thrown->next = std::exchange(being_handled, thrown);
  return thrown->adjusted;
}

void __cxa_end_catch() {
  Throw *thrown = std::exchange(being_handled, being_handled->next);
  Exception *exception = thrown->exception;
  throw_pool.give_back(thrown);
  release(exception);
}

std::type_info *__cxa_current_exception_type() {
  Exception *exception = handled_exception();
  return exception ? reinterpret_cast<std::type_info *>(const_cast<Type *>(exception->type)) : nullptr;
}

}

namespace std {

int uncaught_exceptions() noexcept { return __topdeck::uncaught_count; }
bool uncaught_exception() noexcept { return __topdeck::uncaught_count > 0; }

exception_ptr::exception_ptr(const exception_ptr &other) noexcept : __ptr_(__topdeck::retain(other.__ptr_)) {}

exception_ptr &exception_ptr::operator=(const exception_ptr &other) noexcept {
  __topdeck::release(exchange(__ptr_, __topdeck::retain(other.__ptr_)));
  return *this;
}

exception_ptr::~exception_ptr() noexcept { __topdeck::release(__ptr_); }

exception_ptr exception_ptr::__from_native_exception_pointer(void *object) noexcept {
  exception_ptr pointer;
  pointer.__ptr_ = __topdeck::retain(__topdeck::take_unfinished(object));
  return pointer;
}

exception_ptr current_exception() noexcept {
  exception_ptr pointer;
  pointer.__ptr_ = __topdeck::retain(__topdeck::handled_exception());
  return pointer;
}

void rethrow_exception(exception_ptr pointer) {
  __topdeck::raise_exception(static_cast<__topdeck::Exception *>(pointer.__ptr_));
}

nested_exception::nested_exception() noexcept : __ptr_(current_exception()) {}
nested_exception::~nested_exception() noexcept {}
void nested_exception::rethrow_nested() const { rethrow_exception(__ptr_); }

}
