/* Snake, in plain POSIX C. Steer with the arrow keys or WASD, and quit with Q. */

#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#ifndef FRAMES_A_SECOND
#define FRAMES_A_SECOND 10
#endif

enum { WIDTH = 38, HEIGHT = 20, GROWTH = 3 };
enum content { EMPTY, WALL, SNAKE, APPLE };
enum direction { UP = -WIDTH, DOWN = WIDTH, LEFT = -1, RIGHT = 1 };

/* A place is a row times WIDTH, plus a column. Each part of the snake names the next towards its head. */
static enum content board[WIDTH * HEIGHT];
static int ahead_of[WIDTH * HEIGHT];
static int head, tail, growth = GROWTH, score;
static enum direction heading = RIGHT;
static volatile sig_atomic_t quits;

/* A place is two characters wide, which makes it square. */
static void put(int place, enum content content) {
  static const char *const looks[] = {"  ", "\033[34m##", "\033[42m  ", "\033[91m()"};
  board[place] = content;
  printf("\033[%d;%dH%s\033[m", place / WIDTH + 2, place % WIDTH * 2 + 1, looks[content]);
}

/* On a board that is all but full, there may be none. */
static void drop_apple(void) {
  for (int tries = 0; tries < WIDTH * HEIGHT; tries++) {
    int place = rand() % (WIDTH * HEIGHT);
    if (board[place] != EMPTY) continue;
    put(place, APPLE);
    break;
  }
  printf("\033[HScore %d    Arrows or WASD steer, Q quits", score);
}

static void lay_out(void) {
  for (int place = 0; place < WIDTH * HEIGHT; place++) {
    int row = place / WIDTH, column = place % WIDTH;
    if (row == 0 || row == HEIGHT - 1 || column == 0 || column == WIDTH - 1) put(place, WALL);
  }
  head = tail = HEIGHT / 2 * WIDTH + 2;
  put(head, SNAKE);
  drop_apple();
}

/* Gives EOF if none has been pressed. */
static int next_key(void) {
  struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
  unsigned char key;
  return poll(&keyboard, 1, 0) == 1 && read(STDIN_FILENO, &key, 1) == 1 ? key : EOF;
}

/* Takes keys up to the first that turns the snake. An arrow comes as ESC [ and a capital. */
static void steer(void) {
  for (int key; (key = next_key()) != EOF;) {
    enum direction wish = heading;
    if (key == 'w' || key == 'A') wish = UP;
    if (key == 's' || key == 'B') wish = DOWN;
    if (key == 'd' || key == 'C') wish = RIGHT;
    if (key == 'a' || key == 'D') wish = LEFT;
    if (key == 'q' || key == 'Q') quits = true;
    if (wish != heading && wish != -heading) {
      heading = wish;
      return;
    }
  }
}

/* Gives false if the snake has crashed. */
static bool crawl(void) {
  if (growth > 0) {
    growth--;
  } else {
    put(tail, EMPTY);
    tail = ahead_of[tail];
  }
  head = ahead_of[head] = head + heading;
  enum content met = board[head];
  if (met == WALL || met == SNAKE) return false;
  put(head, SNAKE);
  if (met == APPLE) {
    score++;
    growth += GROWTH;
    drop_apple();
  }
  return true;
}

static void quit(int signal_number) { quits = signal_number; }

int main(void) {
  struct termios usual, playing;
  bool has_terminal = tcgetattr(STDIN_FILENO, &usual) == 0;
  if (has_terminal) {
    playing = usual;
    playing.c_lflag &= ~(ICANON | ECHO);
    playing.c_cc[VMIN] = 1;
    tcsetattr(STDIN_FILENO, TCSANOW, &playing);
  }
  signal(SIGINT, quit);
  srand((unsigned)time(NULL));

  printf("\033[2J\033[?25l");
  lay_out();
  int moves = 0;
  while (!quits && crawl()) {
    moves++;
    fflush(stdout);
    usleep(1000000 / FRAMES_A_SECOND);
    steer();
  }
  printf("\033[%dH\033[?25hGame over: %d apples in %d moves.\n", HEIGHT + 2, score, moves);
  if (has_terminal) tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  return 0;
}
