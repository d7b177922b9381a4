/* Reads that may come back with nothing. A host's terminal always waits for one key, and the timing is done here. */

#include "terminal/input.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "primitives.h"
#include "time/wait.h"

static bool has_input_modes, has_nonblocking_input, input_takes_keys;
static unsigned least_key_bytes, key_tenths;

static bool input_has_modes(void) { return has_input_modes; }
static void give_input_modes(void) { has_input_modes = true; }
static bool input_is_nonblocking(void) { return has_nonblocking_input; }
static bool input_is_ready(void) { return __topdeck_ask_await_input(1) != 0; }

static void set_input_nonblocking(bool is_nonblocking) {
  has_nonblocking_input = is_nonblocking;
  if (is_nonblocking) give_input_modes();
}

static void set_input_timing(bool takes_keys, unsigned least_bytes, unsigned tenths) {
  input_takes_keys = takes_keys;
  least_key_bytes = least_bytes;
  key_tenths = tenths;
  give_input_modes();
}

static int await_input_byte(void) {
  uint64_t patience = input_takes_keys && least_key_bytes == 0 ? key_tenths * (SECOND / 10) : FOREVER;
  bool would_block = has_nonblocking_input && patience != 0;
  if (would_block) patience = 0;
  int result = wait_for(&patience, WAIT_FOR_INPUT | WAIT_RESTARTS);
  return result == 0 && would_block ? errno = EAGAIN, -1 : result;
}

static bool await_further_byte(size_t length) {
  if (!input_takes_keys || length >= least_key_bytes || has_nonblocking_input) return input_is_ready();
  uint64_t patience = key_tenths ? key_tenths * (SECOND / 10) : FOREVER;
  return wait_for(&patience, WAIT_FOR_INPUT) > 0;
}

static ssize_t read_with_modes(void *block, size_t size) {
  int first = size ? await_input_byte() : 0;
  if (first <= 0) return first;
  unsigned char *bytes = block;
  size_t length = 0;
  do {
    int c = __topdeck_input_a();
    if (c == EOF) break;
    bytes[length++] = (unsigned char)c;
    if (c == '\n' && !input_takes_keys && __topdeck_ask_stream_kind(STDIN_FILENO) == STREAM_TERMINAL) break;
  } while (length < size && await_further_byte(length));
  return (ssize_t)length;
}
