/* Finds the longest of the leftmost matches by trying every path. Among paths as long, the first gives the groups.
 *
 * No choice is made twice at one position, so the time is at most the text's length times the program's. That cannot
 * hold with back references, where a path depends on what came before. */

#include <limits.h>
#include <stdlib.h>
#include <wctype.h>

#include "locale/locale.h"
#include "posix/bracket.h"
#include "regex/program.h"

/* What to do on backing up: go on from an instruction, or with a negative one give mark -1 - n its old position. */
struct regex_retry {
  int instruction, position;
};

struct regex_matcher {
  struct __regex *regex;
  const char *text;
  /* `end` is INT_MAX if a null character ends the text. */
  int end, flags;
  /* Those of the groups, and then for each loop the position at which it last went round. */
  int *marks, *best, group_marks;
  struct regex_retry *retries;
  int retry_count, retry_room;
  /* A flag for each choice, at each of `tried_rows` positions from `tried_start`. */
  bool *tried;
  int tried_start, tried_rows, tried_room;
  bool is_out_of_memory;
};

static void *grow_array(struct regex_matcher *matcher, void *array, int *room, int wanted, size_t size) {
  if (wanted <= *room) return array;
  void *larger = wanted < INT_MAX / 4 ? reallocarray(array, (size_t)(2 * wanted + 16), size) : NULL;
  if (!larger) return matcher->is_out_of_memory = true, array;
  *room = 2 * wanted + 16;
  return larger;
}

static void push_retry(struct regex_matcher *m, int instruction, int position) {
  m->retries = grow_array(m, m->retries, &m->retry_room, m->retry_count + 1, sizeof *m->retries);
  if (!m->is_out_of_memory) m->retries[m->retry_count++] = (struct regex_retry){instruction, position};
}

static void set_mark(struct regex_matcher *m, int mark, int position) {
  push_retry(m, -1 - mark, m->marks[mark]);
  m->marks[mark] = position;
}

static bool is_new_choice(struct regex_matcher *m, int choice, int position) {
  int row = position - m->tried_start, choices = m->regex->choices;
  if (m->regex->has_back_references) return !m->is_out_of_memory;
  if (row >= m->tried_rows) {
    m->tried = grow_array(m, m->tried, &m->tried_room, row + 1, (size_t)choices);
    if (m->is_out_of_memory) return false;
    for (int i = m->tried_rows * choices; i < (row + 1) * choices; i++) m->tried[i] = false;
    m->tried_rows = row + 1;
  }
  bool *tried = &m->tried[row * choices + choice];
  return !*tried && (*tried = true);
}

static bool is_text_end(const struct regex_matcher *m, int at) {
  return m->end == INT_MAX ? !m->text[at] : at >= m->end;
}

static wint_t read_character(const struct regex_matcher *m, int *position) {
  const char *next = m->text + *position;
  wint_t c = next_character(&next);
  *position = (int)(next - m->text);
  return m->regex->flags & REG_ICASE ? towlower(c) : c;
}

static bool is_word_at(const struct regex_matcher *m, int position) {
  if (position < 0 || is_text_end(m, position)) return false;
  /* It may be the last byte of its character. */
  while (locale_is_unicode && position && (unsigned char)m->text[position] / 64 == 2) position--;
  wint_t c = read_character(m, &position);
  return c == '_' || iswalnum(c);
}

static bool holds_at(const struct regex_matcher *m, enum regex_op op, int at) {
  bool has_lines = m->regex->flags & REG_NEWLINE;
  switch (op) {
    case AT_LINE_START: return at == 0 ? !(m->flags & REG_NOTBOL) : has_lines && m->text[at - 1] == '\n';
    case AT_LINE_END: return is_text_end(m, at) ? !(m->flags & REG_NOTEOL) : has_lines && m->text[at] == '\n';
    case AT_TEXT_START: return at == 0;
    case AT_TEXT_END: return is_text_end(m, at);
    default: break;
  }
  int change = is_word_at(m, at) - is_word_at(m, at - 1);
  return op == AT_WORD_START ? change > 0 : op == AT_WORD_END ? change < 0 : (op == AT_WORD_EDGE) == (change != 0);
}

static bool is_in_regex_set(int flags, struct regex_set *set, wint_t c) {
  if (c < 128 && set->answers[c]) return set->answers[c] - 1;
  const char *text = set->text;
  bool is_member = !(c == '\n' && flags & REG_NEWLINE && *text == '^') &&
                   match_bracket(&text, c, flags & REG_ICASE ? BRACKET_FOLDS_CASE : 0) == IN_BRACKET;
  if (c < 128) set->answers[c] = (char)(1 + is_member);
  return is_member;
}

