/* What the patterns of fnmatch and of regular expressions have in common. */

#pragma once

#include <stdbool.h>
#include <wchar.h>

/* Passes one character of the locale. A byte that begins none stands for itself, as a surrogate. */
static wint_t next_character(const char **text);

enum { BRACKET_FOLDS_CASE = 1, BRACKET_ALLOWS_BANG = 2, BRACKET_ALLOWS_ESCAPES = 4 };
enum bracket_result {
  NOT_IN_BRACKET,
  IN_BRACKET,
  BRACKET_UNCLOSED,
  BRACKET_BAD_CLASS,
  BRACKET_BAD_NAME,
  BRACKET_BAD_RANGE,
};

/* Passes the bracket expression that follows a `[`, and says whether it holds `c`. */
static enum bracket_result match_bracket(const char **pattern, wint_t c, unsigned rules);
