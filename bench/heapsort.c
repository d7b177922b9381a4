#include "io.h"

struct card {
  int cost;
  unsigned short power, toughness;
};

static struct card deck[1000];

static void swap(struct card *a, struct card *b) {
  struct card held = *a;
  *a = *b;
  *b = held;
}

static void sift(struct card *heap, int root, int count) {
  for (int child; (child = 2 * root + 1) < count; root = child) {
    if (child + 1 < count && heap[child].cost < heap[child + 1].cost) child++;
    if (heap[root].cost >= heap[child].cost) return;
    swap(&heap[root], &heap[child]);
  }
}

int main(void) {
  int count = read_number();
  unsigned seed = count;
  for (int i = 0; i < count; i++) deck[i] = (struct card){(int)next_random(&seed) - 20000, i % 13, i % 7};
  for (int root = count / 2 - 1; root >= 0; root--) sift(deck, root, count);
  for (int end = count - 1; end > 0; end--) swap(&deck[0], &deck[end]), sift(deck, 0, end);
  for (int i = 0; i < count; i += 200) print_signed_line(deck[i].cost + deck[i].power * deck[i].toughness);
}
