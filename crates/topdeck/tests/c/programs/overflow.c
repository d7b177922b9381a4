// Undefined in C, but every processor wraps.
#include <limits.h>
#include <stdio.h>

volatile int largest = INT_MAX, least = INT_MIN;

int main(void) {
  int above = largest + 1, below = least - 1, counter = largest - 2, negatives = 0;
  printf("%d %d %d\n", above, above < 0, above / 2);
  printf("%d %d\n", below, below > 0);
  for (int i = 0; i < 5; i++) negatives += ++counter < 0;
  printf("%d %d\n", negatives, counter);
}
