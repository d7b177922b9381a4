// What <regex> leaves to the library.

#include <cstring>
#include <regex>

_LIBCPP_BEGIN_NAMESPACE_STD

static const char *describe(regex_constants::error_type code) {
  using namespace regex_constants;
  switch (code) {
    case error_collate: return "a regular expression names an unknown collating element";
    case error_ctype: return "a regular expression names an unknown class of characters";
    case error_escape: return "a regular expression has an unknown escape";
    case error_backref: return "a regular expression refers to a group that it lacks";
    case error_brack: return "a regular expression has an unmatched [";
    case error_paren: return "a regular expression has an unmatched ( or )";
    case error_brace: return "a regular expression has an unmatched {";
    case error_badbrace: return "a regular expression has a wrong count in { }";
    case error_range: return "a regular expression has a wrong range of characters";
    case error_badrepeat: return "a regular expression repeats nothing";
    case error_space:
    case error_stack: return "a regular expression needs too much memory";
    case error_complexity: return "a regular expression takes too long to match";
    default: return "a regular expression cannot be read";
  }
}

regex_error::regex_error(regex_constants::error_type code) : runtime_error(describe(code)), __code_(code) {}
regex_error::~regex_error() noexcept {}

// A character stands for itself in [[.x.]], but POSIX's longer names for characters are not known.
string __get_collation_name(const char *name) { return strlen(name) == 1 ? name : ""; }

ctype_base::mask __get_classname(const char *name, bool ignores_case) {
  auto is = [name](const char *known) { return strcmp(name, known) == 0; };
  if (is("w")) return ctype_base::alnum | ctype_base::__regex_word;
  if (is("d")) return ctype_base::digit;
  if (is("s")) return ctype_base::space;
  if (ignores_case && (is("lower") || is("upper"))) return ctype_base::alpha;
#define CLASS(known) \
  if (is(#known)) return ctype_base::known;
  CLASS(alnum) CLASS(alpha) CLASS(blank) CLASS(cntrl) CLASS(digit) CLASS(graph)
  CLASS(lower) CLASS(print) CLASS(punct) CLASS(space) CLASS(upper) CLASS(xdigit)
#undef CLASS
  return 0;
}

template <class Char> static void match_any_but_newline(__state<Char> &state, const __node<Char> *next) {
  constexpr char32_t LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029;
  char32_t c = state.__current_ == state.__last_ ? '\n' : *state.__current_;
  bool matches = c != '\n' && c != '\r' && c != LINE_SEPARATOR && c != PARAGRAPH_SEPARATOR;
  state.__do_ = matches ? __state<Char>::__accept_and_consume : __state<Char>::__reject;
  state.__node_ = matches ? next : nullptr;
  state.__current_ += matches;
}

template <> void __match_any_but_newline<char>::__exec(__state &state) const { match_any_but_newline(state, first()); }
template <> void __match_any_but_newline<wchar_t>::__exec(__state &state) const {
  match_any_but_newline(state, first());
}

_LIBCPP_END_NAMESPACE_STD
