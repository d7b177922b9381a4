/* C as it was written before 1989, which gcc still takes with warnings. */

static count;

char *skip();

scale(value, factor)
short value;
float factor;
{
  count++;
  return value * factor;
}

/* Programs of this age bring their own versions of what later became the library's. */
getline(line, limit)
char line[];
{
  int c, i = 0;
  while (--limit > 0 && (c = getchar()) != -1 && c != '\n') line[i++] = c;
  line[i] = 0;
  return i;
}

report(text) char *text; {
  if (!*text) return;
  printf("%s has %d letters\n", text, strlen(text));
}

main() {
  char line[40];
  int address = line;
  while (getline(line, sizeof line)) report(skip(address, later(1)));
  printf("%d", scale(-7, 1.5));
  printf(" %d\n", count);
  exit(0);
}

char *skip(text, n) char *text; { return text + n; }

later(n) { return n + 1; }
