/* Random allocation in which every block keeps its contents. In all it asks for many times the memory there is. */

#include <stdlib.h>

#include "cases.h"

static struct {
  unsigned *words, count, tag;
} blocks[24];

static void check(unsigned slot, unsigned count) {
  for (unsigned i = 0; i < count; i++)
    if (blocks[slot].words[i] != blocks[slot].tag + i) abort();
}

int main(void) {
  size_t total = 0;
  for (int round = 0; round < 20 * COUNT; round++) {
    unsigned slot = below(LENGTH(blocks)), old_count = blocks[slot].count, *words = blocks[slot].words;
    /* The usual size drifts, so that blocks freed at one size must serve another. */
    unsigned count = 1 + below(below(8) ? 4 + (unsigned)round / 50 % 100 : 400), method = below(4);
    size_t bytes = count * sizeof *words;
    check(slot, old_count);
    if (method != 0) free(words);
    words = method == 0 ? realloc(words, bytes) : method == 1 ? calloc(count, sizeof *words)
          : method == 2 ? malloc(bytes) : aligned_alloc(64, bytes);
    if (!words || (uintptr_t)words % (method == 3 ? 64 : 16)) abort();
    blocks[slot].words = words;
    if (method == 0) check(slot, count < old_count ? count : old_count);
    blocks[slot].count = count;
    blocks[slot].tag = random_word();
    for (unsigned i = 0; i < count; i++) {
      if (method == 1 && words[i]) abort();
      words[i] = blocks[slot].tag + i;
    }
    total += bytes;
  }
  void *volatile too_large = calloc(SIZE_MAX / 2, 3);
  printf("%zu %d\n", total, too_large == NULL);
}
