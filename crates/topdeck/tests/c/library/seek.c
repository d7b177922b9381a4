/* Moves about in standard input, which is a file. */

#include <errno.h>
#include <stdio.h>

static void show(int result) {
  long position = ftell(stdin);
  int has_ended = feof(stdin);
  printf("%d at %ld, %d, %d\n", result, position, has_ended, getchar());
}

int main(void) {
  int number, sum = 0;
  fpos_t mark;
  scanf("%d", &number);
  show(fgetpos(stdin, &mark));
  while (scanf("%d", &number) == 1) sum += number;
  show(sum);
  rewind(stdin);
  show(0);
  show(ungetc('x', stdin));
  ungetc('y', stdin);
  show(fseek(stdin, 2, SEEK_CUR));
  show(fseek(stdin, -2, SEEK_END));
  show(fseek(stdin, -1, SEEK_SET) == -1 && errno == EINVAL);
  show(fseek(stdin, 5, SEEK_END));
  show(fsetpos(stdin, &mark));
}
