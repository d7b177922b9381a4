/* Many games leave it to `clear` and `stty` to set up the terminal. There are no processes, so this does their work. */

#include "terminal/commands.h"

#include <string.h>
#include <unistd.h>

#include "primitives.h"
#include "terminal/settings.h"

/* Takes the next word of a command if it is this one. */
static bool takes_word(const char **rest, const char *word) {
  size_t length = strcspn(*rest, " ");
  if (length != strlen(word) || strncmp(*rest, word, length) != 0) return false;
  *rest += length + strspn(*rest + length, " ");
  return true;
}

/* The same for a name and its number. */
static bool takes_setting(const char **rest, const char *name, cc_t *setting) {
  if (!takes_word(rest, name)) return false;
  size_t digits = strspn(*rest, "0123456789");
  for (*setting = 0; **rest >= '0' && **rest <= '9'; ++*rest) *setting = (cc_t)(*setting * 10 + **rest - '0');
  *rest += strspn(*rest, " ");
  return digits != 0;
}

static void switch_flags(tcflag_t *flags, tcflag_t which, bool are_on) {
  *flags = are_on ? *flags | which : *flags & ~which;
}

/* As with stty, raw leaves the echo alone. */
static void set_cooked(struct termios *settings, bool is_cooked) {
  switch_flags(&settings->c_iflag, ICRNL | IXON, is_cooked);
  switch_flags(&settings->c_oflag, OPOST, is_cooked);
  switch_flags(&settings->c_lflag, ICANON | ISIG, is_cooked);
  settings->c_cc[VMIN] = 1;
  settings->c_cc[VTIME] = 0;
}

static bool run_stty(const char *rest) {
  struct termios settings;
  if (!*rest || get_terminal_settings(STDIN_FILENO, &settings)) return false;
  while (*rest) {
    bool is_on = *rest != '-';
    rest += !is_on;
    if (takes_word(&rest, "echo")) switch_flags(&settings.c_lflag, ECHO, is_on);
    else if (takes_word(&rest, "icanon")) switch_flags(&settings.c_lflag, ICANON, is_on);
    else if (takes_word(&rest, "cbreak")) switch_flags(&settings.c_lflag, ICANON, !is_on);
    else if (takes_word(&rest, "isig")) switch_flags(&settings.c_lflag, ISIG, is_on);
    else if (takes_word(&rest, "raw")) set_cooked(&settings, !is_on);
    else if (takes_word(&rest, "cooked")) set_cooked(&settings, is_on);
    else if (takes_word(&rest, "sane")) set_cooked(&settings, true), settings.c_lflag |= ECHO;
    else if (!takes_setting(&rest, "min", &settings.c_cc[VMIN]) && !takes_setting(&rest, "time", &settings.c_cc[VTIME]))
      return false;
  }
  return set_terminal_settings(STDIN_FILENO, TCSADRAIN, &settings) == 0;
}

static bool run_terminal_command(const char *command) {
  if (takes_word(&command, "stty") || takes_word(&command, "/bin/stty")) return run_stty(command);
  if (!takes_word(&command, "clear") || *command || !terminal_size(STDOUT_FILENO)) return false;
  for (const char *next = "\033[H\033[2J"; *next; next++) __topdeck_output((unsigned char)*next);
  return true;
}
