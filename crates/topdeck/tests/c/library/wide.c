/* Locales, and wide characters: their encodings, classes and strings. */

#define _GNU_SOURCE
#include <errno.h>
#include <inttypes.h>
#include <langinfo.h>
#include <locale.h>
#include <stdlib.h>
#include <time.h>
#include <uchar.h>
#include <wchar.h>
#include <wctype.h>

#include "cases.h"

static int sign_of(int n) { return (n > 0) - (n < 0); }
static int offset_in(const wchar_t *text, const wchar_t *found) { return found ? (int)(found - text) : -1; }

static void show_wide(const wchar_t *text, size_t length) {
  for (size_t i = 0; i < length; i++) printf("%x ", (unsigned)text[i]);
  puts("");
}

static wchar_t any_character(void) {
  static const unsigned limits[] = {0x80, 0x250, 0x600, 0x3100, 0x10000, 0x20000, 0x110000};
  return (wchar_t)below(limits[below(LENGTH(limits))]);
}

static void check_classes(wint_t c) {
  static const char *const names[] = {"alnum", "alpha", "blank", "cntrl", "digit", "graph",
                                      "lower", "print", "punct", "space", "upper", "xdigit"};
  printf("%x: ", c);
  for (unsigned i = 0; i < LENGTH(names); i++) putchar(iswctype(c, wctype(names[i])) ? '1' : '0');
  printf(" %x %x %d\n", towupper(c), towctrans(c, wctrans("tolower")), wcwidth((wchar_t)c));
}

static void check_encoding(void) {
  wchar_t text[6] = {0}, back[8] = {0};
  for (unsigned i = below(6); i--;) text[i] = any_character();
  char bytes[40] = {0};
  const wchar_t *rest = text;
  printf("%zd ", wcstombs(NULL, text, 0));
  printf("%zd ", wcsrtombs(bytes, &rest, below(20), NULL));
  printf("%d\n", offset_in(text, rest));
  if (below(3) == 0) bytes[below(6)] = (char)below(256);

  printf("%zd ", mbstowcs(NULL, bytes, 0));
  size_t count = mbstowcs(back, bytes, below(7));
  printf("%zd %d: ", count, mblen(bytes, sizeof bytes));
  show_wide(back, count == (size_t)-1 ? 0 : count);

  mbstate_t state = {0};
  for (size_t i = 0, used = 1; used && used != (size_t)-1; i++) {
    wchar_t c = 0;
    errno = 0;
    used = mbrtowc(&c, bytes + i, 1, &state);
    printf("%zd %x %d, ", used, (unsigned)c, errno);
  }
  puts("");
}

static void check_utf16(void) {
  mbstate_t reading = {0}, writing = {0};
  for (const char *text = "aé€😀z"; *text;) {
    char16_t unit;
    char bytes[8] = {0};
    size_t used = mbrtoc16(&unit, text, 8, &reading), written = c16rtomb(bytes, unit, &writing);
    printf("%zd %x %zd %s\n", used, unit, written, bytes);
    if (used != (size_t)-3) text += used;
  }
}

static void check_strings(void) {
  wchar_t a[20] = {0}, b[8] = {0}, *rest;
  for (unsigned i = below(8); i--;) a[i] = L"abЖж "[below(5)];
  for (unsigned i = below(4); i--;) b[i] = L"abЖж "[below(5)];
  size_t n = below(5);
  printf("%zu %zu %d %d %d %d ", wcslen(a), wcsnlen(a, n), sign_of(wcscmp(a, b)), sign_of(wcsncmp(a, b, n)),
         sign_of(wmemcmp(a, b, n)), sign_of(wcscasecmp(a, b)));
  printf("%d %d %d %d %d %zu %zu %d\n", offset_in(a, wcschr(a, *b)), offset_in(a, wcsrchr(a, *b)),
         offset_in(a, wcsstr(a, b)), offset_in(a, wcspbrk(a, b)), offset_in(a, wmemchr(a, *b, n)), wcsspn(a, b),
         wcscspn(a, b), wcswidth(a, n));
  show_wide(wcsncat(wcscat(a, b), b, n), LENGTH(a));
  for (wchar_t *token = wcstok(a, b, &rest); token; token = wcstok(NULL, b, &rest)) show_wide(token, wcslen(token));
  wmemmove(a + 1, wcsncpy(a, b, n), 6);
  show_wide(a, LENGTH(a));
}

static void check_numbers(void) {
  static const wchar_t *const texts[] = {L"",       L" 12é",     L"\u2003-0x1Fg", L"1e+3+4", L"+-1",
                                         L"nan(1)", L"0x1p-2.5", L"99999999999",  L"é"};
  for (unsigned i = 0; i < LENGTH(texts); i++) {
    wchar_t *ends[3];
    printf("%ld %ju %g ", wcstol(texts[i], ends, 0), wcstoumax(texts[i], ends + 1, 16), wcstod(texts[i], ends + 2));
    for (unsigned j = 0; j < LENGTH(ends); j++) printf("%d ", offset_in(texts[i], ends[j]));
    puts("");
  }
  for (size_t room = 0; room < 16; room++) {
    wchar_t text[16];
    show_wide(text, wcsftime(text, room, L"%Y年%b月é%%", gmtime(&(time_t){1000000000})));
  }
}

static void show_locale(const char *result) {
  printf("%s %s %zu\n", result ? result : "refused", nl_langinfo(CODESET), MB_CUR_MAX);
}

static void check_locales(void) {
  show_locale(setlocale(LC_ALL, "Klingon"));
  show_locale(setlocale(LC_CTYPE, "C.UTF-8"));
  char *mixed = strdup(setlocale(LC_ALL, NULL));
  show_locale(setlocale(LC_ALL, "POSIX"));
  show_locale(setlocale(LC_ALL, mixed));
  locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), old = uselocale(plain);
  show_locale(setlocale(LC_NUMERIC, NULL));
  freelocale(uselocale(old));
  show_locale(setlocale(LC_ALL, "C.UTF-8"));

  struct lconv *conventions = localeconv();
  printf("[%s|%s|%d]\n", conventions->decimal_point, conventions->thousands_sep, conventions->int_n_sign_posn);
  for (nl_item item = ABDAY_1; item <= ERA; item++) puts(nl_langinfo(item));
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    if (i == COUNT / 4) check_locales();
    for (int j = 0; j < 10; j++) check_classes((wint_t)any_character());
    check_encoding();
    check_strings();
  }
  check_classes(WEOF);
  check_utf16();
  check_numbers();
}
