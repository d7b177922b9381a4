/* POSIX's basic and extended regular expressions, with GNU's escapes. */

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

#include "posix/bracket.h"
#include "regex/program.h"
#include "string/characters.h"
#include "string/strings.h"

/* Counted repeats are copies, so nested ones could otherwise fill the heap. */
enum { LONGEST_REGEX = 1 << 20, UNBOUNDED = -1, LAST_BACK_REFERENCE = 9 };

struct regex_parser {
  struct __regex *regex;
  const char *next;
  int room, groups, depth, error;
  /* A bit for each group that a back reference may name. */
  unsigned closed_groups;
};

static void refuse_regex(struct regex_parser *parser, int error) {
  if (!parser->error) parser->error = error;
  parser->next = "";
}

static void insert_instruction(struct regex_parser *parser, int at, enum regex_op op, int value) {
  struct __regex *regex = parser->regex;
  if (parser->error) return;
  if (regex->length == parser->room) {
    if (parser->room >= LONGEST_REGEX) return refuse_regex(parser, REG_ESIZE);
    parser->room = 2 * parser->room + 16;
    struct regex_instruction *code = realloc(regex->code, (size_t)parser->room * sizeof *code);
    if (!code) return refuse_regex(parser, REG_ESPACE);
    regex->code = code;
  }
  for (int i = regex->length++; i > at; i--) regex->code[i] = regex->code[i - 1];
  regex->code[at] = (struct regex_instruction){op, value, 0};
}

static void add_instruction(struct regex_parser *parser, enum regex_op op, int value) {
  insert_instruction(parser, parser->regex->length, op, value);
}

static bool is_extended(const struct regex_parser *parser) { return parser->regex->flags & REG_EXTENDED; }

/* These operators are bare in an extended expression, and follow a backslash in a basic one. */
static bool is_at_operator(const struct regex_parser *parser, char operator) {
  return is_extended(parser) ? *parser->next == operator : *parser->next == '\\' && parser->next[1] == operator;
}

static bool accept_operator(struct regex_parser *parser, char operator) {
  return is_at_operator(parser, operator) && (parser->next += is_extended(parser) ? 1 : 2);
}

static bool is_at_branch_end(const struct regex_parser *parser) {
  return !*parser->next || is_at_operator(parser, '|') || (parser->depth && is_at_operator(parser, ')'));
}

/* Gives what follows the set. */
static const char *add_set(struct regex_parser *parser, const char *text) {
  struct __regex *regex = parser->regex;
  const char *end = text;
  switch (match_bracket(&end, 0, 0)) {
    case BRACKET_UNCLOSED: return refuse_regex(parser, REG_EBRACK), "";
    case BRACKET_BAD_CLASS: return refuse_regex(parser, REG_ECTYPE), "";
    case BRACKET_BAD_NAME: return refuse_regex(parser, REG_ECOLLATE), "";
    case BRACKET_BAD_RANGE: return refuse_regex(parser, REG_ERANGE), "";
    default: break;
  }
  regex->sets[regex->set_count].text = text;
  add_instruction(parser, MATCH_SET, regex->set_count++);
  return end;
}

static void add_literal(struct regex_parser *parser) {
  wint_t c = next_character(&parser->next);
  add_instruction(parser, MATCH_CHARACTER, (int)(parser->regex->flags & REG_ICASE ? towlower(c) : c));
}

