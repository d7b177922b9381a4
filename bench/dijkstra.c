#include "io.h"

static int length[64][64], distance[64];
static char settled[64];

static int nearest(int towns) {
  int best = -1;
  for (int town = 0; town < towns; town++)
    if (!settled[town] && (best < 0 || distance[town] < distance[best])) best = town;
  return best;
}

int main(void) {
  int towns = read_number();
  unsigned seed = towns;
  for (int from = 0; from < towns; from++) {
    distance[from] = from ? 1 << 30 : 0;
    for (int to = 0; to < towns; to++) length[from][to] = 1 + next_random(&seed) % 500;
  }
  for (int from; (from = nearest(towns)) >= 0; settled[from] = 1)
    for (int to = 0; to < towns; to++)
      if (distance[from] + length[from][to] < distance[to]) distance[to] = distance[from] + length[from][to];
  for (int town = 1; town < towns; town += 15) print_line(distance[town]);
}
