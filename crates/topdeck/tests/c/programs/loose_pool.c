// A list in a pool that keeps its own count, with names between the nodes. With -DSKEW=1 the nodes are unaligned.
// VISITS sets how many places in the code reach for a member.
#include <stdio.h>

struct node {
  struct node *next;
  unsigned count;
  unsigned char kind;
  const char *name;
};

static struct {
  unsigned used;
  struct node *first;
  char bytes[400];
} pool;

__attribute__((noinline)) static void add(int length) {
  char *name = pool.bytes + pool.used;
  for (int i = 0; i < length; i++) name[i] = i + 1 < length ? 'a' + i : '\0';
  struct node *node = (struct node *)(name + length);
  *node = (struct node){pool.first, length, length, name};
  pool.first = node;
  pool.used += length + sizeof *node;
}

#define ONCE node = node->next ? node->next : pool.first, node->count += node->next ? node->next->count : node->kind;
#define TEN ONCE ONCE ONCE ONCE ONCE ONCE ONCE ONCE ONCE ONCE
#define HUNDRED TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
#define HUNDREDS HUNDRED HUNDRED HUNDRED

int main(void) {
  for (int i = 1; i <= 5; i++) add(4 * i + SKEW);
  struct node *node = pool.first;
  for (int i = 0; i < 3; i++) {
    VISITS
  }
  for (node = pool.first; node; node = node->next) printf("%s %u\n", node->name, node->count);
}
