/* Functions that the back end turns into instructions, or defines when it links the program. */

#pragma once

#include <stddef.h>

void __topdeck_output(unsigned value);
/* The same instruction, but sent to standard error when the program is run from source. */
void __topdeck_output_error(unsigned value);
int __topdeck_input_a(void);
unsigned __topdeck_rand20(void);

/* Questions for the host, numbered as `Question` numbers them. Each gives the host's answer, or its own argument where
 * there is none, as on a table. They cost no step. */
#define QUESTION(name, number) unsigned long long name(unsigned long long) __asm__("__topdeck_ask_" #number)
QUESTION(__topdeck_tell_heap_refusal, 0);
QUESTION(__topdeck_tell_flush, 1);
QUESTION(__topdeck_tell_unbuffer, 2);
QUESTION(__topdeck_tell_close, 3);
QUESTION(__topdeck_ask_stream_kind, 4);
QUESTION(__topdeck_ask_input_ready, 5);
QUESTION(__topdeck_ask_input_position, 6);
QUESTION(__topdeck_ask_input_length, 7);
QUESTION(__topdeck_tell_seek_input, 8);
QUESTION(__topdeck_ask_start_time, 9);
QUESTION(__topdeck_ask_elapsed_time, 10);
QUESTION(__topdeck_ask_busy_time, 11);
QUESTION(__topdeck_tell_sleep, 12);
QUESTION(__topdeck_tell_seed, 13);
QUESTION(__topdeck_tell_terminal_mode, 14);
QUESTION(__topdeck_ask_await_input, 15);
QUESTION(__topdeck_ask_window_size, 16);
QUESTION(__topdeck_tell_catch_signals, 17);
QUESTION(__topdeck_ask_take_signal, 18);
QUESTION(__topdeck_tell_alarm, 19);
QUESTION(__topdeck_ask_time_left, 27);

/* As `StreamKind` numbers them. */
enum { STREAM_TERMINAL = 3, STREAM_PIPE = 4, STREAM_FILE = 5 };
/* As `TerminalMode` and `Question` number them. */
enum {
  MODE_KEYS = 1,
  MODE_NO_ECHO = 2,
  MODE_NO_SIGNALS = 4,
  MODE_NO_FLOW_CONTROL = 8,
  MODE_RAW_ENTER = 16,
  MODE_RAW_OUTPUT = 32,
  MODE_DISCARD = 64,
  NO_TERMINAL = 3,
};

__NORETURN void __topdeck_exit(int status);
/* `reason` is a string literal or null. It costs no cards. */
__NORETURN void __topdeck_abort(const char *reason);
/* Not the back end's: runs the handler of SIGABRT, if there is one, ahead of an abort that the program asked for. */
void __topdeck_raise_abort(void);

void __topdeck_run_constructors(void);
int __topdeck_main(int argc, char **argv);
void __topdeck_run_destructors(void);

/* The heap is 16-aligned, and zero at the start. */
void *__topdeck_heap_start(void);
void *__topdeck_heap_end(void);

/* These work on whole cells, so they leave the back end free to choose any layout for the objects. */
void __topdeck_copy_cells(void *to, const void *from, size_t bytes);
void __topdeck_swap_cells(void *a, void *b, size_t bytes);
void __topdeck_clear_cells(void *block, size_t bytes);
