/* Every kind of shared variable. It runs on 5 cores, and each check that fails names its line. */

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <topdeck.h>

struct card { char colour; short cost; double odds; long long copies; int counters[5]; };
struct page { int first; char unused[1020]; };
struct flags { unsigned tapped : 1, level : 7; };

extern TOPDECK_SHARED int debt;
TOPDECK_SHARED struct card cards[5], top = {'g', 3, 0.25, -7, {1, 2, 3, 4, 5}};
TOPDECK_SHARED const unsigned squares[] = {0, 1, 4, 9, 16};
TOPDECK_SHARED const unsigned *chosen = &squares[2];
TOPDECK_SHARED char names[5][8], line[16] = "ab";
TOPDECK_SHARED union { uint32_t whole; uint8_t parts[4]; } word;
TOPDECK_SHARED unsigned __int128 huge;
TOPDECK_SHARED struct page pages[5];
TOPDECK_SHARED struct flags flags;
TOPDECK_SHARED int debt = 3, row[40];
TOPDECK_SHARED long long balance;
TOPDECK_SHARED long marks;
TOPDECK_SHARED unsigned mask = 7;

static int total(const int *from, const int *end) { return from == end ? 0 : *from + total(from + 1, end); }
static int first_counter(struct card card) { return card.counters[0]; }
static int descending(const void *a, const void *b) { return *(const int *)b - *(const int *)a; }

static void write_all(int core) {
  static TOPDECK_SHARED float ratio = 1.5f;
  struct card card = top;
  card.odds *= core * ratio;
  cards[core] = card;
  top.counters[0] = 50;
  assert(first_counter(top) == 50);
  if (core < 4) word.parts[core] = core + 1;
  sprintf(names[core], "core %d", core);
  line[0] = 0;
  assert(strlen(line) == 0 && *chosen == 4);
  chosen = squares + core;
  huge = (unsigned __int128)(core + 1) << 100 | 9;
  (pages + 4)[-core].first = core;
  flags = (struct flags){1, core};
  mask = (mask & ~3u) | 1;
  memset(row + 8 * core, core, 8 * sizeof *row);
  topdeck_atomic_add(&debt, -2);
  topdeck_atomic_add(&balance, -(1ll << 40));
  topdeck_atomic_add(&top.copies, core);
  assert(topdeck_atomic_fetch_add(&marks, -1) == -core);
}

static void check_all(int core) {
  assert(cards[3].odds == 1.125 && cards[core].colour == 'g' && cards[1].copies == -7 && top.copies == 3);
  assert(first_counter(top) == 50 && word.whole == 0x04030201 && !strcmp(names[2], "core 2") && !*line);
  assert(*chosen == 16 && chosen - squares == 4 && huge >> 100 == 5 && (int)huge == 9);
  assert(pages[core].first == 4 - core && flags.tapped && flags.level == 4);
  assert(debt == -7 && balance == -(5ll << 40) && marks == -5 && mask == 5);

  int *copy = malloc(sizeof row);
  memcpy(copy, row, sizeof row);
  qsort(copy, 40, sizeof *copy, descending);
  assert(total(copy, copy + 40) == total(row, row + 40) && copy[0] == 0x04040404);
  if (core == 1) memmove(row + 1, row + 8, 32 * sizeof *row);
  topdeck_barrier();
  assert(row[0] == 0 && row[1] == 0x01010101 && row[32] == 0x04040404);
}

int main(void) {
  assert(topdeck_cores() == 5);
  write_all(topdeck_core());
  topdeck_barrier();
  check_all(topdeck_core());
  if (topdeck_core() == 0) puts("all held");
}
