/* Bracket expressions, such as [^a-z[:digit:]]. */

#include "posix/bracket.h"

#include <string.h>
#include <wctype.h>

#include "locale/locale.h"
#include "string/strings.h"
#include "wide/multibyte.h"

static wint_t next_character(const char **text) {
  enum { STRAY_BYTES = 0xDC00 };
  unsigned char first = (unsigned char)*(*text)++;
  if (!locale_is_unicode || first < 0x80) return first;
  mbstate_t state = {0};
  const char *end = *text;
  wint_t c = decode_byte(&state, first);
  while (c == UNFINISHED) c = decode_byte(&state, (unsigned char)*end++);
  if (c == ILLEGAL) return STRAY_BYTES + first;
  *text = end;
  return c;
}

/* A character, which may be written [.c.] or [=c=]. Gives WEOF for a longer name. */
static wint_t bracket_member(const char **next, unsigned rules) {
  if (**next == '[' && is_one_of((*next)[1], ".=") && (*next)[2]) {
    char mark = (*next)[1];
    *next += 2;
    wint_t c = next_character(next);
    return **next == mark && (*next)[1] == ']' ? (*next += 2, c) : WEOF;
  }
  if (**next == '\\' && rules & BRACKET_ALLOWS_ESCAPES && (*next)[1]) ++*next;
  return next_character(next);
}

static wctype_t bracket_class(const char *name, const char *end) {
  char copy[sizeof "xdigit" + 1];
  size_t size = (size_t)(end - name) + 1;
  copy_within(copy, name, size < sizeof copy ? size : sizeof copy);
  return wctype(copy);
}

static enum bracket_result match_bracket(const char **pattern, wint_t c, unsigned rules) {
  const char *next = *pattern, *end;
  bool is_inverted = *next == '^' || (*next == '!' && rules & BRACKET_ALLOWS_BANG), is_found = false;
  wint_t lower = rules & BRACKET_FOLDS_CASE ? towlower(c) : c, upper = rules & BRACKET_FOLDS_CASE ? towupper(c) : c;
  next += is_inverted;
  /* A `]` that comes first is a member. */
  do {
    if (!*next) return BRACKET_UNCLOSED;
    if (next[0] == '[' && next[1] == ':' && (end = strstr(next + 2, ":]"))) {
      wctype_t class = bracket_class(next + 2, end);
      if (!class) return BRACKET_BAD_CLASS;
      is_found |= iswctype(lower, class) || iswctype(upper, class);
      next = end + 2;
      continue;
    }
    wint_t first = bracket_member(&next, rules), last = first;
    if (next[0] == '-' && next[1] && next[1] != ']') next++, last = bracket_member(&next, rules);
    if (first == WEOF || last == WEOF) return BRACKET_BAD_NAME;
    /* In a shell's pattern such a range is merely empty. */
    if (first > last && !(rules & BRACKET_ALLOWS_BANG)) return BRACKET_BAD_RANGE;
    is_found |= (first <= lower && lower <= last) || (first <= upper && upper <= last);
  } while (*next != ']');
  *pattern = next + 1;
  return is_found != is_inverted ? IN_BRACKET : NOT_IN_BRACKET;
}
