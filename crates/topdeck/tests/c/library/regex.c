/* Regular expressions, on random patterns and texts. Groups are compared only in fixed cases, because glibc's own
 * stray from POSIX in repeats that can match in several ways. */

#include <locale.h>
#include <regex.h>

#include "cases.h"

static void check(const char *pattern, int flags, const char *const *texts, unsigned count, unsigned groups) {
  regex_t regex;
  char message[80];
  int error = regcomp(&regex, pattern, flags);
  regerror(error, &regex, message, sizeof message);
  printf("%s %d: %s", pattern, flags, message);
  for (unsigned i = 0; i < count && !error; i++) {
    regmatch_t found[4];
    int result = regexec(&regex, texts[i], groups, found, (int)i % 4);
    printf(" |");
    for (unsigned j = 0; j < groups && !result; j++) printf(" %d-%d", found[j].rm_so, found[j].rm_eo);
  }
  puts("");
  if (!error) regfree(&regex);
}

/* `%` stands for the backslash that only a basic expression needs. */
static void add_text(char *pattern, const char *text, int flags) {
  for (pattern += strlen(pattern); *text; text++)
    if (*text != '%' || !(flags & REG_EXTENDED)) *pattern++ = *text == '%' ? '\\' : *text;
  *pattern = '\0';
}

static void add_pattern(char *pattern, int flags, int depth) {
  static const char *const atoms[] = {"a", "a", "b", "B", " ", ".", "[ab]", "[^a]", "[[:upper:] ]", "\\w", "\\s"};
  static const char *const anchors[] = {"^", "$", "\\<", "\\>", "\\b"};
  static const char *const repeats[] = {"", "", "", "*", "*", "%+", "%?", "%{2%}", "%{1,%}", "%{0,2%}", "%{2,3%}"};
  for (unsigned i = 1 + below(3); i--;) {
    if (depth == 0 && below(6) == 0) add_text(pattern, anchors[below(LENGTH(anchors))], flags);
    if (depth < 2 && below(4) == 0) {
      add_text(pattern, "%(", flags);
      add_pattern(pattern, flags, depth + 1);
      add_text(pattern, "%)", flags);
    } else {
      add_text(pattern, atoms[below(LENGTH(atoms))], flags);
    }
    add_text(pattern, repeats[below(LENGTH(repeats))], flags);
    if (i && below(4) == 0) add_text(pattern, "%|", flags);
  }
}

int main(void) {
  for (int i = 0; i < 4 * COUNT; i++) {
    char pattern[600] = "", texts[4][10] = {0};
    int flags = (int)below(8);
    add_pattern(pattern, flags, 0);
    for (int j = 0; j < 4; j++)
      for (unsigned k = below(10); k--;) texts[j][k] = "aaabbAB \n"[below(flags & REG_NEWLINE ? 9 : 8)];
    check(pattern, flags, (const char *[]){texts[0], texts[1], texts[2], texts[3]}, 4, 1);
  }

  static const char *const patterns[] = {
      "", "*a", "^*", "a$b", "a^", "%(", "%)", "[a", "[b-a]", "[[:no:]]", "[[.ab.]]", "a%{1", "a%{2,1%}",
      "a%{%}", "%{1%}",
      "a%{,2%}", "a%{99999%}", "a\\", "\\1", "%(a*%)*", "%(a*%)%+b", "%(a%|ab%)%(c%|bcd%)", "%(.%)\\1", "%(a*%)\\1b",
      "^%(%w*%) %(.*%)$", "%(a%)%|%(b%)", "%(%(a%)b%)*", "%(%|a%)%{0%}b", "[]a]%+", "%(a*%)*c", "[éö].", "É\\>",
  };
  static const char *const texts[] = {"abcd", "aabaab", "*a a$b a^", "", "aéü é",
                                      "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"};
  for (unsigned i = 0; i < 2 * LENGTH(patterns); i++) {
    char pattern[40] = "";
    if (i == 2 * LENGTH(patterns) - 4) setlocale(LC_CTYPE, "C.UTF-8");
    add_text(pattern, patterns[i / 2], (int)i % 2);
    check(pattern, (int)i % 2 | REG_ICASE, texts, LENGTH(texts), 4);
  }
}
