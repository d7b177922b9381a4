#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>
#include <utime.h>

#include "check.h"

static void make(const char *path) {
  FILE *file;
  SHOW_FOUND((file = fopen(path, "w")) && fputs(path, file) >= 0 && !fclose(file));
}

static void list(const char *path) {
  struct dirent **entries;
  int count;
  SHOW(count = scandir(path, &entries, NULL, alphasort));
  for (int i = 0; i < count; i++) printf("%s%s ", entries[i]->d_name, entries[i]->d_type == DT_DIR ? "/" : "");
}

/* The order of a walk is the file system's. */
static unsigned walked;
static int visit(const char *path, const struct stat *status, int kind, struct FTW *place) {
  walked += strlen(path) * 1000 + path[place->base] * place->level + kind + S_ISDIR(status->st_mode);
  return 0;
}

int main(void) {
  char start[4096], path[4200];
  struct stat status;
  SHOW_FOUND(getcwd(start, sizeof start));
  SHOW_FOUND(getcwd(path, 2));
  SHOW(mkdir("d", 0777));
  SHOW(mkdir("d/", 0777));
  SHOW(mkdir("x/y", 0777));
  SHOW(mkdir("d//e", 0700));
  make("d/one");
  make("d/e/../two");
  make("d/e");
  make("d/one/x");
  make("missing/../three");
  make("");
  list("d");
  list("d/one");
  list(".");
  SHOW(nftw("d/", visit, 9, 0) ?: nftw(".", visit, 9, FTW_DEPTH | FTW_PHYS) ?: walked);
  SHOW(nftw("none", visit, 9, 0));
  SHOW(makedev(0x12345, 0x6789a) + major(0x123456789abcdefULL) + minor(0x123456789abcdefULL));

  SHOW(stat("d/one", &status) ?: status.st_size + S_ISREG(status.st_mode));
  SHOW(stat("d/e/.", &status) ?: status.st_mode);
  SHOW(stat("d/one/", &status));
  SHOW(lstat("d/one/", &status));
  SHOW(unlink("d/one/"));
  SHOW(chmod("d/one", 0640) ?: stat("d/one", &status) ?: status.st_mode);
  SHOW(utime("d/one", &(struct utimbuf){5, 1000000000}) ?: stat("d/one", &status) ?: status.st_mtime);
  SHOW(access("d/one", R_OK | W_OK));
  SHOW(access("d/one", X_OK));
  SHOW(access("d/none", F_OK));
  SHOW(readlink("d/one", path, 9));

  SHOW(chdir("d/one"));
  SHOW(chdir("d/e"));
  puts(getcwd(path, sizeof path) + strlen(start));
  puts(realpath("./../e/../two", NULL) + strlen(start));
  SHOW_FOUND(realpath("none", path));
  sprintf(path, "%s/d/one", start);
  SHOW(rename(path, "moved"));
  SHOW(chdir("../.."));
  show_file("d/e/moved");

  SHOW(rename("d/two", "d/e/moved"));
  SHOW(rename("d/two", "d/three"));
  SHOW(rename("d", "d/e/f"));
  SHOW(rename("d/e/moved", "d/e/moved"));
  SHOW(rename("d/e", "f"));
  SHOW(rename("f/moved", "d"));
  show_file("f/moved");
  SHOW(rmdir("f"));
  SHOW(unlink("f"));
  SHOW(rmdir("f/moved"));

  int kept = open("f/moved", O_RDONLY), folder = open("f", O_RDONLY | O_DIRECTORY);
  SHOW(read(folder, path, 1));
  for (int i = 0; i < 9; i++) sprintf(path, "%d", i), close(openat(folder, path, O_CREAT | O_WRONLY, 0666));
  DIR *stream = fdopendir(folder);
  int removed = 0;
  for (struct dirent *entry; (entry = readdir(stream));) removed += !unlinkat(folder, entry->d_name, 0);
  SHOW(removed + closedir(stream));
  SHOW(read(kept, path, 99));
  SHOW(remove("f") + remove("d"));
  list(".");

  /* An open folder and the working one can be renamed. */
  SHOW(mkdir("old", 0777) + mkdir("old/in", 0777));
  stream = opendir("old");
  SHOW(chdir("old/in"));
  SHOW(rename("../../old", "../../new"));
  int entries = 0;
  while (readdir(stream)) entries++;
  SHOW(entries);
  SHOW(close(creat("made", 0666)));
  SHOW(faccessat(dirfd(stream), "in/made", F_OK, 0));
  puts(getcwd(path, sizeof path) + strlen(start));
  SHOW(chdir("../.."));

  char name[] = "/tmp/checkXXXXXX", other[] = "/tmp/checkXXXXXX";
  SHOW(write(mkstemp(name), "temporary", 9));
  SHOW_FOUND(mkdtemp(other));
  sprintf(path, "%s/inside", other);
  SHOW(rename(name, path));
  list(other);
  SHOW(remove(path) + remove(other));
  SHOW(mkstemp(strcpy(name, "shortXXX")));
}
