// Locales, the classes of characters, UTF-8 and dates.

#include <clocale>
#include <cstring>
#include <iomanip>
#include <locale>

_LIBCPP_BEGIN_NAMESPACE_STD

locale::__change *locale::__global_;
bool locale::__any_is_changed_;

// These are the C library's locales, and differ only in how they encode wide characters.
void locale::__choose(const char *name) {
  auto is = [name](const char *known) { return name && strcmp(name, known) == 0; };
  const char *encoding = name ? strrchr(name, '.') : nullptr;
  if (encoding && (!strcmp(encoding, ".UTF-8") || !strcmp(encoding, ".utf8"))) __add(nullptr, nullptr, "C.UTF-8");
  else if (is("")) __add(nullptr, nullptr, "");
  else if (!is("C") && !is("POSIX")) __throw_runtime_error("std::locale: the only locales are C and C.UTF-8");
}

const locale &locale::classic() {
  [[clang::no_destroy]] static constinit const locale unchanged{__classic_tag()};
  return unchanged;
}

locale locale::global(const locale &chosen) {
  locale old;
  __release(exchange(__global_, __share(chosen.__changes_)));
  if (const char *name = chosen.__is_classic() ? "C" : chosen.__changes_->__name) setlocale(LC_ALL, name);
  return old;
}

string locale::name() const {
  if (!__is_classic() && !__changes_->__name) return "*";
  return __is_classic() || !*__changes_->__name ? "C" : __changes_->__name;
}

bool locale::operator==(const locale &other) const {
  return __changes_ == other.__changes_ || (name() != "*" && name() == other.name());
}

void locale::__add(const id *kind, const facet *added, const char *name) {
  __any_is_changed_ = true;
  __changes_ = new __change{1, __changes_, kind, added, name};
  if (added) added->__owners_++;
}

const locale::facet *locale::__search(const id &kind) const {
  __change *change = __changes_;
  while (change && change->__kind != &kind) change = change->__earlier;
  return change ? change->__facet : nullptr;
}

void locale::__release(__change *list) noexcept {
  while (list && --list->__owners == 0) {
    if (list->__facet && --list->__facet->__owners_ == 0) delete list->__facet;
    delete exchange(list, list->__earlier);
  }
}

const ctype_base::mask ctype_base::space, ctype_base::print, ctype_base::cntrl, ctype_base::upper, ctype_base::lower,
    ctype_base::alpha, ctype_base::digit, ctype_base::punct, ctype_base::xdigit, ctype_base::blank, ctype_base::alnum,
    ctype_base::graph, ctype_base::__regex_word;
const size_t ctype<char>::table_size;

#define CLASS(prefix, name) (::prefix##name(c) ? name : 0)
#define CLASSES(is)                                                                                              \
  CLASS(is, space) + CLASS(is, print) + CLASS(is, cntrl) + CLASS(is, upper) + CLASS(is, lower) + CLASS(is, alpha) + \
      CLASS(is, digit) + CLASS(is, punct) + CLASS(is, xdigit) + CLASS(is, blank)

ctype_base::mask ctype_base::__classify(wchar_t c) { return CLASSES(isw); }

ctype_base::mask ctype_base::__classify(char given) {
  unsigned char c = given;
  return CLASSES(is);
}

#undef CLASS
#undef CLASSES

const ctype_base::mask *ctype<char>::classic_table() noexcept {
  static mask table[table_size];
  if (!table[0])
    for (size_t c = 0; c < table_size; c++) table[c] = __classify(static_cast<char>(c));
  return table;
}

namespace __unicode_text {

// Each byte after the first holds six bits.
constexpr unsigned SIX_BITS = 0x40, CONTINUATION = 0x80;
// By the number of bytes after the first: the least code that needs them, and the least first byte.
constexpr unsigned LEAST_CODE[] = {0, 0x80, 0x800, __second_plane}, LEAST_FIRST[] = {0, 0xc0, 0xe0, 0xf0};

unsigned __decode(const char *&next, const char *end) {
  unsigned code = static_cast<unsigned char>(*next++);
  if (code < LEAST_FIRST[1]) return code < CONTINUATION ? code : __invalid;
  int more = code < LEAST_FIRST[2] ? 1 : code < LEAST_FIRST[3] ? 2 : 3;
  code -= LEAST_FIRST[more];
  for (int count = 0; count < more; count++) {
    unsigned bits = next == end ? __invalid : static_cast<unsigned char>(*next++) - CONTINUATION;
    if (bits >= SIX_BITS) return __invalid;
    code = code * SIX_BITS + bits;
  }
  bool is_surrogate = code - __high_surrogates < 2 * __surrogate_count;
  return code < LEAST_CODE[more] || code > __last_code || is_surrogate ? __invalid : code;
}

int __encode(unsigned code, char *bytes) {
  int more = 3;
  while (code < LEAST_CODE[more]) more--;
  for (int index = more; index; index--, code /= SIX_BITS)
    bytes[index] = static_cast<char>(CONTINUATION + code % SIX_BITS);
  bytes[0] = static_cast<char>(LEAST_FIRST[more] + code);
  return more + 1;
}

}

void __io::__complete_date(tm &time) {
  tm date = {.tm_mday = time.tm_mday, .tm_mon = time.tm_mon, .tm_year = time.tm_year};
  mktime(&date);
  time.tm_wday = date.tm_wday;
  time.tm_yday = date.tm_yday;
}

_LIBCPP_END_NAMESPACE_STD
