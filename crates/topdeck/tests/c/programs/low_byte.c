/* A constant is written over the low byte of a pointer into a packed array. */

#include <stdio.h>
#include <string.h>

_Alignas(256) unsigned words[64];
volatile int zero = 0, count = 60;
union {
  char *pointer;
  unsigned char low;
} slots[2];

int main(void) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++) words[i] = i * 0x01020305u + 7;
  for (int j = 0; j < count; j++)
    for (int i = 0; i < count; i++) sum += words[i] * j;
  sum += ((char *)words)[count];
  slots[zero].pointer = (char *)words;
  slots[zero].low = 6;
  printf("%u %d\n", sum, *slots[zero].pointer);
  memset(&slots[zero], 5, 1 + zero);
  printf("%d\n", *slots[zero].pointer);
}
