#pragma once

#include <stdbool.h>

/* For `system`. False if the command is not one that only sets up the terminal, or if there is no terminal. */
static bool run_terminal_command(const char *command);
