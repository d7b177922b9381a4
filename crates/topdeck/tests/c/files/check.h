/* These programs print what each call gives, to be compared with a native build. They start in an empty folder. */

#include <errno.h>
#include <stdio.h>

static void show(int line, long long result) { printf("%d: %lld, errno %d\n", line, result, result < 0 ? errno : 0); }

#define SHOW(call) show(__LINE__, (errno = 0, (long long)(call)))
/* For a call that gives a pointer. */
#define SHOW_FOUND(call) SHOW((call) ? 0 : -1)

static void show_file(const char *path) {
  FILE *file = fopen(path, "r");
  printf("%s: ", path);
  for (int c; file && (c = getc(file)) != EOF;) putchar(c ? c : '~');
  puts(file && !fclose(file) ? "." : "missing");
}