/* Says whether what it read can be repeated. */
static bool parse_escape(struct regex_parser *parser) {
  /* In the order of their instructions. */
  static const char anchors[] = "`'<>bB";
  char c = *parser->next;
  if (is_one_of(c, anchors)) {
    parser->next++;
    add_instruction(parser, AT_TEXT_START + (unsigned)(strchr(anchors, c) - anchors), 0);
    return false;
  }
  if (is_between(c, '1', '9')) {
    parser->next++;
    if (!(parser->closed_groups >> (c - '0') & 1)) refuse_regex(parser, REG_ESUBREG);
    parser->regex->has_back_references = true;
    add_instruction(parser, MATCH_GROUP, c - '0');
  } else if (is_one_of(c, "wWsS")) {
    parser->next++;
    add_set(parser, (lower_case(c) == 'w' ? "^_[:alnum:]]" : "^[:space:]]") + is_lower(c));
  } else if (c) {
    add_literal(parser);
  } else {
    refuse_regex(parser, REG_EESCAPE);
  }
  return true;
}

static void parse_alternatives(struct regex_parser *parser);

static void parse_group(struct regex_parser *parser) {
  int group = ++parser->groups;
  add_instruction(parser, SET_MARK, 2 * group);
  parser->depth++;
  parse_alternatives(parser);
  parser->depth--;
  if (!accept_operator(parser, ')')) refuse_regex(parser, REG_EPAREN);
  add_instruction(parser, SET_MARK, 2 * group + 1);
  if (group <= LAST_BACK_REFERENCE) parser->closed_groups |= 1u << group;
}

/* Says whether what it read can be repeated. */
static bool parse_atom(struct regex_parser *parser, bool is_first) {
  if (accept_operator(parser, '(')) return parse_group(parser), true;
  if (is_at_operator(parser, '{') || (is_extended(parser) && is_one_of(*parser->next, "*+?")))
    return refuse_regex(parser, REG_BADRPT), false;
  if (!is_extended(parser) && is_at_operator(parser, ')')) return refuse_regex(parser, REG_EPAREN), false;
  switch (*parser->next++) {
    case '.': return add_instruction(parser, MATCH_ANY, 0), true;
    case '[': return parser->next = add_set(parser, parser->next), true;
    case '\\': return parse_escape(parser);
    case '^':
      if (is_extended(parser) || is_first) return add_instruction(parser, AT_LINE_START, 0), false;
      break;
    case '$':
      if (is_extended(parser) || is_at_branch_end(parser)) return add_instruction(parser, AT_LINE_END, 0), false;
      break;
  }
  parser->next--;
  return add_literal(parser), true;
}

static int parse_count(struct regex_parser *parser) {
  if (!is_digit(*parser->next)) return UNBOUNDED;
  int count = 0;
  while (is_digit(*parser->next) && count <= RE_DUP_MAX) count = count * 10 + (*parser->next++ - '0');
  if (count > RE_DUP_MAX) refuse_regex(parser, REG_ESIZE);
  return count;
}

static bool parse_repeat(struct regex_parser *parser, int *least, int *most) {
  *least = 0, *most = UNBOUNDED;
  if (*parser->next == '*') return parser->next++, true;
  if (accept_operator(parser, '+')) return *least = 1, true;
  if (accept_operator(parser, '?')) return *most = 1, true;
  if (!accept_operator(parser, '{')) return false;
  int first = parse_count(parser);
  bool has_comma = *parser->next == ',';
  *least = first == UNBOUNDED ? 0 : first;
  *most = has_comma ? (parser->next++, parse_count(parser)) : first;
  if (!accept_operator(parser, '}')) refuse_regex(parser, strchr(parser->next, '}') ? REG_BADBR : REG_EBRACE);
  if (*most == UNBOUNDED ? !has_comma : *most < *least) refuse_regex(parser, REG_BADBR);
  return !parser->error;
}

/* Repeats the code from `start` on. Jumps are relative, so it can be copied as it is. */
static void repeat_code(struct regex_parser *parser, int start, int least, int most) {
  struct __regex *regex = parser->regex;
  int size = regex->length - start, copies = most != UNBOUNDED ? most : least ? least : 1;
  if (copies == 0) regex->length = start;
  if (size == 0 || copies == 0) return;
  for (int copy = 0; copy < copies && !parser->error; copy++) {
    /* To skip one optional copy is to skip the rest. */
    int skip = most == UNBOUNDED ? size + 2 : (copies - copy) * (size + 1);
    if (copy >= least) insert_instruction(parser, copy ? regex->length : start++, GO_ON_FIRST, skip);
    for (int i = start; copy && i < start + size && !parser->error; i++)
      add_instruction(parser, regex->code[i].op, regex->code[i].value);
  }
  if (most == UNBOUNDED) add_instruction(parser, GO_BACK_FIRST, -size);
}

