// The operations of <filesystem>, over POSIX's. The messages are those of GCC's library.

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

#include "outcome.h"

_LIBCPP_BEGIN_NAMESPACE_FILESYSTEM

constexpr uintmax_t NO_COUNT = -1;

filesystem_error::~filesystem_error() {}

void filesystem_error::__create_what(int path_count) {
  __storage_->__what_ = string("filesystem error: ") + system_error::what();
  if (path_count > 0) __storage_->__what_ += " [" + path1().native() + ']';
  if (path_count > 1) __storage_->__what_ += " [" + path2().native() + ']';
}

const bool _FilesystemClock::is_steady;

_FilesystemClock::time_point _FilesystemClock::now() noexcept {
  return time_point(chrono::system_clock::now().time_since_epoch());
}

// That the file is not there is an answer, which is thrown as no error.
static file_status status_by(int (*ask)(const char *, struct stat *), const path &file, error_code *error) {
  Outcome outcome("status", error, file);
  struct stat facts;
  if (ask(file.c_str(), &facts) != 0) {
    bool is_missing = errno == ENOENT || errno == ENOTDIR;
    if (error || !is_missing) outcome.fail();
    return file_status(is_missing ? file_type::not_found : file_type::none);
  }
  mode_t mode = facts.st_mode;
  file_type type = S_ISREG(mode)    ? file_type::regular
                   : S_ISDIR(mode)  ? file_type::directory
                   : S_ISLNK(mode)  ? file_type::symlink
                   : S_ISCHR(mode)  ? file_type::character
                   : S_ISBLK(mode)  ? file_type::block
                   : S_ISFIFO(mode) ? file_type::fifo
                   : S_ISSOCK(mode) ? file_type::socket
                                    : file_type::unknown;
  return file_status(type, static_cast<perms>(mode) & perms::mask);
}

file_status __status(const path &file, error_code *error) { return status_by(stat, file, error); }
file_status __symlink_status(const path &file, error_code *error) { return status_by(lstat, file, error); }

static file_type type_of(const path &file, bool follows_links = true) {
  error_code ignored;
  return (follows_links ? __status(file, &ignored) : __symlink_status(file, &ignored)).type();
}

uintmax_t __file_size(const path &file, error_code *error) {
  Outcome outcome("cannot get file size", error, file);
  struct stat facts;
  if (!outcome.check(stat(file.c_str(), &facts))) return NO_COUNT;
  return S_ISREG(facts.st_mode) || outcome.fail(S_ISDIR(facts.st_mode) ? EISDIR : ENOTSUP) ? facts.st_size : NO_COUNT;
}

uintmax_t __hard_link_count(const path &file, error_code *error) {
  struct stat facts;
  return Outcome("cannot get link count", error, file).check(stat(file.c_str(), &facts)) ? facts.st_nlink : NO_COUNT;
}

