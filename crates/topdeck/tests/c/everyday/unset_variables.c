/* Whatever an unset variable holds, the program goes on past a branch on it. */
#include <stdio.h>

static volatile int zero, seen;

int main(void) {
  int flag;
  struct { int key, values[20]; } record;
  if (flag) seen = 1;
  puts("variable");
  if (record.values[3] > 7) seen = 2;
  puts("member");
  int last;
  for (int i = 0; i < zero; i++) last = i;
  if (last == 4) seen = 3;
  puts("loop");
}
