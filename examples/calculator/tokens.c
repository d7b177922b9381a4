#include "tokens.h"

#include <ctype.h>
#include <stdlib.h>

struct token next_token(const char **line) {
  struct token token = {END, 0, ""};
  while (isspace((unsigned char)**line)) ++*line;

  if (isdigit((unsigned char)**line) || **line == '.') {
    char *end;
    token.number = strtod(*line, &end);
    token.kind = end == *line ? SYMBOL : NUMBER;
    *line = end == *line ? end + 1 : end;
  } else if (isalpha((unsigned char)**line)) {
    token.kind = NAME;
    for (size_t i = 0; isalpha((unsigned char)**line) && i + 1 < sizeof token.text; i++) token.text[i] = *(*line)++;
  } else if (**line) {
    token.kind = SYMBOL;
    token.text[0] = *(*line)++;
  }
  return token;
}
