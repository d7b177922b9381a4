/* A compiled regular expression: a program for a backtracking matcher. */

#pragma once

#include <regex.h>
#include <stdbool.h>

enum regex_op {
  /* These pass one character. */
  MATCH_CHARACTER,
  MATCH_ANY,
  MATCH_SET,
  /* These test the position. */
  AT_LINE_START,
  AT_LINE_END,
  AT_TEXT_START,
  AT_TEXT_END,
  AT_WORD_START,
  AT_WORD_END,
  AT_WORD_EDGE,
  AT_NO_WORD_EDGE,
  /* These jump by `value`: always, if going on fails, or unless jumping fails. */
  GO_TO,
  GO_ON_FIRST,
  GO_BACK_FIRST,
  /* Group n is kept in the marks 2n and 2n + 1. */
  SET_MARK,
  MATCH_GROUP,
  ACCEPT_MATCH,
};

struct regex_instruction {
  enum regex_op op;
  int value;
  /* The instructions that choose are numbered. */
  int choice;
};

struct regex_set {
  /* What follows the `[`. */
  const char *text;
  /* For each ASCII character, 0 until it is first asked about, and then 1 more than the answer. */
  char answers[128];
};

struct __regex {
  int flags, length, choices, set_count;
  bool has_back_references;
  /* The sets point into it. */
  char *pattern;
  struct regex_instruction *code;
  struct regex_set *sets;
};
