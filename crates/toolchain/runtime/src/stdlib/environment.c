/* The environment. It is fetched when it is first needed. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "files/host.h"
#include "stdlib/arguments.h"

char **environ;
/* The list that putenv made, and may make longer. */
static char **grown_environment;

/* The back end calls this before the constructors of a program that names `environ`. */
void __topdeck_fetch_environment(void) {
  static bool has_fetched;
  if (!has_fetched) environ = __topdeck_first_environment();
  has_fetched = true;
}

static size_t length_of_name(const char *entry) {
  size_t length = 0;
  while (entry[length] && entry[length] != '=') length++;
  return length;
}

static bool is_variable_name(const char *name) { return name && *name && !name[length_of_name(name)]; }

/* The entry of the name that `text` starts with, or null. */
static char **find_variable(const char *text) {
  __topdeck_fetch_environment();
  size_t length = length_of_name(text);
  for (char **entry = environ; entry && *entry; entry++)
    if (!strncmp(*entry, text, length) && (*entry)[length] == '=') return entry;
  return NULL;
}

char *getenv(const char *name) {
  char **entry = is_variable_name(name) ? find_variable(name) : NULL;
  return entry ? *entry + length_of_name(name) + 1 : NULL;
}

char *secure_getenv(const char *name) { return getenv(name); }

int unsetenv(const char *name) {
  if (!is_variable_name(name)) return conclude(EINVAL);
  for (char **entry; (entry = find_variable(name));)
    while ((entry[0] = entry[1])) entry++;
  return 0;
}

int putenv(char *text) {
  if (!text[length_of_name(text)]) return unsetenv(text);
  char **entry = find_variable(text);
  if (entry) return *entry = text, 0;
  size_t count = 0;
  while (environ && environ[count]) count++;
  char **list = malloc((count + 2) * sizeof *list);
  if (!list) return -1;
  for (size_t i = 0; i < count; i++) list[i] = environ[i];
  list[count] = text;
  list[count + 1] = NULL;
  free(grown_environment);
  environ = grown_environment = list;
  return 0;
}

/* An entry that is replaced is never freed, since the program may still hold its value. */
int setenv(const char *name, const char *value, int replaces) {
  if (!is_variable_name(name)) return conclude(EINVAL);
  const char *old = getenv(name);
  if (old && (!replaces || !strcmp(old, value))) return 0;
  char *text = malloc(strlen(name) + strlen(value) + sizeof "=");
  return text ? putenv(strcat(strcat(strcpy(text, name), "="), value)) : -1;
}

int clearenv(void) {
  __topdeck_fetch_environment();
  environ = NULL;
  return 0;
}
