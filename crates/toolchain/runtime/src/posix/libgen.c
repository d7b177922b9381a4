/* The last name of a path, and what comes before it. */

#include <string.h>

#include "string/strings.h"

/* GNU's. */
char *basename(const char *path) {
  const char *slash = strrchr(path, '/');
  return (char *)(slash ? slash + 1 : path);
}

static size_t without_slashes(const char *path, size_t length) {
  while (length > 1 && path[length - 1] == '/') length--;
  return length;
}

/* A path that needs no cutting may be a literal. */
static char *cut_at(char *path, size_t length) {
  if (path[length]) path[length] = '\0';
  return path;
}

char *__xpg_basename(char *path) {
  if (!path || !*path) return ".";
  char *name = basename(cut_at(path, without_slashes(path, string_length(path))));
  return *name ? name : path;
}

char *dirname(char *path) {
  size_t length = path ? without_slashes(path, string_length(path)) : 0;
  while (length && path[length - 1] != '/') length--;
  if (!length) return ".";
  length = without_slashes(path, length);
  /* POSIX lets exactly two slashes be another root, and glibc keeps them. */
  return cut_at(path, length == 1 && strspn(path, "/") == 2 ? 2 : length);
}
