/* The arguments, and the environment that a program starts with. */

#include "stdlib/arguments.h"

#include <stdbool.h>
#include <stdint.h>

#include "primitives.h"

QUESTION(__topdeck_ask_arguments, 20);
QUESTION(__topdeck_ask_environment, 21);

void *__topdeck_allocate(size_t bytes, bool clears);

/* The toolchain replaces these to build in others. Each string ends with a 0, and the first is the program's name. */
__attribute__((weak)) const char __topdeck_built_in_arguments[] = "deck";
__attribute__((weak)) const unsigned __topdeck_built_in_argument_count = 1, __topdeck_built_in_argument_bytes = 5;
__attribute__((weak)) const char __topdeck_built_in_environment[1];
__attribute__((weak)) const unsigned __topdeck_built_in_environment_bytes;

static unsigned given_argument_count(void) {
  unsigned count = 0;
  for (uint64_t index = __topdeck_ask_arguments(0); index; index--) count += !__topdeck_ask_arguments(index);
  return count;
}

/* A host always gives a name, but the built-in arguments give way only to others. */
static bool takes_given_arguments(unsigned count) { return count > (__topdeck_built_in_argument_count > 1); }

int __topdeck_argument_count(void) {
  unsigned count = given_argument_count();
  return (int)(takes_given_arguments(count) ? count : __topdeck_built_in_argument_count);
}

static inline __attribute__((always_inline)) void *allocate_for_start(size_t bytes) {
  void *block = __topdeck_allocate(bytes, true);
  if (!block) __topdeck_abort("there is no room in the heap for the arguments and the environment");
  return block;
}

/* The list ends with a null. */
static char **list_strings(char *text, size_t length) {
  size_t count = 0;
  for (size_t i = 0; i < length; i++) count += !text[i];
  char **list = allocate_for_start((count + 1) * sizeof *list);
  for (size_t i = 0; i < count; i++)
    for (list[i] = text; *text++;) {}
  list[count] = NULL;
  return list;
}

char **__topdeck_arguments(void) {
  size_t length = (size_t)__topdeck_ask_arguments(0);
  bool is_given = __topdeck_built_in_argument_count > 1 ? takes_given_arguments(given_argument_count()) : length;
  if (!is_given) length = __topdeck_built_in_argument_bytes;
  char *text = allocate_for_start(length);
  for (size_t i = 0; i < length; i++)
    text[i] = is_given ? (char)__topdeck_ask_arguments(i + 1) : __topdeck_built_in_arguments[i];
  return list_strings(text, length);
}

static bool has_same_name(const char *entry, const char *other) {
  while (*entry == *other && *entry != '=') entry++, other++;
  return *entry == *other;
}

/* The host's entries, and then the built-in ones of other names. */
char **__topdeck_first_environment(void) {
  size_t given = (size_t)__topdeck_ask_environment(0), length = given + __topdeck_built_in_environment_bytes;
  char *text = allocate_for_start(length);
  for (size_t i = 0; i < given; i++) text[i] = (char)__topdeck_ask_environment(i + 1);
  for (size_t i = 0; i < __topdeck_built_in_environment_bytes; i++) text[given + i] = __topdeck_built_in_environment[i];
  char **list = list_strings(text, length), **kept = list;
  if (!__topdeck_built_in_environment_bytes) return list;
  for (char **entry = list; *entry; entry++) {
    char **earlier = list;
    while (earlier < kept && !has_same_name(*entry, *earlier)) earlier++;
    if (earlier == kept) *kept++ = *entry;
  }
  *kept = NULL;
  return list;
}