static void parse_alternatives(struct regex_parser *parser) {
  struct __regex *regex = parser->regex;
  /* The jump that ends the branch before. Each leads to the next such jump, and the last to the end. */
  for (int jump = -1;;) {
    int start = regex->length;
    for (bool is_first = true; !is_at_branch_end(parser); is_first = false) {
      int atom = regex->length, least, most;
      if (!parse_atom(parser, is_first)) continue;
      while (parse_repeat(parser, &least, &most)) repeat_code(parser, atom, least, most);
    }
    bool has_more = accept_operator(parser, '|');
    if (has_more) insert_instruction(parser, start, GO_ON_FIRST, regex->length - start + 2);
    if (jump >= 0 && !parser->error) regex->code[jump].value = regex->length - jump;
    if (!has_more) return;
    jump = regex->length;
    add_instruction(parser, GO_TO, 0);
  }
}

int regcomp(regex_t *restrict result, const char *restrict pattern, int flags) {
  size_t most_sets = 1;
  for (const char *next = pattern; *next; next++)
    most_sets += *next == '[' || (*next == '\\' && is_one_of(next[1], "wWsS"));
  struct __regex *regex = result->__compiled = calloc(1, sizeof *regex);
  if (!regex) return REG_ESPACE;
  regex->flags = flags;
  regex->sets = calloc(most_sets, sizeof *regex->sets);
  struct regex_parser parser = {.regex = regex, .next = regex->pattern = strdup(pattern)};
  if (!regex->pattern || !regex->sets) refuse_regex(&parser, REG_ESPACE);
  parse_alternatives(&parser);
  add_instruction(&parser, ACCEPT_MATCH, 0);
  if (parser.error) return regfree(result), parser.error;

  for (struct regex_instruction *it = regex->code; it < regex->code + regex->length; it++)
    if (it->op == GO_ON_FIRST || it->op == GO_BACK_FIRST) it->choice = regex->choices++;
  result->re_nsub = (size_t)parser.groups;
  return 0;
}

void regfree(regex_t *result) {
  struct __regex *regex = result->__compiled;
  if (regex) free(regex->pattern), free(regex->code), free(regex->sets), free(regex);
  result->__compiled = NULL;
}

size_t regerror(int error, const regex_t *restrict regex, char *restrict text, size_t size) {
  static const char *const messages[] = {
      [REG_NOERROR] = "Success",
      [REG_NOMATCH] = "No match",
      [REG_BADPAT] = "Invalid regular expression",
      [REG_ECOLLATE] = "Invalid collation character",
      [REG_ECTYPE] = "Invalid character class name",
      [REG_EESCAPE] = "Trailing backslash",
      [REG_ESUBREG] = "Invalid back reference",
      [REG_EBRACK] = "Unmatched [, [^, [:, [., or [=",
      [REG_EPAREN] = "Unmatched ( or \\(",
      [REG_EBRACE] = "Unmatched \\{",
      [REG_BADBR] = "Invalid content of \\{\\}",
      [REG_ERANGE] = "Invalid range end",
      [REG_ESPACE] = "Memory exhausted",
      [REG_BADRPT] = "Invalid preceding regular expression",
      [REG_EEND] = "Premature end of regular expression",
      [REG_ESIZE] = "Regular expression too big",
  };
  (void)regex;
  return copy_within(text, messages[error >= 0 && error <= REG_ESIZE ? error : REG_BADPAT], size) + 1;
}
