/* How a program starts and ends. */

#include <stdbool.h>
#include <stdlib.h>

#include "primitives.h"
#include "stdlib/arguments.h"

struct exit_handler {
  struct exit_handler *earlier;
  void (*plain)(void);
  void (*with_argument)(void *);
  void *argument;
};

static struct exit_handler *exit_handlers, *quick_exit_handlers;

/* Nothing sets this unless the program registers a handler, and then the optimiser drops the code that runs them. */
static bool has_exit_handlers;

void __topdeck_start(void) {
  __topdeck_run_constructors();
  exit(__topdeck_main(__topdeck_argument_count(), __topdeck_arguments()));
}

static int add_exit_handler(struct exit_handler **list, void (*plain)(void), void (*with_argument)(void *),
                            void *argument) {
  struct exit_handler *handler = malloc(sizeof *handler);
  if (!handler) return -1;
  handler->earlier = *list;
  handler->plain = plain;
  handler->with_argument = with_argument;
  handler->argument = argument;
  *list = handler;
  has_exit_handlers = true;
  return 0;
}

/* A handler may register more. */
static void run_exit_handlers(struct exit_handler **list) {
  for (struct exit_handler *handler; (handler = *list);) {
    *list = handler->earlier;
    if (handler->plain) handler->plain();
    else handler->with_argument(handler->argument);
  }
}

int atexit(void (*handler)(void)) { return add_exit_handler(&exit_handlers, handler, NULL, NULL); }

int at_quick_exit(void (*handler)(void)) { return add_exit_handler(&quick_exit_handlers, handler, NULL, NULL); }

/* C++ ignores the result, so a failure must not be quiet. */
int __cxa_atexit(void (*destructor)(void *), void *object, void *library) {
  (void)library;
  if (add_exit_handler(&exit_handlers, NULL, destructor, object)) __topdeck_abort("out of memory");
  return 0;
}

void exit(int status) {
  if (has_exit_handlers) run_exit_handlers(&exit_handlers);
  __topdeck_run_destructors();
  __topdeck_exit(status);
}

void quick_exit(int status) {
  run_exit_handlers(&quick_exit_handlers);
  __topdeck_exit(status);
}

void abort(void) {
  __topdeck_raise_abort();
  __topdeck_abort(NULL);
}

void _Exit(int status) { __topdeck_exit(status); }
void _exit(int status) { __topdeck_exit(status); }
void topdeck_halt_draw(void) { __topdeck_exit(0); }
void topdeck_halt_bob(void) { __topdeck_exit(1); }
