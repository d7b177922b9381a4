/* Many games leave it to `clear` and `stty` to set up the terminal. There are no processes, so this does their work. */

#include "terminal/commands.h"

#include <string.h>
#include <unistd.h>

#include "primitives.h"
#include "terminal/settings.h"
#include "time/wait.h"

static bool ends_command(char c) { return !c || c == ';' || c == '&' || c == '|'; }

/* To read the terminal or to hide errors changes nothing here. */
static bool ends_arguments(const char *rest) {
  return ends_command(*rest) || *rest == '<' || (rest[0] == '2' && rest[1] == '>');
}

/* Takes the next words of a command if they are these. */
static bool takes_word(const char **rest, const char *word) {
  size_t length = strlen(word);
  if (strncmp(*rest, word, length) != 0 || ((*rest)[length] != ' ' && !ends_arguments(*rest + length))) return false;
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
  takes_word(&rest, "-F /dev/tty");
  if (ends_arguments(rest) || get_terminal_settings(STDIN_FILENO, &settings)) return false;
  while (!ends_arguments(rest)) {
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

/* Pairs of a command and what it writes. */
static const char screen_commands[] =
    "clear\0\033[H\033[2J\0tput clear\0\033[H\033[2J\0reset\0\033c\0tput reset\0\033c\0tput sgr0\0\033[m\0"
    "tput civis\0\033[?25l\0setterm -cursor off\0\033[?25l\0tput cnorm\0\033[?25h\0setterm -cursor on\0\033[?25h\0";

static bool run_screen_command(const char *command) {
  for (const char *name = screen_commands, *text; *name; name = text + strlen(text) + 1) {
    text = name + strlen(name) + 1;
    if (!takes_word(&command, name)) continue;
    if (!ends_arguments(command) || !terminal_size(STDOUT_FILENO)) return false;
    while (*text) __topdeck_output((unsigned char)*text++);
    return true;
  }
  return false;
}

static bool run_sleep(const char *rest) {
  uint64_t time = 0;
  for (; *rest >= '0' && *rest <= '9'; rest++) time = time * 10 + (uint64_t)(*rest - '0') * SECOND;
  rest += *rest == '.';
  for (uint64_t place = SECOND; *rest >= '0' && *rest <= '9'; rest++) time += (uint64_t)(*rest - '0') * (place /= 10);
  rest += *rest == 's';
  if (!ends_arguments(rest + strspn(rest, " "))) return false;
  wait_for(&time, 0);
  return true;
}

static bool run_one_command(const char *command) {
  command += strspn(command, " ");
  if (takes_word(&command, "stty") || takes_word(&command, "/bin/stty")) return run_stty(command);
  return takes_word(&command, "sleep") ? run_sleep(command) : run_screen_command(command);
}

/* Follows `;`, `&&` and `||`, as in `cls || clear`. A command that is not known fails. */
static bool run_terminal_command(const char *line) {
  bool succeeded = false;
  for (bool runs = true; *line; line += strspn(line, " ")) {
    const char *command = line;
    while (!ends_command(*line)) line++;
    char separator = *line;
    /* There are no pipes, and no background. */
    if (separator && separator != ';' && *++line != separator) return false;
    if (runs) succeeded = run_one_command(command);
    runs = separator == ';' || succeeded == (separator == '&');
    line += separator != 0;
  }
  return succeeded;
}
