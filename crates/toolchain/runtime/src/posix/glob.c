/* The paths that match a pattern. */

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "string/strings.h"

struct glob_search {
  int flags, (*on_error)(const char *, int);
  glob_t *found;
  size_t room;
  char path[PATH_MAX];
};

/* Keeps the list ended with a null. */
static int add_globbed(struct glob_search *search, const char *path) {
  glob_t *found = search->found;
  size_t end = found->gl_offs + found->gl_pathc;
  if (end + 2 > search->room) {
    char **larger = reallocarray(found->gl_pathv, search->room = 2 * end + 2, sizeof *larger);
    if (!larger) return GLOB_NOSPACE;
    for (size_t i = 0; !found->gl_pathv && i < end; i++) larger[i] = NULL;
    found->gl_pathv = larger;
  }
  found->gl_pathv[end + 1] = NULL;
  return (found->gl_pathv[end] = strdup(path)) ? (found->gl_pathc++, 0) : GLOB_NOSPACE;
}

static int add_if_present(struct glob_search *search, char *end) {
  struct stat status;
  if (end == search->path || lstat(search->path, &status)) return 0;
  bool has_slash = end[-1] == '/', marks = search->flags & GLOB_MARK;
  bool is_folder = (has_slash || marks) && !stat(search->path, &status) && S_ISDIR(status.st_mode);
  if (has_slash && !is_folder) return 0;
  if (is_folder && !has_slash) copy_string(end, "/");
  return add_globbed(search, search->path);
}

static int glob_below(struct glob_search *search, char *end, char *pattern);

/* The first name of the pattern has a wildcard. */
static int glob_in_folder(struct glob_search *search, char *end, char *pattern) {
  const char *name = end == search->path ? "." : search->path;
  DIR *folder = opendir(name);
  if (!folder) {
    if (errno == ENOTDIR) return 0;
    return (search->on_error && search->on_error(name, errno)) || search->flags & GLOB_ERR ? GLOB_ABORTED : 0;
  }
  char *rest = strchrnul(pattern, '/'), after = *rest;
  int rules = (search->flags & GLOB_PERIOD ? 0 : FNM_PERIOD) | (search->flags & GLOB_NOESCAPE ? FNM_NOESCAPE : 0);
  int error = 0;
  for (struct dirent *entry; !error && (entry = readdir(folder));) {
    *rest = '\0';
    bool matches = fnmatch(pattern, entry->d_name, rules) == 0;
    *rest = after;
    if (matches && string_length(entry->d_name) + 2 < (size_t)(search->path + PATH_MAX - end))
      error = glob_below(search, copy_string(end, entry->d_name), rest);
  }
  closedir(folder);
  return error;
}

/* Goes on from the path so far, which stops at `end`. */
static int glob_below(struct glob_search *search, char *end, char *pattern) {
  for (bool starts_name = true; *pattern; starts_name = *pattern++ == '/') {
    if (starts_name && is_one_of(pattern[strcspn(pattern, "/*?[")], "*?["))
      return *end = '\0', glob_in_folder(search, end, pattern);
    if (*pattern == '\\' && pattern[1] && !(search->flags & GLOB_NOESCAPE)) pattern++;
    if (end + 2 >= search->path + PATH_MAX) return 0;
    *end++ = *pattern;
  }
  *end = '\0';
  return add_if_present(search, end);
}

static int compare_paths(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

int glob(const char *restrict pattern, int flags, int (*on_error)(const char *, int), glob_t *restrict found) {
  if (!(flags & GLOB_APPEND)) *found = (glob_t){0, NULL, flags & GLOB_DOOFFS ? found->gl_offs : 0};
  struct glob_search search = {flags, on_error, found, 0, ""};
  size_t before = found->gl_pathc;
  int error = glob_below(&search, search.path, strdupa(pattern));
  if (error) return error;
  if (found->gl_pathc == before) return flags & GLOB_NOCHECK ? add_globbed(&search, pattern) : GLOB_NOMATCH;
  if (!(flags & GLOB_NOSORT))
    qsort(found->gl_pathv + found->gl_offs + before, found->gl_pathc - before, sizeof(char *), compare_paths);
  return 0;
}

void globfree(glob_t *found) {
  while (found->gl_pathc) free(found->gl_pathv[found->gl_offs + --found->gl_pathc]);
  free(found->gl_pathv);
  found->gl_pathv = NULL;
}
