/* Formats of nothing but %d have their own reader, which must keep in step with every other way to read. */

#include <errno.h>
#include <stdio.h>

int main(void) {
  for (int c; (c = getchar()) != EOF;) {
    int a = -7, b = -7, count = -7;
    long long wide = -7;
    char word[4] = "";
    errno = 0;
    switch (c) {
      case 'a': count = scanf("%d", &a); break;
      case 'b': count = scanf(" %d%d\n", &a, &b); break;
      case 'c': count = scanf("%lld %d", &wide, &b); break;
      case 'd': count = scanf("%d", &a), ungetc('4', stdin), count += scanf("%d", &b); break;
      case 'e': count = scanf("%d", &a), ungetc('x', stdin), count += scanf("%d", &b); break;
      case 'f': count = scanf("%d", &a), count += scanf("%3s", word); break;
      case 'g': count = scanf("%d", &a), count += (int)fread(word, 1, 3, stdin); break;
    }
    printf("%d: %d %d %d %lld [%.1s] %d %d\n", c, count, a, b, wide, word, errno == ERANGE, feof(stdin) != 0);
  }
  int last = -7;
  printf("%d\n", scanf("%d", &last));
}
