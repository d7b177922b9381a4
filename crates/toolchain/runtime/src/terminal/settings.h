/* The terminal's settings, out of reach of a program's own tcgetattr or tcsetattr. */

#pragma once

#include <termios.h>

/* The rows times 65,536 plus the columns, or 0 with errno. */
static unsigned terminal_size(int descriptor);
static int get_terminal_settings(int descriptor, struct termios *settings);
static int set_terminal_settings(int descriptor, int when, const struct termios *settings);
