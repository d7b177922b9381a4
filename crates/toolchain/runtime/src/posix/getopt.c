/* getopt and its kin, as GNU extends them: operands may stand among the options, and are moved to the end. */

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "stdio/print.h"
#include "string/strings.h"

char *optarg;
int optind = 1, opterr = 1, optopt = '?';

struct option_parser {
  int count;
  char **words;
  const char *letters;
  const struct option *options;
  int *option_index;
  bool allows_one_dash;
};

enum { OPTIONS_END = -1, NOT_A_LONG_OPTION = -2, OPERAND_IN_PLACE = 1 };

/* What is left of a word such as -abc. */
static char *option_cluster;
/* The operands that were passed over. */
static int operands_start, operands_end;

static void reverse_words(char **words, int from, int to) {
  for (; from < --to; from++) {
    char *word = words[from];
    words[from] = words[to], words[to] = word;
  }
}

/* Moves the operands past the words that were read since. */
static void gather_operands(char **words) {
  if (operands_end > optind || operands_start == operands_end) {
    operands_start = optind;
  } else if (operands_end < optind) {
    reverse_words(words, operands_start, operands_end);
    reverse_words(words, operands_end, optind);
    reverse_words(words, operands_start, optind);
    operands_start += optind - operands_end;
  }
  operands_end = optind;
}

static bool is_operand(const char *word) { return word[0] != '-' || !word[1]; }
static bool complains(const struct option_parser *parser) { return opterr && *parser->letters != ':'; }
static int missing_argument(const struct option_parser *parser) { return *parser->letters == ':' ? ':' : '?'; }

static void start_complaint(const struct option_parser *parser, const char *text) {
  __topdeck_print_to_stream(stderr);
  __topdeck_print_string(parser->words[0]);
  __topdeck_print_string(": ");
  __topdeck_print_string(text);
}

static void print_option(const char *dashes, const char *name) {
  __topdeck_print_string(" '");
  __topdeck_print_string(dashes);
  __topdeck_print_string(name);
  __topdeck_print_char('\'');
}

static void end_complaint(void) {
  __topdeck_print_char('\n');
  __topdeck_print_end();
}

static void complain(const struct option_parser *parser, const char *before, const char *dashes, const char *name,
                     const char *after) {
  if (!complains(parser)) return;
  start_complaint(parser, before);
  print_option(dashes, name);
  __topdeck_print_string(after);
  end_complaint();
}

/* Whether an abbreviation that fits both is ambiguous. */
static bool are_rivals(const struct option_parser *parser, const struct option *a, const struct option *b) {
  return parser->allows_one_dash || a->has_arg != b->has_arg || a->flag != b->flag || a->val != b->val;
}

static void list_rivals(const struct option_parser *parser, const char *dashes, const char *word, size_t length,
                        const struct option *first) {
  if (!complains(parser)) return;
  start_complaint(parser, "option");
  print_option(dashes, word);
  __topdeck_print_string(" is ambiguous; possibilities:");
  for (const struct option *option = first; option->name; option++)
    if (!strncmp(option->name, word, length) && (option == first || are_rivals(parser, first, option)))
      print_option(dashes, option->name);
  end_complaint();
}

static const struct option *find_option(const struct option_parser *parser, const char *word, size_t length,
                                        bool *is_ambiguous) {
  const struct option *found = NULL;
  for (const struct option *option = parser->options; option->name; option++) {
    if (strncmp(option->name, word, length)) continue;
    if (!option->name[length]) return *is_ambiguous = false, option;
    if (!found) found = option;
    else if (are_rivals(parser, found, option)) *is_ambiguous = true;
  }
  return found;
}

