// One block that is summed by words, and changed in every width at every offset, so that it is packed.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORDS = 24, BYTES = 4 * WORDS, LONGEST = 40 };

static uint32_t state = 1;

static uint32_t draw(uint32_t count) {
  state = state * 1103515245 + 12345;
  return (state >> 8) % count;
}

static int by_first_byte(const void *a, const void *b) { return *(const uint8_t *)a - *(const uint8_t *)b; }

__attribute__((noinline)) static uint32_t change(uint8_t *block) {
  uint8_t *to = block + draw(BYTES - LONGEST), *from = block + draw(BYTES - LONGEST);
  uint32_t length = draw(LONGEST), value = state * 2654435761u;
  switch (draw(16)) {
    case 0: return *to = value;
    case 1: return *(uint16_t *)to = value;
    case 2: return *(uint32_t *)to = value;
    case 3: return *(uint64_t *)to = (uint64_t)value * value;
    case 4: return *from + *(int16_t *)to;
    case 5: return *(uint32_t *)from + (*(uint64_t *)to >> 23);
    case 6: return memset(to, value, length), 0;
    case 7: return memcpy(block + BYTES - LONGEST + value % 8, block + value % 23, length % 32), 0;
    case 8: return memmove(to, from, 3), memset(from, value, 3), 0;
    case 9: return memmove(block + 1, block + 5, 6), memset(block + 14, value, 7), 0;
    case 10: return *(uint16_t *)(block + 3) = value, block[9] = value, *(uint32_t *)(block + 18) += value;
    case 11: return qsort(to, length / 6, 6, by_first_byte), 0;
    default: return memmove(to, from, length), 0;
  }
}

int main(void) {
  uint32_t *words = calloc(WORDS, sizeof *words), sum = 0;
  for (int line = 0; line < 30; line++) {
    for (int round = 0; round < 100; round++) {
      sum += change((uint8_t *)words);
      for (int pass = 1 + round % 2; pass; pass--)
        for (int i = 0; i < WORDS; i++) sum = sum * 31 + words[i], words[i] += i * 0x01020305u + sum % 7;
    }
    printf("%08x\n", sum);
  }
}
