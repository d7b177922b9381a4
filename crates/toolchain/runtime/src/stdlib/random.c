/* Pseudo-random numbers, in the sequences that Linux gives, so that a seeded program prints the same there and here.
 * The machine's real dice are in <topdeck.h>. */

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "primitives.h"

/* An additive generator: each number is the sum of those 31 and 3 places before it. */
enum { LONG_LAG = 31, SHORT_LAG = 3, WARM_UP_LAPS = 10 };

static uint32_t lagged[LONG_LAG];
static unsigned lagged_index;
static bool is_seeded;

static int next_lagged(void) {
  unsigned recent = lagged_index;
  lagged_index = (recent + 1) % LONG_LAG;
  return (int)((lagged[(recent + SHORT_LAG) % LONG_LAG] += lagged[recent]) / 2);
}

static int32_t next_seed_word(int32_t word) {
  const int64_t modulus = INT32_MAX;
  return (int32_t)((uint64_t)(word + 2 * modulus) * 16807 % (uint64_t)modulus);
}

static void seed_lagged(unsigned seed) {
  int32_t word = seed ? (int32_t)seed : 1;
  for (unsigned i = 0; i < LONG_LAG; i++) {
    lagged[i] = (uint32_t)word;
    word = next_seed_word(word);
  }
  lagged_index = 0;
  is_seeded = true;
  for (unsigned i = 0; i < WARM_UP_LAPS * LONG_LAG; i++) next_lagged();
}

static uint32_t next_linear(uint32_t number) { return number * 1103515245 + 12345; }

/* A generator in a block that the program gave to initstate. The size of the block chooses the lags. */
struct given_state {
  uint8_t long_lag, short_lag, index;
  uint32_t numbers[];
};

static struct given_state *given_state;
/* What initstate and setstate give for the generator above. */
static char usual_state;

static int next_given(struct given_state *state) {
  if (!state->long_lag) return (int)(state->numbers[0] = next_linear(state->numbers[0]) % 0x80000000);
  unsigned recent = state->index;
  state->index = (uint8_t)((recent + 1) % state->long_lag);
  return (int)((state->numbers[(recent + state->short_lag) % state->long_lag] += state->numbers[recent]) / 2);
}

static void seed_given(struct given_state *state, unsigned seed) {
  uint32_t *numbers = state->numbers;
  numbers[0] = seed ? seed : 1;
  for (unsigned i = 1; i < state->long_lag; i++) numbers[i] = (uint32_t)next_seed_word((int32_t)numbers[i - 1]);
  state->index = 0;
  for (unsigned i = 0; i < WARM_UP_LAPS * state->long_lag; i++) next_given(state);
}

static int next_random(void) {
  if (given_state) return next_given(given_state);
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

static void seed_random(unsigned seed) {
  if (given_state) seed_given(given_state, told_seed(seed));
  else seed_lagged(told_seed(seed));
}

void srand(unsigned seed) { seed_random(seed); }
void srandom(unsigned seed) { seed_random(seed); }

char *setstate(char *block) {
  char *old = given_state ? (char *)given_state : &usual_state;
  given_state = block == &usual_state ? NULL : (struct given_state *)block;
  return old;
}

char *initstate(unsigned seed, char *block, size_t size) {
  if (size < 8) return errno = EINVAL, NULL;
  char *old = setstate(block);
  given_state->long_lag = size < 32 ? 0 : size < 64 ? 7 : size < 128 ? 15 : size < 256 ? 31 : 63;
  given_state->short_lag = given_state->long_lag == 7 || given_state->long_lag == 31 ? 3 : 1;
  seed_random(seed);
  return old;
}

/* 11, 10 and 10 bits from three numbers of a linear generator. */
int rand_r(unsigned *state) {
  unsigned result = (*state = next_linear(*state)) / 65536 % 2048;
  for (int i = 0; i < 2; i++) result = result * 1024 + (*state = next_linear(*state)) / 65536 % 1024;
  return (int)result;
}

/* The 48-bit generator, with the constants that POSIX fixes. */
#define USUAL_MULTIPLIER 0x5DEECE66D
#define USUAL_ADDEND 11

static uint64_t congruential, congruential_multiplier = USUAL_MULTIPLIER, congruential_addend = USUAL_ADDEND;

static uint64_t after_congruential(uint64_t number) {
  return (number * congruential_multiplier + congruential_addend) % (1ULL << 48);
}

static uint64_t join_shorts(const unsigned short parts[3]) {
  return parts[0] + parts[1] * 0x10000ULL + parts[2] * 0x100000000ULL;
}

static uint64_t split_into_shorts(unsigned short parts[3], uint64_t number) {
  for (int i = 0; i < 3; i++) parts[i] = (unsigned short)(number >> 16 * i);
  return number;
}

static uint64_t next_congruential(void) { return congruential = after_congruential(congruential); }

static uint64_t next_in_shorts(unsigned short state[3]) {
  return split_into_shorts(state, after_congruential(join_shorts(state)));
}

static void seed_congruential(uint64_t seed, uint64_t multiplier, uint64_t addend) {
  congruential = seed, congruential_multiplier = multiplier, congruential_addend = addend;
}

void srand48(long seed) {
  seed_congruential((uint64_t)told_seed((uint32_t)seed) * 0x10000 + 0x330E, USUAL_MULTIPLIER, USUAL_ADDEND);
}

unsigned short *seed48(unsigned short seed[3]) {
  static unsigned short old[3];
  uint64_t number = join_shorts(seed);
  split_into_shorts(old, congruential);
  seed_congruential(number, USUAL_MULTIPLIER, USUAL_ADDEND);
  return old;
}

void lcong48(unsigned short parts[7]) { seed_congruential(join_shorts(parts), join_shorts(parts + 3), parts[6]); }

long lrand48(void) { return (long)(next_congruential() >> 17); }
long mrand48(void) { return (int32_t)(next_congruential() >> 16); }
double drand48(void) { return (double)next_congruential() * 0x1p-48; }
long nrand48(unsigned short state[3]) { return (long)(next_in_shorts(state) >> 17); }
long jrand48(unsigned short state[3]) { return (int32_t)(next_in_shorts(state) >> 16); }
double erand48(unsigned short state[3]) { return (double)next_in_shorts(state) * 0x1p-48; }
