/* Each usual way to read a key without waiting. Whoever drives it answers every `?` with a key. */

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

static struct termios usual;

static void take_keys(int least, int tenths) {
  struct termios keys = usual;
  keys.c_lflag &= ~(ICANON | ECHO);
  keys.c_cc[VMIN] = least, keys.c_cc[VTIME] = tenths;
  tcsetattr(0, TCSANOW, &keys);
}

static int read_key(void) {
  unsigned char key;
  int count = read(0, &key, 1);
  return count == 1 ? key : count == 0 ? 0 : -errno;
}

static int by_vmin(void) { return take_keys(0, 0), read_key(); }
static int by_vtime(void) { return take_keys(0, 1), read_key(); }

static int without_blocking(int (*get)(void)) {
  int flags = fcntl(0, F_GETFL);
  fcntl(0, F_SETFL, flags | O_NONBLOCK);
  int key = get();
  fcntl(0, F_SETFL, flags);
  return key;
}

static int by_nonblocking_read(void) { return without_blocking(read_key); }
static int by_nonblocking_getchar(void) { return without_blocking(getchar); }

static int by_select(void) {
  fd_set reads;
  FD_ZERO(&reads);
  FD_SET(0, &reads);
  struct timeval patience = {0, 2000};
  return select(1, &reads, NULL, NULL, &patience) ? getchar() : -FD_ISSET(0, &reads) - patience.tv_usec;
}

static int by_poll(void) {
  struct pollfd entries[] = {{0, POLLIN}, {-1, POLLIN}};
  return poll(entries, 2, 0) && entries[0].revents == POLLIN ? read_key() : 0;
}

static int by_fionread(void) {
  int count = -1;
  ioctl(0, FIONREAD, &count);
  return count > 0 ? read_key() : count;
}

int main(void) {
  static int (*const ways[])(void) = {by_vmin,   by_vtime, by_nonblocking_read, by_nonblocking_getchar,
                                      by_select, by_poll,  by_fionread};
  if (tcgetattr(0, &usual)) return printf("no terminal: %d\n", errno), 0;
  for (int way = 0; way < 7; way++) {
    take_keys(1, 0);
    printf("%d finds %d?", way, ways[way]());
    fflush(stdout);
    int key;
    while ((key = ways[way]()) <= 0) usleep(5000);
    printf(" then %d\n", key);
  }

  struct termios raw = usual;
  cfmakeraw(&raw);
  tcsetattr(0, TCSAFLUSH, &raw);
  char keys[9];
  for (int i = 0; i < 3; i++) {
    write(1, "raw?", 4);
    int count = read(0, keys, sizeof keys);
    printf(" %d from %d\n", count, keys[0]);
    fflush(stdout);
  }
  tcsetattr(0, TCSANOW, &usual);
  int status = system("unknown 2>/dev/null||stty -icanon </dev/tty && sleep 0.01; stty -echo min 0 time 1");
  printf("stty gives %d and %d, ", status, read_key());
  system("stty sane");
  struct winsize size;
  ioctl(1, TIOCGWINSZ, &size);
  printf("%d by %d\n", size.ws_col, size.ws_row);
}
