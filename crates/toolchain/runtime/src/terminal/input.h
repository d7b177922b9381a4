/* The host's input, for a program that does not simply wait for it. */

#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Until this is so, a read is only the machine's instruction. In a program that never makes it so, the optimiser drops
 * all the rest. */
static bool input_has_modes(void);
static void give_input_modes(void);

static ssize_t read_with_modes(void *block, size_t size);
/* Gives 1 if the next byte is to be read, 0 if the terminal's timer has run out, or -1 with errno. */
static int await_input_byte(void);

static bool input_is_nonblocking(void);
static void set_input_nonblocking(bool is_nonblocking);

/* As VMIN and VTIME do: a read wants so many bytes, and waits so many tenths of a second for each. */
static void set_input_timing(bool takes_keys, unsigned least_bytes, unsigned tenths);
/* Whether the input has a byte now, or has ended. */
static bool input_is_ready(void);
