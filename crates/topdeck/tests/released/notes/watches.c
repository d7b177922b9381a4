/* The source of the files beside it. Each input reaches another kind of note. */
#include <assert.h>
#include <stdio.h>
#include <unistd.h>

int *volatile none;

int dive(volatile int *above) {
  volatile int frame[2] = {*above};
  return dive(frame) + frame[1];
}

int main(void) {
  int choice = getchar();
  putchar('0' + isatty(0));
  fputc('E', stderr);
  assert(choice != 'a');
  if (choice == 'n') return *none;
  if (choice == 's') return dive(&choice);
}
