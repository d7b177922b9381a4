/* A maze at dusk, ray-cast by many cores. Walk to the beam of light with WASD or the arrows, and quit with Q.
 *
 *   topdeck run examples/cores/maze.c --cores 1024 [-DWIDTH=128] [-DHEIGHT=72]
 *
 * Left alone, it tours the maze. From a file or a pipe it takes one key for each picture.
 */

#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <topdeck.h>
#include <unistd.h>

#ifndef WIDTH
#define WIDTH 128
#endif
#ifndef HEIGHT
#define HEIGHT (WIDTH * 9 / 16)
#endif
#ifndef PICTURES_A_SECOND
#define PICTURES_A_SECOND 24
#endif

/* A core paints a run of pixels in one column. The shader lets it make 16 shared writes in a round. */
enum { RUN = 9, RUNS = WIDTH * ((HEIGHT + RUN - 1) / RUN) };

/* Lengths count in 1024ths of a square. Angles go clockwise from the east. */
enum { ONE = 1024, HALF = ONE / 2, QUARTER_TURN = 64, HALF_TURN = 128, TURN = 256 };

/* The eye is half a wall high, and a wall one square away is FOCUS pixels tall. */
enum { HORIZON = HEIGHT / 2, FOCUS = WIDTH * 9 / 16 };

/* Brick, sandstone, mossy and blue walls. All of them touch, so a hand kept on one leads to the goal. */
enum { SIDE = 13, GOAL_X = 10 * ONE + HALF, GOAL_Y = 7 * ONE + HALF };
static const char maze[SIDE][SIDE + 1] = {
    "0000000111111",
    "0     0     1",
    "0       111 1",
    "0     0 1   1",
    "000 000 1 111",
    "2     1 3   3",
    "2 222 1 3   3",
    "2 2   1 3   3",
    "2 2 222 33333",
    "2 2   2     0",
    "2 222 00 00 0",
    "2   2    0  0",
    "2222220000000",
};

struct pose {
  unsigned x, y, angle;
};
enum { GAME_OVER = TURN }; /* as an angle */

TOPDECK_SHARED unsigned pixels[HEIGHT][WIDTH];
TOPDECK_SHARED unsigned checksum;

/* Core 0 writes the next pose while all read the present one, so one barrier for each picture is enough. */
TOPDECK_SHARED struct pose poses[2];

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

/* Bhaskara's approximation. */
static int sine(unsigned angle) {
  unsigned arch = angle % HALF_TURN * (HALF_TURN - angle % HALF_TURN);
  int size = 4 * ONE * arch / (HALF_TURN * HALF_TURN * 5 / 4 - arch);
  return angle % TURN < HALF_TURN ? size : -size;
}

static int cosine(unsigned angle) { return sine(angle + QUARTER_TURN); }

/* Painting, on every core. */

/* A colour has its red, green and blue in three fields of 21 bits, so that one product scales them all. A blend does
 * not divide by its total weight. The weights of a pixel multiply up to FULL, and `to_pixel` divides once. */
typedef unsigned long long colour;
enum { FIELD = 1 << 21, TINTS = 16, SHADES = 64, GLOWS = 8, FULL = TINTS * SHADES * GLOWS };
#define RGB(red, green, blue) (((colour)(red) * FIELD + (green)) * FIELD + (blue))

static const colour stones[] = {RGB(214, 88, 56), RGB(236, 184, 112), RGB(104, 164, 88), RGB(84, 132, 220)};
static const colour mortar = RGB(52, 36, 44), haze = RGB(92, 60, 104), gold = RGB(255, 240, 170);
static const colour pale_tile = RGB(176, 156, 140), dark_tile = RGB(116, 100, 104);
static const colour zenith = RGB(20, 24, 84), violet = RGB(150, 72, 140), sunset = RGB(255, 168, 88);

static colour blend(colour from, colour to, unsigned weight, unsigned total) {
  return from * (total - weight) + to * weight;
}

static unsigned to_pixel(colour c) {
  unsigned red = c / FIELD / FIELD / FULL, green = c / FIELD % FIELD / FULL, blue = c % FIELD / FULL;
  return (red * 256 + green) * 256 + blue;
}

