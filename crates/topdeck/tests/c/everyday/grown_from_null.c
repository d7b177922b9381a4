/* The cursor gets its object from a distance alone. */
#include <stdio.h>
#include <stdlib.h>

static volatile int count = 26;

int main(void) {
  char *block = NULL, *cursor = NULL;
  int size = 0;
  for (int i = 0; i < count; i++) {
    if (cursor == block + size) {
      char *grown = realloc(block, size += 4);
      cursor += grown - block;
      block = grown;
    }
    *cursor++ = 'a' + i;
  }
  printf("%.26s\n", block);
}
