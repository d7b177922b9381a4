/* <string.h>, <ctype.h>, <time.h> and the rest of <stdlib.h>. */

#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <time.h>

#include "cases.h"

#define SIGN(n) (((n) > 0) - ((n) < 0))

static int offset(const void *found, const char *text) { return found ? (int)((const char *)found - text) : -1; }

static void random_text(char text[12]) {
  memset(text, 0, 12);
  for (unsigned i = below(11); i--;) text[i] = "aAb, \xe9"[below(6)];
}

static void check_strings(void) {
  char a[12], b[12], joined[32];
  random_text(a), random_text(b);
  size_t n = below(12);
  const char *tail = b + strlen(b) * 3 / 4;
  printf("%d %d %d %d %d |", SIGN(strcmp(a, b)), SIGN(strncmp(a, b, n)), SIGN(memcmp(a, b, n)), SIGN(strcasecmp(a, b)),
         SIGN(strncasecmp(a, b, n)));
  printf("%d %d %d %d %d %d |", offset(strchr(a, b[0]), a), offset(strrchr(a, b[0]), a), offset(memchr(a, b[0], n), a),
         offset(strstr(a, tail), a), offset(strpbrk(a, tail), a), offset(memmem(a, n, tail, strlen(tail)), a));
  printf("%zu %zu %zu |", strspn(a, b), strcspn(a, b), strnlen(a, n));
  printf("%s|", strncat(strcat(strcpy(joined, a), "+"), b, n));
  printf("%s|", (char *)memmove(joined + n % 3, joined + 1, strlen(joined + 1) + 1));
  fwrite(strncpy(joined, b, n), 1, n, stdout);
  char *copy = strdup(a), *rest = copy;
  for (char *token = strtok(a, ", "); token; token = strtok(NULL, ", ")) printf("<%s>", token);
  for (char *field; (field = strsep(&rest, ","));) printf("[%s]", field);
  free(copy);
  putchar('\n');
}

struct record {
  short key;
  char serial[3];
};

static int by_key(const void *a, const void *b) { return ((struct record *)a)->key - ((struct record *)b)->key; }

/* Equal keys must keep their order, which is checked here since hosts differ. */
static void check_sort(unsigned count) {
  struct record records[100], wanted = {5, ""};
  for (unsigned i = 0; i < count; i++) records[i] = (struct record){(short)(below(30) - 10), {(char)i}};
  qsort(records, count, sizeof *records, by_key);
  for (unsigned i = 0; i < count; i++) {
#ifdef __topdeck__
    if (i && records[i - 1].key == records[i].key && records[i - 1].serial[0] >= records[i].serial[0]) abort();
#endif
    printf("%d ", records[i].key);
  }
  printf("%d\n", bsearch(&wanted, records, count, sizeof *records, by_key) != NULL);
}

static void check_calendar(time_t time) {
  char text[200];
  struct tm parts = *gmtime(&time);
  strftime(text, sizeof text, "%a %A %b %B %c %C %d %D %e %F %g %G %I %j %p %r %u %U %V %w %W %x %X %y %%", &parts);
  parts.tm_mon += time < 0 ? 14 : -14;
  parts.tm_mday += time < 0 ? 45 : -45;
  printf("%s %ld ", text, (long)mktime(&parts));
  fputs(asctime(&parts), stdout);
}

int main(void) {
  for (int c = -1; c < 256; c++)
    printf("%d%d%d%d%d%d%d%d%d%d%d%d %d %d\n", !isalnum(c), !isalpha(c), !isblank(c), !iscntrl(c), !isdigit(c),
           !isgraph(c), !islower(c), !isprint(c), !ispunct(c), !isspace(c), !isupper(c), !isxdigit(c), tolower(c),
               toupper(c));
  for (int i = 0; i < COUNT; i++) check_strings();
  for (unsigned count = 0; count < 100; count += 1 + count / 8) check_sort(count);
  for (int i = 0; i < COUNT / 4; i++) check_calendar((int32_t)random_word());

  for (unsigned i = 0; i < 6; i++) {
    for (int j = 0; j < 3; j++) printf("%d ", rand());
    srand(i * 0x3fffffffu);
    srand48((long)i);
    printf("%ld ", lrand48());
    printf("%a\n", drand48());
  }
  printf("%d %d %d %s\n", div(-7, 2).quot, div(-7, 2).rem, abs(-3), fopen("/no/such/file", "r") ? "" : strerror(errno));
}
