// How an operation of <filesystem> reports its end.

#pragma once

#include <cerrno>
#include <filesystem>

_LIBCPP_BEGIN_NAMESPACE_FILESYSTEM

// Puts an error in the caller's error_code, or throws it if there is none.
class Outcome {
  const char *what;
  error_code *result;
  const path &first, *second;

public:
  Outcome(const char *what, error_code *result, const path &first, const path *second = nullptr)
      : what(what), result(result), first(first), second(second) {
    if (result) result->clear();
  }

  // Always false.
  bool fail(int code = errno) const {
    error_code error(code, generic_category());
    if (!result) throw second ? filesystem_error(what, first, *second, error) : filesystem_error(what, first, error);
    *result = error;
    return false;
  }

  // Takes what a function of POSIX returned.
  bool check(long returned) const { return returned >= 0 || fail(); }
  // Whether an operation that was given the same error_code has failed.
  bool has_failed() const { return result && *result; }
};

_LIBCPP_END_NAMESPACE_FILESYSTEM
