// The iterators over folders. Their entries keep only a path, and ask about the file each time.

#include <dirent.h>
#include <vector>

#include "outcome.h"

_LIBCPP_BEGIN_NAMESPACE_FILESYSTEM

error_code directory_entry::__do_refresh() noexcept {
  error_code error;
  __data_.__reset();
  __symlink_status(__p_, &error);
  return error;
}

class __dir_stream {
  unique_ptr<DIR, decltype([](DIR *open) { closedir(open); })> stream;
  path folder;

public:
  directory_entry entry;

  // Null if the folder is empty or cannot be read.
  static shared_ptr<__dir_stream> open(const path &folder, directory_options options, error_code *error) {
    Outcome outcome("directory iterator cannot open directory", error, folder);
    auto made = make_shared<__dir_stream>();
    made->folder = folder;
    made->stream.reset(opendir(folder.c_str()));
    if (made->stream) return made->advance(error) ? made : nullptr;
    if (errno != EACCES || (options & directory_options::skip_permission_denied) == directory_options::none)
      outcome.fail();
    return nullptr;
  }

  bool advance(error_code *error) {
    Outcome outcome("directory iterator cannot advance", error, folder);
    while (dirent *found = (errno = 0, readdir(stream.get()))) {
      string_view name = found->d_name;
      if (name == "." || name == "..") continue;
      entry.__p_ = folder / name;
      return true;
    }
    return errno && outcome.fail();
  }
};

directory_iterator::directory_iterator(const path &folder, error_code *error, directory_options options)
    : __imp_(__dir_stream::open(folder, options, error)) {}

const directory_entry &directory_iterator::__dereference() const { return __imp_->entry; }

directory_iterator &directory_iterator::__increment(error_code *error) {
  if (!__imp_->advance(error)) __imp_.reset();
  return *this;
}

struct recursive_directory_iterator::__shared_imp {
  vector<shared_ptr<__dir_stream>> folders;
  directory_options options;
};

recursive_directory_iterator::recursive_directory_iterator(const path &folder, directory_options options,
                                                           error_code *error)
    : __rec_(true) {
  if (auto top = __dir_stream::open(folder, options, error)) __imp_ = make_shared<__shared_imp>(vector{top}, options);
}

directory_options recursive_directory_iterator::options() const { return __imp_->options; }
int recursive_directory_iterator::depth() const { return static_cast<int>(__imp_->folders.size()) - 1; }
const directory_entry &recursive_directory_iterator::__dereference() const { return __imp_->folders.back()->entry; }

bool recursive_directory_iterator::__try_recursion(error_code *error) {
  error_code ignored;
  const path &here = __dereference().path();
  bool follows_links = (options() & directory_options::follow_directory_symlink) != directory_options::none;
  if (!is_directory(follows_links ? __status(here, &ignored) : __symlink_status(here, &ignored))) return false;
  auto inner = __dir_stream::open(here, options(), error);
  if (inner) __imp_->folders.push_back(inner);
  return inner != nullptr;
}

void recursive_directory_iterator::__advance(error_code *error) {
  auto &folders = __imp_->folders;
  for (; !folders.empty() && !(error && *error); folders.pop_back())
    if (folders.back()->advance(error)) return;
  __imp_.reset();
}

recursive_directory_iterator &recursive_directory_iterator::__increment(error_code *error) {
  if (error) error->clear();
  if (!exchange(__rec_, true) || !__try_recursion(error)) __advance(error);
  return *this;
}

void recursive_directory_iterator::__pop(error_code *error) {
  if (error) error->clear();
  __rec_ = true;
  __imp_->folders.pop_back();
  __advance(error);
}

_LIBCPP_END_NAMESPACE_FILESYSTEM
