/* The terminal's settings. All are remembered, and those that a host can honour are passed on. */

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "files/descriptors.h"
#include "primitives.h"
#include "terminal/input.h"
#include "terminal/settings.h"

static struct termios terminal_settings = {
    .c_iflag = ICRNL | IXON,
    .c_oflag = OPOST | ONLCR,
    .c_cflag = B38400 | CS8 | CREAD,
    .c_lflag = ISIG | ICANON | ECHO | ECHOE | ECHOK | ECHOCTL | ECHOKE | IEXTEN,
    .c_cc = {[VINTR] = CINTR, [VQUIT] = CQUIT, [VERASE] = CERASE, [VKILL] = CKILL, [VEOF] = CEOF, [VMIN] = 1,
             [VSTART] = CSTART, [VSTOP] = CSTOP, [VSUSP] = CSUSP, [VREPRINT] = CREPRINT, [VDISCARD] = CDISCARD,
             [VWERASE] = CWERASE, [VLNEXT] = CLNEXT},
    .c_ispeed = B38400,
    .c_ospeed = B38400,
};
static unsigned terminal_mode;

/* With no host to ask, players sit at the usual screen. */
static unsigned terminal_size(int descriptor) {
  int stream = standard_stream_of(descriptor);
  if (stream < 0) return errno = EBADF, 0;
  unsigned size = stream <= STDERR_FILENO ? (unsigned)__topdeck_ask_window_size((unsigned)stream) : NO_TERMINAL;
  if (size == NO_TERMINAL) return errno = ENOTTY, 0;
  return size < NO_TERMINAL ? 24 << 16 | 80 : size;
}

static int get_terminal_settings(int descriptor, struct termios *settings) {
  if (!terminal_size(descriptor)) return -1;
  *settings = terminal_settings;
  return 0;
}

static int set_terminal_settings(int descriptor, int when, const struct termios *settings) {
  if (!terminal_size(descriptor)) return -1;
  if (when < TCSANOW || when > TCSAFLUSH) return errno = EINVAL, -1;
  terminal_settings = *settings;
  tcflag_t input = settings->c_iflag, output = settings->c_oflag, local = settings->c_lflag;
  terminal_mode = (local & ICANON ? 0 : MODE_KEYS) + (local & ECHO ? 0 : MODE_NO_ECHO) +
                  (local & ISIG ? 0 : MODE_NO_SIGNALS) + (input & IXON ? 0 : MODE_NO_FLOW_CONTROL) +
                  (input & ICRNL ? 0 : MODE_RAW_ENTER) + (output & OPOST && output & ONLCR ? 0 : MODE_RAW_OUTPUT);
  __topdeck_tell_terminal_mode(terminal_mode + (when == TCSAFLUSH ? MODE_DISCARD : 0));
  if (__topdeck_ask_window_size(STDIN_FILENO) != NO_TERMINAL)
    set_input_timing(!(local & ICANON), settings->c_cc[VMIN], settings->c_cc[VTIME]);
  return 0;
}

static int discard_queue(int descriptor, int queue) {
  if (!terminal_size(descriptor)) return -1;
  if (queue < TCIFLUSH || queue > TCIOFLUSH) return errno = EINVAL, -1;
  if (queue != TCOFLUSH) __topdeck_tell_terminal_mode(terminal_mode + MODE_DISCARD);
  return 0;
}

static int drain_terminal(int descriptor) {
  if (!terminal_size(descriptor)) return -1;
  __topdeck_tell_flush(0);
  return 0;
}

int tcgetattr(int descriptor, struct termios *settings) { return get_terminal_settings(descriptor, settings); }
int tcflush(int descriptor, int queue) { return discard_queue(descriptor, queue); }
int tcdrain(int descriptor) { return drain_terminal(descriptor); }

int tcsetattr(int descriptor, int when, const struct termios *settings) {
  return set_terminal_settings(descriptor, when, settings);
}

/* As on a pseudo-terminal, there is no line to break. */
int tcsendbreak(int descriptor, int duration) { return (void)duration, drain_terminal(descriptor); }

/* The flow cannot be stopped, so it is always on. */
int tcflow(int descriptor, int action) {
  if (!terminal_size(descriptor)) return -1;
  if (action == TCOON || action == TCION) return 0;
  return errno = action == TCOOFF || action == TCIOFF ? ENOSYS : EINVAL, -1;
}

static int set_terminal_speed(struct termios *settings, speed_t speed) {
  if (speed & ~CBAUD) return errno = EINVAL, -1;
  settings->c_cflag = (settings->c_cflag & ~CBAUD) | speed;
  settings->c_ispeed = settings->c_ospeed = speed;
  return 0;
}

/* Linux has one speed for both directions. */
speed_t cfgetispeed(const struct termios *settings) { return settings->c_cflag & CBAUD; }
speed_t cfgetospeed(const struct termios *settings) { return settings->c_cflag & CBAUD; }
int cfsetispeed(struct termios *settings, speed_t speed) { return speed ? set_terminal_speed(settings, speed) : 0; }
int cfsetospeed(struct termios *settings, speed_t speed) { return set_terminal_speed(settings, speed); }
int cfsetspeed(struct termios *settings, speed_t speed) { return set_terminal_speed(settings, speed); }

void cfmakeraw(struct termios *settings) {
  settings->c_iflag &= ~(IGNBRK | BRKINT | PARMRK | ISTRIP | INLCR | IGNCR | ICRNL | IXON);
  settings->c_oflag &= ~OPOST;
  settings->c_lflag &= ~(ECHO | ECHONL | ICANON | ISIG | IEXTEN);
  settings->c_cflag = (settings->c_cflag & ~(CSIZE | PARENB)) | CS8;
  settings->c_cc[VMIN] = 1;
  settings->c_cc[VTIME] = 0;
}

static int count_ready_bytes(int descriptor, int *count) {
  if (standard_stream_of(descriptor) == STDIN_FILENO) {
    /* A host that does not count them has at least one. */
    unsigned ready = input_is_ready() ? (unsigned)__topdeck_ask_input_ready(INT_MAX) : 0;
    *count = ready == INT_MAX ? 1 : (int)ready;
    return 0;
  }
  return errno = ENOTTY, -1;
}

static int control_device(int descriptor, unsigned long request, void *argument) {
  int stream = standard_stream_of(descriptor);
  if (stream < 0) return errno = EBADF, -1;
  switch (request) {
    case TCGETS: return get_terminal_settings(descriptor, argument);
    case TCSETS:
    case TCSETSW:
    case TCSETSF: return set_terminal_settings(descriptor, (int)(request - TCSETS), argument);
    case TCFLSH: return discard_queue(descriptor, (int)(size_t)argument);
    case FIONREAD: return count_ready_bytes(descriptor, argument);
    case FIONBIO:
      if (stream == STDIN_FILENO) set_input_nonblocking(*(int *)argument);
      return 0;
    case TIOCOUTQ: return *(int *)argument = 0, drain_terminal(descriptor);
    case TIOCGWINSZ: {
      unsigned size = terminal_size(descriptor);
      if (size) *(struct winsize *)argument = (struct winsize){.ws_row = size >> 16, .ws_col = size & 0xFFFF};
      return size ? 0 : -1;
    }
    default: return errno = ENOTTY, -1;
  }
}

int ioctl(int descriptor, unsigned long request, ...) {
  va_list arguments;
  va_start(arguments, request);
  void *argument = va_arg(arguments, void *);
  va_end(arguments);
  return control_device(descriptor, request, argument);
}
