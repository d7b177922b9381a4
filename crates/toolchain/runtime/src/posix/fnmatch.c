/* The shell's patterns. */

#include <fnmatch.h>
#include <wctype.h>

#include "posix/bracket.h"

/* Passes one element of the pattern other than `*`, and says whether it matches. */
static bool matches_element(const char **pattern, wint_t c, bool needs_literal, int flags) {
  wint_t wanted = next_character(pattern);
  if (wanted == '?') return !needs_literal;
  if (wanted == '[') {
    unsigned rules = BRACKET_ALLOWS_BANG | (flags & FNM_CASEFOLD ? BRACKET_FOLDS_CASE : 0) |
                     (flags & FNM_NOESCAPE ? 0 : BRACKET_ALLOWS_ESCAPES);
    enum bracket_result result = match_bracket(pattern, c, rules);
    if (result != BRACKET_UNCLOSED) return result == IN_BRACKET && !needs_literal;
  }
  if (wanted == '\\' && !(flags & FNM_NOESCAPE)) {
    if (!**pattern) return false;
    wanted = next_character(pattern);
  }
  return flags & FNM_CASEFOLD ? towlower(c) == towlower(wanted) : c == wanted;
}

/* Whether only the character itself matches the one at `at`, and no wildcard does. */
static bool is_protected(const char *start, const char *at, int flags) {
  bool begins_name = at == start || (flags & FNM_PATHNAME && at[-1] == '/');
  return (*at == '/' && flags & FNM_PATHNAME) || (*at == '.' && flags & FNM_PERIOD && begins_name);
}

/* On a mismatch only the last `*` needs to take more, so the time is at most the product of the lengths. */
int fnmatch(const char *pattern, const char *start, int flags) {
  const char *text = start, *after_star = NULL, *star_end = NULL;
  while (true) {
    if (*pattern == '*') {
      if (*text == '.' && is_protected(start, text, flags)) return FNM_NOMATCH;
      after_star = ++pattern, star_end = text;
      continue;
    }
    if (!*pattern && (!*text || (*text == '/' && flags & FNM_LEADING_DIR))) return 0;
    if (*pattern && *text) {
      bool needs_literal = is_protected(start, text, flags);
      if (matches_element(&pattern, next_character(&text), needs_literal, flags)) continue;
    }
    if (!after_star || !*star_end || is_protected(start, star_end, flags)) return FNM_NOMATCH;
    next_character(&star_end);
    pattern = after_star, text = star_end;
  }
}
