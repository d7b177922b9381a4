/* Numbers that no seed in the program decides. They come from the machine's dice, and so follow --seed. */

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

#include "primitives.h"

/* Four bits from each die that shows less than 16. */
static uint32_t roll_digits(unsigned count) {
  uint32_t number = 0;
  while (count) {
    unsigned face = __topdeck_rand20();
    if (face < 16) number = number * 16 + face, count--;
  }
  return number;
}

static void roll_bytes(unsigned char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) bytes[i] = (unsigned char)roll_digits(2);
}

unsigned arc4random(void) { return roll_digits(8); }
void arc4random_buf(void *block, size_t size) { roll_bytes(block, size); }

unsigned arc4random_uniform(unsigned limit) {
  if (limit < 2) return 0;
  for (uint32_t uneven = -limit % limit;;) {
    uint32_t number = roll_digits(8);
    if (number >= uneven) return number % limit;
  }
}

ssize_t getrandom(void *block, size_t size, unsigned flags) {
  if (flags & ~(unsigned)(GRND_NONBLOCK | GRND_RANDOM | GRND_INSECURE)) return errno = EINVAL, -1;
  roll_bytes(block, size);
  return (ssize_t)size;
}

int getentropy(void *block, size_t size) {
  enum { MOST_ENTROPY = 256 };
  if (size > MOST_ENTROPY) return errno = EIO, -1;
  roll_bytes(block, size);
  return 0;
}
