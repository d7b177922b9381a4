/* Idioms that count on an address wrapping. */
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

struct link { struct link *next; };
struct item { int value; struct link link; };
#define ITEM(pointer) ((struct item *)((char *)(pointer) - offsetof(struct item, link)))

static volatile unsigned huge = -8, back = -2;
static volatile int three = 3;
static int numbers[] = {1, 2, 3, 4, 5};
static char buffer[64];

int main(void) {
  struct item second = {2, {NULL}}, first = {1, {&second.link}};
  struct link *volatile head = &first.link;
  for (struct item *item = ITEM(head); &item->link != NULL; item = ITEM(item->link.next)) printf("%d ", item->value);

  char *middle = buffer + 32;
  printf("%d ", middle + huge < middle);
  printf("%d ", (numbers + three)[back]);

  int **rows = (int **)malloc(three * sizeof *rows) - 1;
  for (int row = 1; row <= three; row++) {
    rows[row] = (int *)malloc(three * sizeof **rows) - 1;
    for (int column = 1; column <= three; column++) rows[row][column] = 10 * row + column;
  }
  printf("%d %d\n", rows[1][1], rows[three][three - 1]);
}
