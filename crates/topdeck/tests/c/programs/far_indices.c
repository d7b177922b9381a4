/* LLVM takes a constant out of an index, and its product with the element's size may then wrap, even to nothing. */

#include <stdio.h>

struct device {
  int state, rest[7];
} devices[64];
int registers[64], around[8];
short halves[64];
volatile unsigned low = 0x08000013, middle = 0x40000013, high = 0x80000013, back = -0x40000010u;
volatile int before = -4997;

int main(void) {
  for (int i = 0; i < 64; i++) devices[i].state = registers[i] = halves[i] = around[i % 8] = i + (low & 1);
  printf("%d %d\n", devices[low - 0x08000010].state, devices[low - 0x08000000].state);
  printf("%d %d\n", registers[middle - 0x40000010], registers[middle + back]);
  printf("%d %d\n", halves[high - 0x80000004], around[before + 5000]);
}
