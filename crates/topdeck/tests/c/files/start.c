#include <stdio.h>
#include <stdlib.h>

extern char **environ;

int main(int argc, char **argv, char **first) {
  for (int i = 0; i <= argc; i++) printf("[%s]", argv[i] ? argv[i] : "end");
  for (; *first; first++) printf(" %s", *first);
  setenv("A", "kept", 0);
  setenv("NEW", "set", 1);
  unsetenv("GONE");
  printf(" | %s", getenv("A"));
  for (char **entry = environ; *entry; entry++) printf(" %s", *entry);
}
