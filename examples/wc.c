/* Counts the lines, words and bytes of each file that it is given. */

#include <ctype.h>
#include <stdio.h>

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    FILE *file = fopen(argv[i], "r");
    if (!file) {
      perror(argv[i]);
      return 1;
    }
    unsigned lines = 0, words = 0, bytes = 0;
    for (int c, before = ' '; (c = getc(file)) != EOF; before = c) {
      lines += c == '\n';
      words += isspace(before) && !isspace(c);
      bytes++;
    }
    fclose(file);
    printf("%u %u %u %s\n", lines, words, bytes, argv[i]);
  }
}
