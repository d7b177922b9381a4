/* Code that reads back what it writes to shared memory. It has no race, runs on 4 cores and prints 55. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <topdeck.h>

#ifndef LENGTH
#define LENGTH 40
#endif

typedef int lanes __attribute__((vector_size(16)));
struct fields { unsigned low : 3, high : 7; };

TOPDECK_SHARED int total, rows[4][LENGTH], counters[4];
TOPDECK_SHARED struct fields fields[4];
TOPDECK_SHARED lanes vector;
TOPDECK_SHARED char letters[5], texts[4][3];
TOPDECK_SHARED struct { char first; unsigned bits : 4; char second; unsigned : 0, apart : 4; } mixed;
struct fields *volatile kept_in_memory = fields;

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
  int core = topdeck_core();
  if (core == 0)
    for (int i = 1; i <= 10; i++) total += i;

  for (int i = 0; i < LENGTH; i++) rows[core][i] = i * 7 % LENGTH + core;
  qsort(rows[core], LENGTH, sizeof(int), ascending);

  fields[core].low = core;
  kept_in_memory[core].high = 100;
  fields[core].high += core;

  topdeck_atomic_add(&counters[core], 5);
  counters[core] *= 2;
  topdeck_atomic_add(&counters[core], -1);
  assert(topdeck_atomic_fetch_add(&counters[core], core) == 9 && counters[core] == 9 + core);

  vector[core] = 10;
  vector[core] += core;
  letters[core] = 'a' + core;
  strcat(strcpy(texts[core], "x"), core % 2 ? "y" : "z");
  if (core == 0) mixed.first = 1;
  if (core == 1) mixed.bits = 2;
  if (core == 2) mixed.second = 3;
  if (core == 3) mixed.apart = 4;
  topdeck_barrier();

  int other = 3 - core;
  for (int i = 0; i < LENGTH; i++) assert(rows[other][i] == i + other);
  assert(fields[other].low == other && fields[other].high == 100 + other && counters[other] == 9 + other);
  assert(vector[other] == 10 + other && !strcmp(letters, "abcd") && !strcmp(texts[other], other % 2 ? "xy" : "xz"));
  assert(mixed.first == 1 && mixed.bits == 2 && mixed.second == 3 && mixed.apart == 4);
  if (core == 0) printf("%d\n", total);
}
