// A buffer that is only ever accessed as words, some of them unaligned.
#include <stdio.h>

static _Alignas(4) char buffer[16];

__attribute__((noinline)) static void put(char *place, unsigned word) { *(unsigned *)place = word; }
__attribute__((noinline)) static unsigned get(char *place) { return *(unsigned *)place; }

int main(void) {
  put(buffer, 0x44332211);
  put(buffer + 4, 0x88776655);
  put(buffer + 7, 0xddccbbaa);
  for (char *place = buffer; place < buffer + 9; place++) printf("%x\n", get(place));
}
