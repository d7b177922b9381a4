/* Pseudo-random numbers, in the sequences that Linux gives, so that a seeded program prints the same there and here.
 * The machine's real dice are in <topdeck.h>. */

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "primitives.h"

/* An additive generator: each number is the sum of those 31 and 3 places before it. */
enum { LONG_LAG = 31, SHORT_LAG = 3, WARM_UP = 10 * LONG_LAG };

static uint32_t lagged[LONG_LAG];
static unsigned lagged_index;
static bool is_seeded;

static int next_lagged(void) {
  unsigned recent = lagged_index;
  lagged_index = (recent + 1) % LONG_LAG;
  return (int)((lagged[(recent + SHORT_LAG) % LONG_LAG] += lagged[recent]) / 2);
}

static void seed_lagged(unsigned seed) {
  const int64_t modulus = INT32_MAX;
  int32_t word = seed ? (int32_t)seed : 1;
  for (unsigned i = 0; i < LONG_LAG; i++) {
    lagged[i] = (uint32_t)word;
    word = (int32_t)((uint64_t)(word + 2 * modulus) * 16807 % (uint64_t)modulus);
  }
  lagged_index = 0;
  is_seeded = true;
  for (unsigned i = 0; i < WARM_UP; i++) next_lagged();
}

static int next_random(void) {
  if (!is_seeded) seed_lagged(1);
  return next_lagged();
}

int rand(void) { return next_random(); }
long random(void) { return next_random(); }

/* The host is told, so that it can keep the next run from taking the same seed from the clock. */
static unsigned told_seed(unsigned seed) {
  __topdeck_tell_seed(seed);
  return seed;
}

void srand(unsigned seed) { seed_lagged(told_seed(seed)); }
void srandom(unsigned seed) { seed_lagged(told_seed(seed)); }

/* The 48-bit generator, with the constants that POSIX fixes. */
static uint64_t congruential;

static uint64_t next_congruential(void) { return congruential = (congruential * 0x5DEECE66D + 11) % (1ULL << 48); }

void srand48(long seed) { congruential = (uint64_t)told_seed((uint32_t)seed) * 0x10000 + 0x330E; }
long lrand48(void) { return (long)(next_congruential() >> 17); }
double drand48(void) { return (double)next_congruential() * 0x1p-48; }