static colour in_haze(colour c, unsigned distance) {
  return blend(c, haze * TINTS, least(distance / 200, SHADES * 3 / 4), SHADES);
}

/* How much of the `width` after `start` is joint, out of `total`. Averaging keeps thin joints from flickering. */
enum { COURSE = ONE / 8, BRICK = 2 * COURSE, JOINT = 18 };
static unsigned joint_share(unsigned start, unsigned width, unsigned period, unsigned total) {
  unsigned from = start % period, to = from + width;
  return (to / period * JOINT + least(to % period, JOINT) - least(from, JOINT)) * total / width;
}

struct hit {
  unsigned distance; /* straight ahead, not along the ray, so that walls stay straight */
  unsigned along;    /* where on the wall */
  unsigned width;    /* how much of the wall a pixel covers */
  unsigned stone, shadow;
};

/* Follows a ray from one line of the grid to the next, until it enters a wall. */
static struct hit cast(unsigned x, unsigned y, int ray_x, int ray_y) {
  unsigned speed_x = abs(ray_x) + 1, speed_y = abs(ray_y) + 1;
  unsigned gap_x = ray_x < 0 ? x % ONE : ONE - x % ONE, gap_y = ray_y < 0 ? y % ONE : ONE - y % ONE;
  unsigned column = x / ONE, row = y / ONE;
  for (;;) {
    if (gap_x * speed_y < gap_y * speed_x) {
      column = ray_x < 0 ? column - 1 : column + 1;
      if (maze[row][column] != ' ') {
        unsigned drift = gap_x * speed_y / speed_x, distance = gap_x * ONE / speed_x;
        return (struct hit){distance, ray_y < 0 ? y - drift : y + drift, distance * ONE / FOCUS / speed_x + 1,
                            maze[row][column] - '0', 0};
      }
      gap_x += ONE;
    } else {
      row = ray_y < 0 ? row - 1 : row + 1;
      if (maze[row][column] != ' ') {
        unsigned drift = gap_y * speed_x / speed_y, distance = gap_y * ONE / speed_y;
        return (struct hit){distance, ray_x < 0 ? x - drift : x + drift, distance * ONE / FOCUS / speed_y + 1,
                            maze[row][column] - '0', 4};
      }
      gap_y += ONE;
    }
  }
}

/* Each brick has a tone of its own, and every other course is shifted by half a brick. */
static colour wall_at(struct hit hit, unsigned depth) {
  unsigned height = hit.distance / FOCUS + 1, course = depth / COURSE, along = hit.along + course * COURSE;
  unsigned brick = along / BRICK * 7 + course * 17, tone = brick * brick % 23 / 6;
  unsigned joint = joint_share(depth, height, COURSE, 8) + joint_share(along, hit.width, BRICK, 8);
  return in_haze(blend(stones[hit.stone], mortar, least(hit.shadow + tone + joint, TINTS), TINTS), hit.distance);
}

/* The tiles darken towards the foot of a wall. */
static colour floor_at(unsigned x, unsigned y, unsigned distance, unsigned to_wall) {
  colour tile = (x / (ONE / 3) + y / (ONE / 3)) % 2 ? pale_tile : dark_tile;
  return in_haze(blend(mortar, tile, least(7 + to_wall / 48, TINTS), TINTS), distance);
}

/* The stars keep their bearings, and so slide past as the player turns. */
static colour sky_at(unsigned bearing, unsigned row) {
  enum { TOTAL = TINTS * SHADES };
  unsigned low = row * 2 * TOTAL / HORIZON, place = bearing * 97 + row * 61;
  if (low >= TOTAL) return blend(violet, sunset, least((low - TOTAL) * 3 / 2, TOTAL), TOTAL);
  if (place % 4093 * (place % 4091) % 131 == 7) return blend(gold, violet, TOTAL / 4 + low * 3 / 4, TOTAL);
  return blend(zenith, violet, low, TOTAL);
}

