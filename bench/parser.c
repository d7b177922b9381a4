#include "io.h"

static char text[512];
static const char *next;

static int sum(void);

static int factor(void) {
  if (*next == '-') return next++, -factor();
  int value = 0;
  if (*next == '(') return next++, value = sum(), next++, value;
  while (*next >= '0' && *next <= '9') value = value * 10 + (*next++ - '0');
  return value;
}

static int product(void) {
  int value = factor();
  while (*next == '*' || *next == '/') value = *next++ == '*' ? value * factor() : value / factor();
  return value;
}

static int sum(void) {
  int value = product();
  while (*next == '+' || *next == '-') value += *next++ == '+' ? product() : -product();
  return value;
}

int main(void) {
  int rounds = read_number(), length = 0, total = 0;
  for (int c = getchar(); c > ' '; c = getchar()) text[length++] = c;
  for (int round = 0; round < rounds; round++) {
    text[0] = '1' + round % 9;
    next = text;
    total += sum();
  }
  print_signed_line(total);
}