static int read_long_option(const struct option_parser *parser, const char *dashes, char *word) {
  char *equals = strchrnul(word, '=');
  size_t length = (size_t)(equals - word);
  bool is_ambiguous = false;
  const struct option *option = find_option(parser, word, length, &is_ambiguous);
  if (!option && !dashes[1] && is_one_of(*word, parser->letters)) return NOT_A_LONG_OPTION;
  optind++;
  if (!option || is_ambiguous) {
    if (option) list_rivals(parser, dashes, word, length, option);
    else complain(parser, "unrecognized option", dashes, word, "");
    return optopt = 0, '?';
  }
  if (*equals) {
    if (option->has_arg == no_argument) {
      complain(parser, "option", dashes, option->name, " doesn't allow an argument");
      return optopt = option->val, '?';
    }
    optarg = equals + 1;
  } else if (option->has_arg == required_argument) {
    if (optind >= parser->count) {
      complain(parser, "option", dashes, option->name, " requires an argument");
      return optopt = option->val, missing_argument(parser);
    }
    optarg = parser->words[optind++];
  }
  if (parser->option_index) *parser->option_index = (int)(option - parser->options);
  return option->flag ? (*option->flag = option->val, 0) : option->val;
}

static int read_short_option(const struct option_parser *parser) {
  char letter = *option_cluster++, *rest = option_cluster;
  if (!*rest) optind++, option_cluster = NULL;
  const char *entry = letter == ':' || letter == ';' ? NULL : strchr(parser->letters, letter);
  if (!entry) {
    complain(parser, "invalid option --", "", (char[]){letter, 0}, "");
    return optopt = letter, '?';
  }
  if (entry[1] != ':') return letter;
  if (*rest) {
    optarg = rest, optind++, option_cluster = NULL;
  } else if (entry[2] != ':') {
    if (optind >= parser->count) {
      complain(parser, "option requires an argument --", "", (char[]){letter, 0}, "");
      return optopt = letter, missing_argument(parser);
    }
    optarg = parser->words[optind++];
  }
  return letter;
}

static int read_option(struct option_parser *parser, bool is_strict) {
  static bool has_started, stops_at_operand;
  optarg = NULL;
  if (parser->count < 1) return OPTIONS_END;
  char order = *parser->letters == '+' || *parser->letters == '-' ? *parser->letters++ : 0;
  if (optind == 0 || !has_started) {
    if (optind == 0) optind = 1;
    has_started = true, option_cluster = NULL, operands_start = operands_end = optind;
    stops_at_operand = is_strict || getenv("POSIXLY_CORRECT");
  }
  if (option_cluster && *option_cluster) return read_short_option(parser);

  char **words = parser->words;
  gather_operands(words);
  if (!order && !stops_at_operand)
    while (optind < parser->count && is_operand(words[optind])) operands_end = ++optind;
  if (optind >= parser->count || !strcmp(words[optind], "--")) {
    if (optind < parser->count) optind++, gather_operands(words);
    optind = operands_end = operands_start;
    return OPTIONS_END;
  }

  char *word = words[optind];
  if (is_operand(word)) return order == '-' ? (optarg = words[optind++], OPERAND_IN_PLACE) : OPTIONS_END;
  if (parser->options && word[1] == '-') return read_long_option(parser, "--", word + 2);
  if (parser->options && parser->allows_one_dash && (word[2] || !is_one_of(word[1], parser->letters))) {
    int result = read_long_option(parser, "-", word + 1);
    if (result != NOT_A_LONG_OPTION) return result;
  }
  option_cluster = word + 1;
  return read_short_option(parser);
}

int getopt(int count, char *const *words, const char *letters) {
  return read_option(&(struct option_parser){count, (char **)words, letters, NULL, NULL, false}, false);
}

int __posix_getopt(int count, char *const *words, const char *letters) {
  return read_option(&(struct option_parser){count, (char **)words, letters, NULL, NULL, false}, true);
}

int getopt_long(int count, char *const *words, const char *letters, const struct option *options, int *found) {
  return read_option(&(struct option_parser){count, (char **)words, letters, options, found, false}, false);
}

int getopt_long_only(int count, char *const *words, const char *letters, const struct option *options, int *found) {
  return read_option(&(struct option_parser){count, (char **)words, letters, options, found, true}, false);
}

int getsubopt(char **restrict rest, char *const *restrict names, char **restrict value) {
  char *word = *rest, *end = strchrnul(word, ',');
  if (!*word) return -1;
  *rest = *end ? (*end = '\0', end + 1) : end;
  char *equals = strchrnul(word, '=');
  size_t length = (size_t)(equals - word);
  for (int i = 0; names[i]; i++)
    if (!strncmp(names[i], word, length) && !names[i][length]) return *value = *equals ? equals + 1 : NULL, i;
  *value = word;
  return -1;
}
