/* A structure that is passed by value takes the same words as its members would. */
#include <stdio.h>

struct six { int words[6]; };
struct seven { char bytes[7]; };
static void two(int first, int second) { printf("%d %d\n", first, second); }
static void whole(struct six six) { printf("%d %d\n", six.words[0], six.words[1]); }
static void after(struct seven seven, int last) { printf("%d %d\n", seven.bytes[6], last); }
static void *volatile table[] = {two, whole, after};

int main(void) {
  ((void (*)(struct six))table[0])((struct six){{1, 2}});
  ((void (*)(int, int))table[1])(3, 4);
  ((void (*)(struct six))table[1])((struct six){{5, 6}});
  ((void (*)(struct six))table[2])((struct six){{0, 7 << 16, 8}});
  ((void (*)(struct six))two)((struct six){{9, 10}});
  ((void (*)(int, int))whole)(11, 12);
}