static bool repeats_group(const struct regex_matcher *m, int group, int *position) {
  int from = m->marks[2 * group], to = m->marks[2 * group + 1];
  while (to >= 0 && from < to)
    if (is_text_end(m, *position) || read_character(m, &from) != read_character(m, position)) return false;
  return to >= 0;
}

/* Gives the position at which the path is accepted, or -1. */
static int follow_path(struct regex_matcher *m, int instruction, int at) {
  const struct __regex *regex = m->regex;
  while (true) {
    const struct regex_instruction *it = &regex->code[instruction++];
    if (it->op <= MATCH_SET && is_text_end(m, at)) return -1;
    switch (it->op) {
      case MATCH_CHARACTER:
        if (read_character(m, &at) != (wint_t)it->value) return -1;
        break;
      case MATCH_ANY:
        if (read_character(m, &at) == '\n' && regex->flags & REG_NEWLINE) return -1;
        break;
      case MATCH_SET:
        if (!is_in_regex_set(regex->flags, &regex->sets[it->value], read_character(m, &at))) return -1;
        break;
      case MATCH_GROUP:
        if (!repeats_group(m, it->value, &at)) return -1;
        break;
      case GO_TO: instruction += it->value - 1; break;
      case GO_ON_FIRST:
        if (!is_new_choice(m, it->choice, at)) return -1;
        push_retry(m, instruction + it->value - 1, at);
        break;
      case GO_BACK_FIRST:
        if (!is_new_choice(m, it->choice, at)) return -1;
        if (regex->has_back_references) {
          if (m->marks[m->group_marks + it->choice] == at) break;
          set_mark(m, m->group_marks + it->choice, at);
        }
        push_retry(m, instruction, at);
        instruction += it->value - 1;
        break;
      case SET_MARK: set_mark(m, it->value, at); break;
      case ACCEPT_MATCH: return at;
      default:
        if (!holds_at(m, it->op, at)) return -1;
    }
  }
}

static bool matches_from(struct regex_matcher *m, int start, bool wants_longest) {
  /* What failed from an earlier start fails again, so the flags are kept until they all lie behind. */
  if (start >= m->tried_start + m->tried_rows) m->tried_start = start, m->tried_rows = 0;
  push_retry(m, 0, start);
  while (m->retry_count && !m->is_out_of_memory) {
    struct regex_retry retry = m->retries[--m->retry_count];
    if (retry.instruction < 0) {
      m->marks[-1 - retry.instruction] = retry.position;
      continue;
    }
    int end = follow_path(m, retry.instruction, retry.position);
    if (end <= m->best[1]) continue;
    m->best[0] = start, m->best[1] = end;
    for (int i = 2; i < m->group_marks; i++) m->best[i] = m->marks[i];
    if (!wants_longest || is_text_end(m, end)) break;
  }
  return m->best[1] >= 0;
}

int regexec(const regex_t *restrict compiled, const char *restrict text, size_t count, regmatch_t *restrict groups,
            int flags) {
  struct __regex *regex = compiled->__compiled;
  int group_marks = 2 * (int)compiled->re_nsub + 2, start = flags & REG_STARTEND ? groups->rm_so : 0;
  int mark_count = group_marks + (regex->has_back_references ? regex->choices : 0);
  int marks[mark_count], best[group_marks];
  for (int i = 0; i < mark_count; i++) marks[i] = -1;
  best[1] = -1;
  if (regex->flags & REG_NOSUB) count = 0;
  struct regex_matcher matcher = {.regex = regex, .text = text, .end = flags & REG_STARTEND ? groups->rm_eo : INT_MAX,
                                  .flags = flags, .marks = marks, .best = best, .group_marks = group_marks};
  while (!matches_from(&matcher, start, count) && !is_text_end(&matcher, start)) read_character(&matcher, &start);
  free(matcher.retries), free(matcher.tried);
  if (matcher.is_out_of_memory) return REG_ESPACE;
  if (best[1] < 0) return REG_NOMATCH;
  for (size_t i = 0; i < count; i++)
    groups[i] = i <= compiled->re_nsub ? (regmatch_t){best[2 * i], best[2 * i + 1]} : (regmatch_t){-1, -1};
  return 0;
}
