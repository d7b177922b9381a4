/* The formatted functions with wide characters, positions, %m and allocation, and wide streams. */

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

#include "cases.h"

#pragma clang diagnostic ignored "-Wformat"
#pragma clang diagnostic ignored "-Wstring-plus-int"

static char format[80];
static wchar_t wide_format[80];

static void make_format(const char *conversion) {
  char *end = format + sprintf(format, "<%%%s", below(3) ? "" : "-");
  if (below(2)) end += sprintf(end, "%u", 1 + below(12));
  if (below(2) && !strchr(conversion, 'c')) end += sprintf(end, ".%u", below(9));
  sprintf(end, "%s>", conversion);
  mbstowcs(wide_format, format, LENGTH(wide_format));
  wcscat(wide_format, L"é");
}

static void show_wide(int result, const wchar_t *text) {
  printf("%d:", result);
  for (int i = 0; i < result; i++) printf(" %x", (unsigned)text[i]);
  puts("");
}

#define PRINT_BOTH(conversion, value)                                      \
  do {                                                                     \
    wchar_t text[40];                                                      \
    make_format(conversion);                                               \
    printf("%s ", format);                                                 \
    errno = EDOM;                                                          \
    printf(" %d ", printf(format, value));                                 \
    errno = EDOM;                                                          \
    show_wide(swprintf(text, 1 + below(39), wide_format, value), text);    \
  } while (0)

static void check_printing(void) {
  unsigned skipped = below(6);
  PRINT_BOTH("ls", L"a€😀éyz" + skipped);
  PRINT_BOTH("S", L"plain" + skipped);
  PRINT_BOTH("lc", L"a€😀éyz"[skipped]);
  PRINT_BOTH("s", skipped % 2 ? "жук" : "beetle");
  PRINT_BOTH("c", 'a' + skipped);
  PRINT_BOTH("lld", -1234567LL << skipped);
  PRINT_BOTH("g", 1.0 / (1 + skipped));
  PRINT_BOTH("m", 0);
}

static void check_positions(void) {
  const char *pieces[] = {"%1$d ", "%2$s ", "%3$llx ", "%4$.2f ", "%5$c ", "%2$*1$s ", "%4$.*6$e ", "%6$u%% "};
  *format = '\0';
  for (unsigned left = LENGTH(pieces); left; left--) {
    unsigned chosen = below(left);
    strcat(format, pieces[chosen]);
    pieces[chosen] = pieces[left - 1];
  }
  printf("%d\n", printf(format, (int)below(20) - 10, "text", random_bits() | 1, 2.71828, 'q', 3));
}

static void check_scanning(const char *text) {
  static const char *const formats[] = {"%2ls%s%n", "%2lc %3c%n", "%l[a-z]%[^0-9]%n", "%*ls %ls %s%n",
                                        "%3$n%2$s %1$ls"};
  wchar_t wide_text[30] = {0};
  mbstowcs(wide_text, text, LENGTH(wide_text));
  for (unsigned i = 0; i < 2 * LENGTH(formats); i++) {
    wchar_t wide[30] = {0};
    char narrow[30] = {0};
    int used = -1;
    mbstowcs(wide_format, formats[i / 2], LENGTH(wide_format));
    int count = i % 2 ? swscanf(wide_text, wide_format, wide, narrow, &used)
                      : sscanf(text, formats[i / 2], wide, narrow, &used);
    printf("'%s' by '%s': %d %d [%s] ", text, formats[i / 2], count, used, narrow);
    show_wide((int)wcslen(wide), wide);
  }
  char *word = NULL, *rest = NULL;
  int count = sscanf(text, "%ms %m[^0-9]", &word, &rest);
  printf("%d %s %s\n", count, word, rest);
  free(word), free(rest);
}

/* Standard input holds "10 20\nword 2.5\nthe rest\n7". */
static void check_streams(void) {
  wchar_t line[20];
  int a, b;
  double x;
  printf("%d ", fwide(stdin, 0));
  printf("%d ", wscanf(L"%d%x ", &a, &b));
  printf("%d ", fwide(stdin, -1));
  printf("%x ", ungetwc(L'ж', stdin));
  printf("%d ", fwscanf(stdin, L"%l[а-яa-z] %lf", line, &x));
  printf("%d %d %ls %g %x\n", a, b, line, x, getwchar());
  while (fgetws(line, 6, stdin)) printf("[%ls]", line);
  printf("%x\n", fgetwc(stdin));
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    if (i == COUNT / 4) setlocale(LC_ALL, "C.UTF-8");
    check_printing();
    check_positions();
  }
  static const char *const texts[] = {"", " ", "abc def ghi 1", "жук ест 3 x", "a€b c", "xy", "a_word_of_some_length"};
  for (unsigned i = 0; i < LENGTH(texts); i++) check_scanning(texts[i]);
  check_streams();
  printf("%d\n", printf("100%\n50%, %y"));
  printf("%d\n", printf("100%"));
}
