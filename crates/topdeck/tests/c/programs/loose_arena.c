// A list in an arena that leaves some nodes unaligned. CURSOR chooses how the arena keeps its place.
#include <stdint.h>
#include <stdio.h>

static char arena[4096];

#if CURSOR == 0
static uintptr_t cursor;
static void *take(unsigned size) {
  uintptr_t block = cursor ? cursor : (uintptr_t)arena;
  cursor = block + size;
  return (void *)block;
}
#elif CURSOR == 1
static union {
  char *pointer;
  uintptr_t number;
} cursor = {arena};
__attribute__((noinline)) static void skip(unsigned size) { cursor.number += size; }
static void *take(unsigned size) {
  char *block = cursor.pointer;
  skip(size);
  return block;
}
#else
static char *cursor = arena;
static void *take(unsigned size) {
  char *block = cursor;
  if (size >= 16) block += -(uintptr_t)block & 3;
  cursor = block + size;
  return block;
}
#endif

struct node {
  int key;
  struct node *next;
  int value;
};

int main(void) {
  struct node *first = NULL;
  unsigned sum = 0;
  for (int i = 0; i < 50; i++) {
    char *name = take(i % 5 + 1);
    for (int j = 0; j <= i % 5; j++) name[j] = 'a' + j;
    sum += name[i % 5];
    struct node *node = take(sizeof *node + i % 2 * 4);
    *node = (struct node){i, first, i * i};
    first = node;
  }
  for (int round = 0; round < 20; round++)
    for (struct node *node = first; node; node = node->next) {
      sum = sum * 3 + node->key + node->value;
      node->value += round;
    }
  printf("%u\n", sum);
}
