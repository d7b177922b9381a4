#include "io.h"

static char first[128], second[128];
static short cost[129][129];

static int least(int a, int b) { return a < b ? a : b; }

int main(void) {
  int length = read_number();
  unsigned seed = length;
  for (int i = 0; i < length; i++) first[i] = "WUBRG"[next_random(&seed) % 5], second[i] = "WUBRG"[next_random(&seed) % 5];
  for (int i = 0; i <= length; i++) cost[i][0] = cost[0][i] = i;
  for (int i = 1; i <= length; i++)
    for (int j = 1; j <= length; j++)
      cost[i][j] = least(cost[i - 1][j - 1] + (first[i - 1] != second[j - 1]), 1 + least(cost[i - 1][j], cost[i][j - 1]));
  print_line(cost[length][length]);
}
