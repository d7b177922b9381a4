#ifndef TOKENS_H
#define TOKENS_H

enum kind { NUMBER, NAME, SYMBOL, END };

struct token {
  enum kind kind;
  double number;
  char text[16];
};

/* Reads the token at *line, and moves *line past it. */
struct token next_token(const char **line);

#endif