static void paint(struct pose eye, unsigned column, unsigned row) {
  int ahead_x = cosine(eye.angle), ahead_y = sine(eye.angle), aside = (int)column - WIDTH / 2;
  int ray_x = ahead_x - ahead_y * aside / FOCUS, ray_y = ahead_y + ahead_x * aside / FOCUS;
  struct hit hit = cast(eye.x, eye.y, ray_x, ray_y);

  /* The beam is brighter the closer the ray passes to it. It shows wherever nothing is nearer. */
  int goal_x = GOAL_X - (int)eye.x, goal_y = GOAL_Y - (int)eye.y, beam = goal_x * ahead_x + goal_y * ahead_y;
  unsigned miss = abs(goal_x * ray_y - goal_y * ray_x) / (ONE * 32u);
  unsigned glow = beam > 0 ? GLOWS - least(miss, GLOWS) : 0, to_beam = (unsigned)beam / ONE;

  enum { PANORAMA = FOCUS * 7 }; /* columns in a whole turn */
  unsigned bearing = (eye.angle * PANORAMA / TURN + column) % PANORAMA;
  unsigned reach = (FOCUS * ONE / hit.distance + 1) / 2; /* rows of wall on each side of the horizon */
  for (unsigned end = least(row + RUN, HEIGHT); row < end; row++) {
    colour seen;
    bool hides_beam = false;
    if (row + reach < HORIZON) {
      seen = sky_at(bearing, row);
    } else if (row < HORIZON + reach) {
      /* The depth counts from a square above the wall, so that it is never negative. */
      seen = wall_at(hit, ONE + HALF + row * hit.distance / FOCUS - HORIZON * hit.distance / FOCUS);
      hides_beam = hit.distance < to_beam;
    } else {
      unsigned distance = least(FOCUS * ONE / (2 * (row - HORIZON) + 1), hit.distance);
      unsigned x = (eye.x * ONE + ray_x * distance) / ONE, y = (eye.y * ONE + ray_y * distance) / ONE;
      seen = floor_at(x, y, distance, hit.distance - distance);
      hides_beam = distance < to_beam;
    }
    pixels[row][column] = to_pixel(blend(seen, gold * TINTS * SHADES, hides_beam ? 0 : glow, GLOWS));
  }
}

/* Playing, on core 0. */

/* A key acts for GLIDE pictures, so that single presses move smoothly. The tour starts after PATIENCE without any. */
enum { STRIDE = ONE / 16, SWING = 4, GIRTH = ONE / 4, GLIDE = 4, PATIENCE = 8 * PICTURES_A_SECOND };
enum { NO_KEY = 0, CONTROL_D = 4, ESCAPE = 27 };

static const struct pose entrance = {ONE + HALF, 2 * ONE + HALF, 0};
static struct pose player;
static int walking, turning;         /* pictures still to go, negative for back or left */
static unsigned idle;                /* pictures since the last key */
static unsigned way, from_x, from_y; /* the tour's way out of a square, in quarter turns, and that square */
static bool has_terminal;

static bool is_open(unsigned x, unsigned y) { return maze[y / ONE][x / ONE] == ' '; }

static bool has_room(unsigned x, unsigned y) {
  return is_open(x - GIRTH, y - GIRTH) && is_open(x + GIRTH, y - GIRTH) && is_open(x - GIRTH, y + GIRTH) &&
         is_open(x + GIRTH, y + GIRTH);
}

/* One axis at a time, so that the player slides along walls. */
static void move(int x, int y) {
  if (x != 0 && has_room(player.x + x, player.y)) player.x += x;
  if (y != 0 && has_room(player.x, player.y + y)) player.y += y;
}

static int clamp(int n, int limit) { return n > limit ? limit : n < -limit ? -limit : n; }

/* One square east, south, west and north. */
static const int east[] = {ONE, 0, -ONE, 0}, south[] = {0, ONE, 0, -ONE};

/* Keeps its right hand on the wall: round a corner if there is one, else straight on, else to the left. */
static void tour(void) {
  unsigned x = player.x / ONE * ONE + HALF, y = player.y / ONE * ONE + HALF;
  if (x != from_x || y != from_y) {
    unsigned right = (way + 1) % 4;
    if (!is_open(x + east[right] - east[way], y + south[right] - south[way])) way = right;
    while (!is_open(x + east[way], y + south[way])) way = (way + 3) % 4;
    from_x = x;
    from_y = y;
  }
  int swing = (int)((way * QUARTER_TURN + HALF_TURN - player.angle) % TURN) - HALF_TURN;
  player.angle = (player.angle + clamp(swing, SWING)) % TURN;
  if (abs(swing) > QUARTER_TURN) return;
  int stride = swing == 0 ? STRIDE : STRIDE / 2;
  move(clamp(x + east[way] - player.x, stride), clamp(y + south[way] - player.y, stride));
}

