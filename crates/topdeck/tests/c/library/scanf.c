/* scanf, with each format given as a constant and again as a variable. */

#include "cases.h"

#pragma clang diagnostic ignored "-Wformat"

static struct {
  int a, b;
  short h;
  signed char c;
  long long q;
  float f;
  double d;
  char s[24], t[24];
} v;

static void show(int result) {
  printf("%d: %d %d %d %d %lld %a %a [%s] [%s]\n", result, v.a, v.b, v.h, v.c, v.q, v.f, v.d, v.s, v.t);
  v = (__typeof__(v)){0};
}

#define CHECK(format, ...)                         \
  do {                                             \
    const char *volatile variable = format;        \
    printf("'%s' by '%s'\n", text, format);        \
    show(sscanf(text, format, __VA_ARGS__));       \
    show(sscanf(text, variable, __VA_ARGS__));     \
  } while (0)

int main(void) {
  static const char *const texts[] = {
      "", "  ", "12 34", "-7,+8", "0x1F 017", "123456", "abc def", "x", "-", "3.25 -1e3", " 5 % 6", "a]b-c 9", "1,",
      "inf .5",
  };
  for (unsigned i = 0; i < LENGTH(texts); i++) {
    const char *text = texts[i];
    CHECK("%d %d", &v.a, &v.b);
    CHECK("%d,%u", &v.a, &v.b);
    CHECK("%i%i", &v.a, &v.b);
    CHECK("%x %o", &v.a, &v.b);
    CHECK("%2d%2hd%1hhd%lld", &v.a, &v.h, &v.c, &v.q);
    CHECK("%f %lf", &v.f, &v.d);
    CHECK("%3lg%n", &v.d, &v.a);
    CHECK("%s%2s", v.s, v.t);
    CHECK("%c %c", v.s, v.t);
    CHECK("%*d %d", &v.a);
    CHECK("%d%%%d", &v.a, &v.b);
    CHECK("%[]a-c-]%[^0-9]", v.s, v.t);
    CHECK("abc %23s", v.s);
  }

  /* Standard input holds "10 20\nword 2.5\nthe rest\n7". */
  show(scanf("%d%d", &v.a, &v.b));
  show(getchar());
  show(scanf("%d", &v.a));
  show(ungetc('s', stdin));
  show(fscanf(stdin, "%s %lf ", v.s, &v.d));
  show(fgets(v.s, 5, stdin) && fgets(v.t, sizeof v.t, stdin));
  show(feof(stdin));
  show(scanf("%lld", &v.q));
  show(feof(stdin));
  show(scanf("%d", &v.a));
}
