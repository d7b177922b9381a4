#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check.h"

static unsigned state = 1;
static unsigned below(unsigned limit) { return (state = state * 1103515245 + 12345) / 65536 % limit; }

/* Reads, writes and seeks of every size, around the edges of the host's buffer. */
static void wander(FILE *file) {
  static char block[9000];
  unsigned sum = 0;
  for (int turn = 0; turn < 150; turn++) {
    size_t length = below(4) ? below(40) : below(sizeof block);
    int origin = (int)below(3), c;
    fseek(file, origin == SEEK_SET ? (long)below(20000) : origin == SEEK_END ? -(long)below(9) : 0, origin);
    switch (below(4)) {
      case 0:
        for (size_t i = 0; i < length; i++) block[i] = (char)(turn + i);
        sum += fwrite(block, 1, length, file);
        break;
      case 1:
        for (size_t i = 0; i < length % 50; i++) putc((int)below(256), file);
        break;
      case 2:
        if ((c = getc(file)) != EOF) ungetc(c, file);
        for (size_t i = fread(block, 1, length, file); i--;) sum = sum * 31 + block[i];
        break;
      default:
        for (size_t i = 0; i < length % 50; i++) sum = sum * 31 + getc(file);
        ungetc(getc(file), file);
    }
    sum = sum * 31 + ftell(file) + !!feof(file);
  }
  SHOW(sum);
  SHOW(fclose(file));
}

static void modes(void) {
  char line[20], *grown = NULL;
  size_t room;
  int number;
  SHOW_FOUND(fopen("a", "r+"));
  SHOW_FOUND(fopen("a", "q"));
  FILE *file = fopen("a", "wbx");
  SHOW_FOUND(fopen("a", "wx"));
  SHOW(fprintf(file, "%d words\nand %s", 12, "more"));
  show_file("a");
  SHOW(fflush(NULL));
  SHOW(getc(file));
  show_file("a");
  fclose(file);

  file = fopen("a", "a");
  SHOW(ftell(file));
  rewind(file);
  setvbuf(file, NULL, _IOLBF, 0);
  fputs(" 7\n", file);
  show_file("a");
  SHOW_FOUND(freopen("a", "r", file));
  SHOW(fprintf(file, "%d", 1));
  clearerr(file);
  SHOW(fscanf(file, "%d", &number) + number + ftell(file));
  fpos_t position;
  fgetpos(file, &position);
  printf("%s", fgets(line, sizeof line, file));
  SHOW(getline(&grown, &room, file));
  SHOW(fscanf(file, "%d", &number) + 2 * !!feof(file));
  fsetpos(file, &position);
  SHOW(getc(file));
  fclose(file);

  file = fopen("/dev/full", "w");
  SHOW(fputs("x", file) < 0 || fflush(file) ? -1 : 0);
  file = fopen(".", "r");
  SHOW(getc(file));
}

static void in_memory(void) {
  char text[12] = "12 34", *grown;
  size_t length;
  int a, b;
  FILE *file = fmemopen(text, 5, "r");
  SHOW(fscanf(file, "%d%d", &a, &b) + a * b + getc(file));
  SHOW(fileno(file));
  fclose(file);
  file = fmemopen(text, sizeof text, "a");
  fprintf(file, "-%d", 56);
  fclose(file);
  puts(text);
  file = open_memstream(&grown, &length);
  for (int i = 0; i < 30; i++) fprintf(file, "%d,", i);
  fflush(file);
  SHOW(length);
  fseek(file, 2, SEEK_SET);
  fputs("__", file);
  fseek(file, 80, SEEK_SET);
  fclose(file);
  puts(grown);
}

/* As contest programs do. */
static void standard_streams(void) {
  int saved = dup(1), count;
  char word[9];
  fflush(stdout);
  freopen("a", "r", stdin);
  freopen("out", "w", stdout);
  freopen("errors", "w", stderr);
  scanf("%d %s", &count, word);
  printf("%s: %d\n", word, count);
  putchar(getchar());
  puts("constant text");
  fputs("more\n", stdout);
  errno = EDOM;
  perror("said");
  fclose(stderr);
  fclose(stdout);
  stdout = fdopen(saved, "w");
  printf("back again\n");
  show_file("out");
  show_file("errors");
}

int main(void) {
  modes();
  wander(fopen("b", "w+"));
  wander(fopen("b", "a+"));
  wander(tmpfile());
  in_memory();
  standard_streams();
}
