/* The classes, cases and widths of wide characters. Beyond ASCII there are none unless the locale is Unicode. */

#include <ctype.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "locale/locale.h"
#include "string/characters.h"

/* `count` characters, `stride` apart, whose other case is `distance` away. */
struct case_run {
  unsigned first, count, stride;
  int distance;
};

#include "wide/unicode.h"

#define COUNT_OF(table) (sizeof table / sizeof *table)
#define IS_IN(set, c) is_in_unicode_set(c, set, COUNT_OF(set))

/* A set lists the characters at which membership changes. */
static bool is_in_unicode_set(wint_t c, const unsigned *set, unsigned high) {
  if (!locale_is_unicode) return false;
  unsigned low = 0;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (set[middle] <= c) low = middle + 1;
    else high = middle;
  }
  return low % 2;
}

static wint_t change_case(wint_t c, const struct case_run *runs, unsigned high) {
  if (!locale_is_unicode) return c;
  unsigned low = 0;
  while (high - low > 1) {
    unsigned middle = (low + high) / 2;
    if (runs[middle].first <= c) low = middle;
    else high = middle;
  }
  const struct case_run *run = runs + low;
  unsigned offset = c - run->first;
  return offset < run->count * run->stride && offset % run->stride == 0 ? c + (unsigned)run->distance : c;
}

wint_t towlower(wint_t c) {
  return c < 128 ? (wint_t)tolower((int)c) : change_case(c, unicode_to_lower, COUNT_OF(unicode_to_lower));
}

wint_t towupper(wint_t c) {
  return c < 128 ? (wint_t)toupper((int)c) : change_case(c, unicode_to_upper, COUNT_OF(unicode_to_upper));
}

int iswalpha(wint_t c) { return c < 128 ? isalpha((int)c) : IS_IN(unicode_letters, c); }
int iswalnum(wint_t c) { return c < 128 ? isalnum((int)c) : IS_IN(unicode_letters, c); }
int iswdigit(wint_t c) { return c < 128 ? isdigit((int)c) : 0; }
int iswxdigit(wint_t c) { return c < 128 ? isxdigit((int)c) : 0; }
int iswlower(wint_t c) { return c < 128 ? islower((int)c) : towupper(c) != c || IS_IN(unicode_lone_lower, c); }
int iswupper(wint_t c) { return c < 128 ? isupper((int)c) : towlower(c) != c || IS_IN(unicode_lone_upper, c); }
int iswblank(wint_t c) { return c < 128 ? isblank((int)c) : IS_IN(unicode_blanks, c); }
int iswspace(wint_t c) { return c < 128 ? isspace((int)c) : IS_IN(unicode_spaces, c); }
int iswcntrl(wint_t c) { return c < 128 ? iscntrl((int)c) : IS_IN(unicode_controls, c); }
int iswprint(wint_t c) { return c < 128 ? isprint((int)c) : IS_IN(unicode_printable, c); }
int iswgraph(wint_t c) { return c < 128 ? isgraph((int)c) : iswprint(c) && !iswspace(c); }
int iswpunct(wint_t c) { return c < 128 ? ispunct((int)c) : iswgraph(c) && !iswalnum(c); }

int wcwidth(wchar_t character) {
  wint_t c = (wint_t)character;
  if (!iswprint(c)) return c ? -1 : 0;
  return c < 128 ? 1 : IS_IN(unicode_zero_width, c) ? 0 : IS_IN(unicode_double_width, c) ? 2 : 1;
}

int wcswidth(const wchar_t *text, size_t limit) {
  int total = 0;
  for (; limit && *text; limit--) {
    int width = wcwidth(*text++);
    if (width < 0) return width;
    total += width;
  }
  return total;
}

static const struct {
  const char *name;
  int (*test)(wint_t);
} wide_classes[] = {
    {"alnum", iswalnum}, {"alpha", iswalpha}, {"blank", iswblank}, {"cntrl", iswcntrl},
    {"digit", iswdigit}, {"graph", iswgraph}, {"lower", iswlower}, {"print", iswprint},
    {"punct", iswpunct}, {"space", iswspace}, {"upper", iswupper}, {"xdigit", iswxdigit},
};

wctype_t wctype(const char *name) {
  for (unsigned i = 0; i < COUNT_OF(wide_classes); i++)
    if (!strcmp(name, wide_classes[i].name)) return i + 1;
  return 0;
}

int iswctype(wint_t c, wctype_t class) { return class ? wide_classes[class - 1].test(c) : 0; }

static const int wide_mappings[2];

wctrans_t wctrans(const char *name) {
  return !strcmp(name, "tolower") ? wide_mappings : !strcmp(name, "toupper") ? wide_mappings + 1 : NULL;
}

wint_t towctrans(wint_t c, wctrans_t mapping) {
  return !mapping ? c : mapping == wide_mappings ? towlower(c) : towupper(c);
}

#undef COUNT_OF
#undef IS_IN