/* A terminal is not waited for, but a file or a pipe is, so that its game is always the same. */
static int next_byte(void) {
  struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
  if (has_terminal && poll(&keyboard, 1, 0) != 1) return NO_KEY;
  unsigned char byte;
  return read(STDIN_FILENO, &byte, 1) == 1 ? byte : EOF;
}

/* An arrow comes as ESC [ and a capital from A to D. */
static int next_key(void) {
  int key = next_byte();
  if (key == ESCAPE && (key = next_byte()) == '[') {
    key = next_byte();
    if (key >= 'A' && key <= 'D') return "wsda"[key - 'A'];
  }
  return key >= 'A' && key <= 'Z' ? key - 'A' + 'a' : key;
}

/* Takes all the keys that a terminal holds, so that none lags. Gives false to quit. */
static bool take_keys(void) {
  do {
    int key = next_key();
    if (key == NO_KEY) break;
    if (key == 'q' || key == CONTROL_D || key == EOF) return false;
    if (key == 'w' || key == 's') walking = key == 'w' ? GLIDE : -GLIDE;
    if (key == 'd' || key == 'a') turning = key == 'd' ? GLIDE : -GLIDE;
    if (walking != 0 || turning != 0) idle = 0;
  } while (has_terminal);
  return true;
}

static void steer(void) {
  if (turning != 0) {
    player.angle = (player.angle + (turning > 0 ? SWING : TURN - SWING)) % TURN;
    turning -= clamp(turning, 1);
  }
  if (walking != 0) {
    unsigned angle = player.angle + (walking > 0 ? 0 : HALF_TURN);
    move(cosine(angle) * 2 * STRIDE / ONE, sine(angle) * 2 * STRIDE / ONE);
    walking -= clamp(walking, 1);
  }
  /* The tour would start from here. */
  way = (player.angle + QUARTER_TURN / 2) / QUARTER_TURN % 4;
  from_x = 0;
}

static struct pose next_pose(void) {
  if (has_terminal) usleep(1000000 / PICTURES_A_SECOND);
  if (!take_keys()) return (struct pose){.angle = GAME_OVER};
  if (idle < PATIENCE) {
    idle++;
    steer();
  } else {
    tour();
  }
  if (player.x / ONE == GOAL_X / ONE && player.y / ONE == GOAL_Y / ONE) {
    puts(idle < PATIENCE ? "You found it! Back to the start." : "The tour found it. Can you?");
    player = entrance;
    walking = turning = way = 0;
  }
  return player;
}

int main(void) {
  unsigned core = topdeck_core(), cores = topdeck_cores();
  static struct termios usual, playing;
  if (core == 0) {
    has_terminal = tcgetattr(STDIN_FILENO, &usual) == 0;
    if (has_terminal) {
      playing = usual;
      playing.c_lflag &= ~(ICANON | ECHO);
      playing.c_cc[VMIN] = 1;
      tcsetattr(STDIN_FILENO, TCSANOW, &playing);
    }
    topdeck_show_large(pixels, WIDTH, HEIGHT);
    puts("Find the beam of light. WASD or the arrows move, and Q quits.");
    poses[0] = player = entrance;
  }
  topdeck_barrier();

  unsigned pictures = 0;
  for (struct pose eye; (eye = poses[pictures % 2]).angle != GAME_OVER; pictures++) {
    for (unsigned run = core; run < RUNS; run += cores) paint(eye, run % WIDTH, run / WIDTH * RUN);
    if (core == 0) poses[(pictures + 1) % 2] = next_pose();
    topdeck_barrier();
  }

  unsigned sum = 0;
  for (unsigned i = core; i < WIDTH * HEIGHT; i += cores) sum += pixels[i / WIDTH][i % WIDTH] * (i + 1);
  topdeck_atomic_add(&checksum, sum);
  topdeck_barrier();

  if (core == 0) {
    printf("Picture %u, %u by %u pixels, checksum %u\n", pictures, WIDTH, HEIGHT, checksum);
    if (has_terminal) tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  }
  return 0;
}
