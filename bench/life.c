#include "io.h"

enum { SIDE = 20 };

static unsigned char boards[2][SIDE][SIDE];

static int neighbours(unsigned char (*board)[SIDE], int row, int column) {
  int count = -board[row][column];
  for (int down = -1; down <= 1; down++)
    for (int right = -1; right <= 1; right++) count += board[(row + down + SIDE) % SIDE][(column + right + SIDE) % SIDE];
  return count;
}

int main(void) {
  unsigned turns = read_number(), seed = turns, alive = 0;
  for (int cell = 0; cell < SIDE * SIDE; cell++) boards[0][cell / SIDE][cell % SIDE] = next_random(&seed) % 3 == 0;
  for (unsigned turn = 0; turn < turns; turn++) {
    alive = 0;
    for (int row = 0; row < SIDE; row++)
      for (int column = 0; column < SIDE; column++) {
        int count = neighbours(boards[turn % 2], row, column);
        alive += boards[1 - turn % 2][row][column] = count == 3 || (count == 2 && boards[turn % 2][row][column]);
      }
  }
  print_line(alive);
}
