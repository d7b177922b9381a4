/* A tool that expands its operands and complains. */

#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <error.h>
#include <getopt.h>
#include <glob.h>
#include <stdio.h>

/* Old programs define these themselves. */
char *optarg;
int optind = 1;
extern char *__progname;

int main(int argc, char **argv) {
  argv[0] = program_invocation_name = __progname;
  while (getopt_long(argc, argv, "n:", (struct option[]){{0}}, NULL) != -1) {}
  glob_t found = {.gl_offs = 1};
  for (int i = optind; i < argc; i++) {
    int flags = GLOB_DOOFFS | (i > optind ? GLOB_APPEND : 0) | (i % 2 ? GLOB_MARK : GLOB_NOCHECK);
    printf("%s %d\n", argv[i], glob(argv[i], flags, NULL, &found));
  }
  for (char **path = found.gl_pathv + 1; *path; path++) puts(*path);
  globfree(&found);

  errno = EXDEV;
  warn("%d", 1);
  warnx("%s", "two");
  error(0, EROFS, "three");
  error_at_line(0, 0, "file", 4, "%u", error_message_count);
  errno = ELOOP;
  err(3, NULL);
}