bool __equivalent(const path &a, const path &b, error_code *error) {
  Outcome outcome("cannot check file equivalence", error, a, &b);
  struct stat first, second;
  return outcome.check(stat(a.c_str(), &first)) && outcome.check(stat(b.c_str(), &second)) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool __fs_is_empty(const path &file, error_code *error) {
  if (type_of(file) != file_type::directory) return __file_size(file, error) == 0;
  return error ? directory_iterator(file, *error) == directory_iterator() && !*error
               : directory_iterator(file) == directory_iterator();
}

file_time_type __last_write_time(const path &file, error_code *error) {
  struct stat facts;
  if (!Outcome("cannot get file time", error, file).check(stat(file.c_str(), &facts))) return file_time_type::min();
  return file_time_type(chrono::seconds(facts.st_mtim.tv_sec) + chrono::nanoseconds(facts.st_mtim.tv_nsec));
}

void __last_write_time(const path &file, file_time_type time, error_code *error) {
  auto whole = chrono::floor<chrono::seconds>(time.time_since_epoch());
  timespec times[] = {
      {0, UTIME_OMIT},
      {static_cast<time_t>(whole.count()), static_cast<long>((time.time_since_epoch() - whole).count())}};
  Outcome("cannot set file time", error, file).check(utimensat(AT_FDCWD, file.c_str(), times, 0));
}

void __permissions(const path &file, perms chosen, perm_options options, error_code *error) {
  Outcome outcome("cannot set permissions", error, file);
  auto has = [options](perm_options option) { return (options & option) == option; };
  struct stat facts;
  if (!outcome.check(stat(file.c_str(), &facts))) return;
  perms old = static_cast<perms>(facts.st_mode);
  chosen = (has(perm_options::add) ? old | chosen : has(perm_options::remove) ? old & ~chosen : chosen) & perms::mask;
  int flags = has(perm_options::nofollow) ? AT_SYMLINK_NOFOLLOW : 0;
  outcome.check(fchmodat(AT_FDCWD, file.c_str(), static_cast<mode_t>(chosen), flags));
}

space_info __space(const path &file, error_code *error) {
  Outcome("cannot get free space", error, file).fail(ENOSYS);
  return {NO_COUNT, NO_COUNT, NO_COUNT};
}

// Paths.

path __current_path(error_code *error) {
  char text[PATH_MAX];
  return Outcome("cannot get current path", error, path()).check(getcwd(text, sizeof text) ? 0 : -1) ? text : "";
}

void __current_path(const path &folder, error_code *error) {
  Outcome("cannot set current path", error, folder).check(chdir(folder.c_str()));
}

path __absolute(const path &file, error_code *error) { return __current_path(error) / file; }

path __canonical(const path &file, error_code *error) {
  char text[PATH_MAX];
  return Outcome("cannot make canonical path", error, file).check(realpath(file.c_str(), text) ? 0 : -1) ? text : "";
}

path __weakly_canonical(const path &file, error_code *error) {
  Outcome outcome("cannot make canonical path", error, file);
  path found;
  auto part = file.begin();
  for (; part != file.end() && type_of(found / *part) != file_type::not_found; ++part) found /= *part;
  if (!found.empty()) found = __canonical(found, error);
  for (; part != file.end(); ++part) found /= *part;
  return outcome.has_failed() ? path() : found.lexically_normal();
}

path __read_symlink(const path &link, error_code *error) {
  char text[PATH_MAX];
  ssize_t length = readlink(link.c_str(), text, sizeof text);
  return Outcome("read_symlink", error, link).check(length) ? path(text, text + length) : path();
}

path __temp_directory_path(error_code *error) {
  const char *named = getenv("TMPDIR");
  path folder = named ? named : "/tmp";
  Outcome outcome("temp_directory_path", error, folder);
  return type_of(folder) == file_type::directory || outcome.fail(ENOTDIR) ? folder : path();
}

// Changes.

static bool make_folder(const path &folder, mode_t mode, error_code *error) {
  Outcome outcome("cannot create directory", error, folder);
  if (mkdir(folder.c_str(), mode) == 0) return true;
  int code = errno;
  return (code != EEXIST || type_of(folder) != file_type::directory) && outcome.fail(code);
}

bool __create_directory(const path &folder, error_code *error) {
  return make_folder(folder, static_cast<mode_t>(perms::all), error);
}

bool __create_directory(const path &folder, const path &model, error_code *error) {
  struct stat facts;
  return Outcome("cannot create directory", error, folder, &model).check(stat(model.c_str(), &facts)) &&
         make_folder(folder, facts.st_mode, error);
}

bool __create_directories(const path &folder, error_code *error) {
  Outcome outcome("cannot create directories", error, folder);
  path above;
  bool is_new = false;
  for (const path &part : folder) {
    if (type_of(above /= part) != file_type::directory) is_new = __create_directory(above, error);
    if (outcome.has_failed()) return false;
  }
  return is_new;
}

void __create_hard_link(const path &target, const path &name, error_code *error) {
  Outcome("cannot create hard link", error, target, &name).check(link(target.c_str(), name.c_str()));
}

void __create_symlink(const path &target, const path &name, error_code *error) {
  Outcome("cannot create symlink", error, target, &name).check(symlink(target.c_str(), name.c_str()));
}

void __create_directory_symlink(const path &target, const path &name, error_code *error) {
  __create_symlink(target, name, error);
}

void __rename(const path &from, const path &to, error_code *error) {
  Outcome("cannot rename", error, from, &to).check(::rename(from.c_str(), to.c_str()));
}

void __resize_file(const path &file, uintmax_t size, error_code *error) {
  Outcome outcome("cannot resize file", error, file);
  if (size > static_cast<uintmax_t>(numeric_limits<off_t>::max())) outcome.fail(EFBIG);
  else outcome.check(truncate(file.c_str(), static_cast<off_t>(size)));
}

bool __remove(const path &file, error_code *error) {
  Outcome outcome("cannot remove", error, file);
  return ::remove(file.c_str()) == 0 || (errno != ENOENT && outcome.fail());
}

// Taken in advance, because the callers change the folder.
static vector<path> entries_of(const path &folder, error_code *error) {
  return {error ? directory_iterator(folder, *error) : directory_iterator(folder), directory_iterator()};
}

uintmax_t __remove_all(const path &file, error_code *error) {
  Outcome outcome("cannot remove all", error, file);
  uintmax_t count = 0;
  if (type_of(file, false) == file_type::directory)
    for (const path &entry : entries_of(file, error))
      if (!outcome.has_failed()) count += __remove_all(entry, error);
  if (!outcome.has_failed()) count += __remove(file, error);
  return outcome.has_failed() ? NO_COUNT : count;
}

void __copy_symlink(const path &from, const path &to, error_code *error) {
  path target = __read_symlink(from, error);
  if (!target.empty()) __create_symlink(target, to, error);
}

bool __copy_file(const path &from, const path &to, copy_options options, error_code *error) {
  Outcome outcome("cannot copy file", error, from, &to);
  auto has = [options](copy_options option) { return (options & option) == option; };
  struct stat facts;
  if (!outcome.check(stat(from.c_str(), &facts))) return false;
  if (!S_ISREG(facts.st_mode)) return outcome.fail(EINVAL);
  if (type_of(to) != file_type::not_found) {
    if (__equivalent(from, to, error)) return outcome.fail(EEXIST);
    if (has(copy_options::skip_existing)) return false;
    if (!has(copy_options::update_existing) && !has(copy_options::overwrite_existing)) return outcome.fail(EEXIST);
    if (has(copy_options::update_existing) && __last_write_time(from, error) <= __last_write_time(to, error))
      return false;
  }
  filebuf source{__io::__own_buffer()}, target{__io::__own_buffer()};
  if (!source.open(from, ios_base::in) || !target.open(to, ios_base::out)) return outcome.fail();
  char block[BUFSIZ];
  for (streamsize count; (count = source.sgetn(block, sizeof block));)
    if (target.sputn(block, count) != count) return outcome.fail();
  return target.close() ? outcome.check(chmod(to.c_str(), facts.st_mode & static_cast<mode_t>(perms::mask)))
                        : outcome.fail();
}

void __copy(const path &from, const path &to, copy_options options, error_code *error) {
  Outcome outcome("cannot copy", error, from, &to);
  auto has = [options](copy_options option) { return (options & option) == option; };
  bool sees_links =
      has(copy_options::copy_symlinks) || has(copy_options::skip_symlinks) || has(copy_options::create_symlinks);
  switch (type_of(from, !sees_links)) {
    case file_type::symlink:
      if (has(copy_options::copy_symlinks)) __copy_symlink(from, to, error);
      else if (!has(copy_options::skip_symlinks)) outcome.fail(EINVAL);
      break;
    case file_type::regular:
      if (has(copy_options::directories_only)) break;
      if (has(copy_options::create_symlinks)) __create_symlink(from, to, error);
      else if (has(copy_options::create_hard_links)) __create_hard_link(from, to, error);
      else __copy_file(from, type_of(to) == file_type::directory ? to / from.filename() : to, options, error);
      break;
    case file_type::directory:
      if (has(copy_options::create_symlinks)) return void(outcome.fail(EISDIR));
      if (!has(copy_options::recursive) && options != copy_options::none) break;
      __create_directory(to, from, error);
      if (outcome.has_failed()) break;
      options |= copy_options::__in_recursive_copy;
      for (const path &entry : entries_of(from, error))
        if (!outcome.has_failed()) __copy(entry, to / entry.filename(), options, error);
      break;
    case file_type::not_found: outcome.fail(ENOENT); break;
    default: outcome.fail(EINVAL);
  }
}

_LIBCPP_END_NAMESPACE_FILESYSTEM
