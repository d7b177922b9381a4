// The grammar of filesystem::path, which has no root names here.

#include <filesystem>
#include <vector>

_LIBCPP_BEGIN_NAMESPACE_FILESYSTEM

static string_view without_leading_slashes(string_view text) {
  return text.substr(min(text.find_first_not_of('/'), text.size()));
}

static string_view without_trailing_slashes(string_view text) { return text.substr(0, text.find_last_not_of('/') + 1); }
static string_view last_name(string_view text) { return text.substr(text.rfind('/') + 1); }

string_view path::__root_name() const { return {}; }
string_view path::__root_directory() const { return string_view(__pn_).substr(0, __pn_.starts_with('/')); }
string_view path::__root_path_raw() const { return __root_directory(); }
string_view path::__relative_path() const { return without_leading_slashes(__pn_); }
string_view path::__filename() const { return last_name(__pn_); }
string_view path::__extension() const { return __filename().substr(__stem().size()); }

string_view path::__parent_path() const {
  if (__relative_path().empty()) return __pn_;
  string_view parent = without_trailing_slashes(string_view(__pn_).substr(0, __pn_.size() - __filename().size()));
  return parent.empty() ? __root_directory() : parent;
}

string_view path::__stem() const {
  string_view name = __filename();
  size_t dot = name.rfind('.');
  return dot == 0 || name == ".." ? name : name.substr(0, dot);
}

path &path::replace_extension(const path &replacement) {
  __pn_.resize(__pn_.size() - __extension().size());
  if (!replacement.empty() && !replacement.native().starts_with('.')) __pn_ += '.';
  return *this += replacement;
}

// An iterator's entry is the root's slash, a name, or the last of the slashes at the end, which stands for an empty
// name.
path::iterator path::end() const {
  iterator place;
  place.__path_ptr_ = this;
  place.__state_ = iterator::_AtEnd;
  return place;
}

path::iterator path::begin() const {
  iterator place = end();
  if (empty()) return place;
  place.__entry_ = has_root_directory() ? __root_directory() : string_view(__pn_).substr(0, __pn_.find('/'));
  place.__state_ = has_root_directory() ? iterator::_InRootDir : iterator::_InFilenames;
  place.__stashed_elem_ = place.__entry_;
  return place;
}

path::iterator &path::iterator::__increment() {
  string_view whole = __path_ptr_->native(), rest(__entry_.end(), whole.end()), names = without_leading_slashes(rest);
  if (rest.empty() || (names.empty() && __state_ == _InRootDir)) return *this = __path_ptr_->end();
  __state_ = names.empty() ? _InTrailingSep : _InFilenames;
  __entry_ = names.empty() ? whole.substr(whole.size() - 1) : names.substr(0, names.find('/'));
  __stashed_elem_ = names.empty() ? names : __entry_;
  return *this;
}

path::iterator &path::iterator::__decrement() {
  string_view whole = __path_ptr_->native();
  string_view before = __state_ == _AtEnd ? whole : string_view(whole.begin(), __entry_.begin());
  if (without_trailing_slashes(before).empty()) return *this = __path_ptr_->begin();
  bool is_trailing = __state_ == _AtEnd && whole.ends_with('/');
  __state_ = is_trailing ? _InTrailingSep : _InFilenames;
  __entry_ = is_trailing ? whole.substr(whole.size() - 1) : last_name(without_trailing_slashes(before));
  __stashed_elem_ = is_trailing ? string_view() : __entry_;
  return *this;
}

int path::__compare(string_view text) const {
  path other(text);
  if (has_root_directory() != other.has_root_directory()) return has_root_directory() ? 1 : -1;
  iterator mine = begin(), theirs = other.begin();
  for (; mine != end() && theirs != other.end(); ++mine, ++theirs)
    if (int order = mine->native().compare(theirs->native())) return order;
  return (mine != end()) - (theirs != other.end());
}

size_t hash_value(const path &whole) noexcept {
  size_t result = 0;
  for (const path &part : whole) result = __hash_combine(result, hash<string>()(part.native()));
  return result;
}

path path::lexically_normal() const {
  if (empty()) return *this;
  vector<std::string> names;
  bool ends_in_folder = false;
  for (const path &part : relative_path()) {
    const std::string &name = part.native();
    ends_in_folder = name.empty() || name == "." || name == "..";
    if (!ends_in_folder) names.push_back(name);
    else if (name != "..") continue;
    else if (!names.empty() && names.back() != "..") names.pop_back();
    else if (!has_root_directory()) names.push_back(name);
  }
  path result = root_directory();
  for (const std::string &name : names) result /= name;
  if (ends_in_folder && !names.empty() && names.back() != "..") result /= "";
  return result.empty() ? "." : result;
}

path path::lexically_relative(const path &base) const {
  if (has_root_directory() != base.has_root_directory()) return {};
  iterator mine = begin(), theirs = base.begin();
  while (mine != end() && theirs != base.end() && mine->native() == theirs->native()) ++mine, ++theirs;
  int depth = 0;
  for (; theirs != base.end(); ++theirs)
    depth += theirs->native() == ".." ? -1 : !theirs->empty() && theirs->native() != ".";
  if (depth < 0) return {};
  if (depth == 0 && (mine == end() || mine->empty())) return ".";
  path result;
  while (depth--) result /= "..";
  for (; mine != end(); ++mine) result /= *mine;
  return result;
}

_LIBCPP_END_NAMESPACE_FILESYSTEM
