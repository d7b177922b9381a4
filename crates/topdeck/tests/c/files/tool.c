/* Does what its arguments say, one command after another, and prints each result. */

#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static int copy_out(const char *path) {
  FILE *file = fopen(path, "r");
  for (int c; file && (c = getc(file)) != EOF;) putchar(c);
  return file ? 0 : -1;
}

/* The file is left open. */
static int put(const char *path, const char *mode, const char *text) {
  FILE *file = fopen(path, mode);
  return file ? fputs(text, file) : -1;
}

static int list(const char *path) {
  struct dirent **entries;
  int count = scandir(path, &entries, NULL, alphasort);
  for (int i = 2; i < count; i++) printf("%s ", entries[i]->d_name);
  return count;
}

#define IS(name, operands) (!strcmp(*word, name) && (word += operands, 1))

int main(int argc, char **argv) {
  struct stat status;
  char text[4096];
  for (char **word = argv + 1; word < argv + argc; word++) {
    int result = 0;
    if (IS("read", 1)) result = copy_out(*word);
    else if (IS("write", 2)) result = put(word[-1], "w", *word);
    else if (IS("append", 2)) result = put(word[-1], "a", *word);
    else if (IS("update", 2)) result = put(word[-1], "r+", *word);
    else if (IS("create", 2)) result = put(word[-1], "wx", *word);
    else if (IS("list", 1)) result = list(*word);
    else if (IS("stat", 1)) result = stat(*word, &status);
    else if (IS("lstat", 1)) result = lstat(*word, &status) ?: printf("%o ", (unsigned)status.st_mode >> 12);
    else if (IS("real", 1)) result = realpath(*word, text) ? 0 : -1;
    else if (IS("cd", 1)) result = chdir(*word);
    else if (IS("mkdir", 1)) result = mkdir(*word, 0777);
    else if (IS("remove", 1)) result = remove(*word);
    else if (IS("chmod", 1)) result = chmod(*word, 06700);
    else if (IS("touch", 1)) result = utime(*word, &(struct utimbuf){1, 1});
    else if (IS("touch-link", 1)) result = utimensat(AT_FDCWD, *word, NULL, AT_SYMLINK_NOFOLLOW);
    else if (IS("truncate", 1)) result = truncate(*word, 0);
    else if (IS("rename", 2)) result = rename(word[-1], *word);
    else if (IS("link", 2)) result = link(word[-1], *word);
    else if (IS("symlink", 2)) result = symlink(word[-1], *word);
    else if (IS("temporary", 0))
      result = put(strcat(tmpnam(text), ".x"), "w", "T") < 0 || fflush(NULL) ? -1 : copy_out(text);
    else if (IS("flush", 0)) result = fflush(NULL);
    else if (IS("close-all", 0)) result = fcloseall();
    else if (IS("abort", 0)) abort();
    else if (IS("fault", 0)) result = *(volatile int *)argv[argc];
    else if (IS("spin", 0)) for (;;) {}
    else return 2;
    result < 0 ? printf("errno %d\n", errno) : puts("ok");
  }
}
