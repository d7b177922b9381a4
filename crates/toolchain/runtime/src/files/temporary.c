/* Temporary files. Unless /tmp is granted, the names that are made in it live in memory. */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "files/host.h"
#include "files/memory.h"
#include "files/paths.h"
#include "stdio/opened.h"

enum { NAME_LETTERS = 6, MOST_NAME_TRIES = 10000 };
enum temporary_kind { TEMPORARY_FILE, TEMPORARY_FOLDER, TEMPORARY_NAME };

/* The count keeps the names apart even if the dice repeat. */
static void choose_letters(char *letters) {
  static unsigned count;
  unsigned rest = count++;
  for (int i = 0; i < NAME_LETTERS; i++, rest /= 26) letters[i] = (char)('a' + (rest + __topdeck_rand20()) % 26);
}

/* Gives a descriptor or 0, or else -1 and sets errno. */
static int try_name(const char *path, enum temporary_kind kind, int flags) {
  if (kind == TEMPORARY_FILE) return open_path(AT_FDCWD, path, (flags & ~O_ACCMODE) | O_RDWR | O_CREAT | O_EXCL, 0600);
  if (kind == TEMPORARY_FOLDER) return conclude(make_folder(AT_FDCWD, path, 0700));
  struct stat64 status;
  int failure = describe_path(AT_FDCWD, path, &status, false);
  return conclude(failure == ENOENT ? 0 : failure ? failure : EEXIST);
}

static int make_temporary(char *path, int suffix_length, enum temporary_kind kind, int flags) {
  size_t length = strlen(path);
  if (suffix_length < 0 || length < (size_t)suffix_length + NAME_LETTERS) return conclude(EINVAL);
  char *letters = path + length - suffix_length - NAME_LETTERS;
  if (strncmp(letters, "XXXXXX", NAME_LETTERS)) return conclude(EINVAL);

  int result = -1;
  for (int tries = 0; result < 0 && (!tries || errno == EEXIST) && tries < MOST_NAME_TRIES; tries++) {
    choose_letters(letters);
    send_number(HOST_RESERVE);
    send_text(path);
    call_host();
    result = try_name(path, kind, flags);
  }
  return result < 0 ? explain_failure() : result;
}

int mkstemp(char *path) { return make_temporary(path, 0, TEMPORARY_FILE, 0); }
int mkstemp64(char *path) { return make_temporary(path, 0, TEMPORARY_FILE, 0); }
int mkstemps(char *path, int suffix_length) { return make_temporary(path, suffix_length, TEMPORARY_FILE, 0); }
int mkostemp(char *path, int flags) { return make_temporary(path, 0, TEMPORARY_FILE, flags); }
char *mkdtemp(char *path) { return make_temporary(path, 0, TEMPORARY_FOLDER, 0) ? NULL : path; }

char *mktemp(char *path) {
  if (make_temporary(path, 0, TEMPORARY_NAME, 0)) *path = '\0';
  return path;
}

char *tmpnam(char *path) {
  static char own[L_tmpnam];
  path = strcpy(path ? path : own, P_tmpdir "/fileXXXXXX");
  return make_temporary(path, 0, TEMPORARY_NAME, 0) ? NULL : path;
}

char *tempnam(const char *folder, const char *prefix) {
  enum { LONGEST_PREFIX = 5 };
  if (!folder) folder = P_tmpdir;
  char *path = malloc(strlen(folder) + LONGEST_PREFIX + sizeof "/XXXXXX");
  if (!path) return NULL;
  strcat(strncat(strcat(strcpy(path, folder), "/"), prefix ? prefix : "file", LONGEST_PREFIX), "XXXXXX");
  if (!make_temporary(path, 0, TEMPORARY_NAME, 0)) return path;
  free(path);
  return NULL;
}

/* It has no name, so it is in memory whatever is granted. */
FILE *tmpfile(void) {
  int descriptor = free_descriptor(0);
  if (descriptor < 0) return conclude(EMFILE), NULL;
  struct open_file *file = new_open_file(MEMORY_FILE, O_RDWR);
  if (!file || !(file->node = new_node(0600))) {
    free(file);
    return NULL;
  }
  has_opened_files = true;
  set_descriptor(descriptor, file, false);
  return adopt_descriptor(descriptor, O_RDWR);
}

FILE *tmpfile64(void) { return tmpfile(); }
