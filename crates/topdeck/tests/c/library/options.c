/* getopt and its kin, on random command lines. */

#include <getopt.h>
#include <stdlib.h>

#include "cases.h"

static int flag;

static void check_line(void) {
  static char *const choices[] = {
      "-a", "-b", "-ab", "-bvalue", "-c", "-cvalue", "-ax", "-", "--", "one", "two", "three", "--all", "--al",
      "--alpha=1", "--a", "--all=1", "--beta", "--be=2", "--colour", "--colo=red", "--flag", "--unknown", "-all",
      "-flag", "-:", "--=",
  };
  static const char *const specifications[] = {"ab:c::", ":ab:c::", "+ab:c::", "-ab:c::", "+:b:"};
  static const struct option options[] = {
      {"all", no_argument, NULL, 'a'},          {"alpha", required_argument, NULL, 'A'},
      {"beta", required_argument, NULL, 'b'},   {"colour", optional_argument, NULL, 'c'},
      {"color", optional_argument, NULL, 'c'},  {"flag", no_argument, &flag, 7},
      {NULL, 0, NULL, 0},
  };
  char *words[9] = {"tool"};
  int count = 1 + (int)below(8), style = (int)below(3), result;
  const char *letters = specifications[below(LENGTH(specifications))];
  for (int i = 1; i < count; i++) printf("%s ", words[i] = choices[below(LENGTH(choices))]);
  printf("by %s in style %d\n", letters, style);
  optind = flag = 0;
  do {
    int found = -1;
    result = style == 0 ? getopt(count, words, letters)
                        : (style == 1 ? getopt_long : getopt_long_only)(count, words, letters, options, &found);
    int culprit = result == '?' || result == ':' ? optopt : 0;
    printf("%d %d %d %d %d %s\n", result, optind, culprit, found, flag, optarg ? optarg : "none");
    /* Programs take further arguments of an option in this way. */
    if (result == 'A' && optind < count) optind++;
  } while (result != -1);
  for (int i = 1; i < count; i++) printf("%s ", words[i]);
  puts("");
}

int main(void) {
  for (int i = 0; i < 3 * COUNT; i++) check_line();

  char text[] = "ro,size=10,,other=1,size", *rest = text, *value;
  while (*rest) {
    int found = getsubopt(&rest, (char *[]){"ro", "size", NULL}, &value);
    printf("%d %s\n", found, value ? value : "none");
  }
}
