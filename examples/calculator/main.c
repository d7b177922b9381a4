/* A scientific calculator in two files, with floats, function pointers and longjmp.
 *
 *   echo 'sqrt(2) * sin(pi / 4) + 2^10' | topdeck run examples/calculator/main.c examples/calculator/tokens.c
 */

#include <math.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "tokens.h"

static const struct {
  const char *name;
  double (*apply)(double);
} functions[] = {{"sqrt", sqrt}, {"sin", sin}, {"cos", cos}, {"exp", exp}, {"ln", log}};

static const char *rest;
static struct token token;
static jmp_buf recovery;

static void give_up(const char *expected) {
  printf("expected %s\n", expected);
  longjmp(recovery, 1);
}

static bool accept(const char *text) {
  if (strcmp(token.text, text) != 0) return false;
  token = next_token(&rest);
  return true;
}

static double sum(void);

static double atom(void) {
  if (accept("pi")) return M_PI;
  for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
    if (accept(functions[i].name)) return functions[i].apply(atom());
  if (accept("(")) {
    double value = sum();
    if (!accept(")")) give_up("a closing parenthesis");
    return value;
  }
  if (token.kind != NUMBER) give_up("a number");
  double value = token.number;
  token = next_token(&rest);
  return value;
}

static double power(void) {
  if (accept("-")) return -power();
  double base = atom();
  return accept("^") ? pow(base, power()) : base;
}

static double product(void) {
  for (double value = power();;) {
    if (accept("*")) value *= power();
    else if (accept("/")) value /= power();
    else return value;
  }
}

static double sum(void) {
  for (double value = product();;) {
    if (accept("+")) value += product();
    else if (accept("-")) value -= product();
    else return value;
  }
}

int main(void) {
  static char line[200];
  setjmp(recovery);
  while ((rest = fgets(line, sizeof line, stdin))) {
    token = next_token(&rest);
    double value = sum();
    if (token.kind != END) give_up("an operator");
    printf("%.15g\n", value);
  }
}
