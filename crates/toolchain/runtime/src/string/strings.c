/* The functions of <string.h> and <strings.h> that stop at a null character. */

#include <stdlib.h>
#include <string.h>

#include "string/characters.h"
#include "string/strings.h"

static size_t string_length(const char *text) {
  const char *end = text;
  while (*end) end++;
  return (size_t)(end - text);
}

static size_t bounded_length(const char *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length]) length++;
  return length;
}

static char *copy_string(char *to, const char *from) {
  while ((*to = *from++)) to++;
  return to;
}

static char *copy_and_terminate(char *to, const char *from, size_t length) {
  for (size_t i = 0; i < length; i++) to[i] = from[i];
  to[length] = '\0';
  return to;
}

static size_t copy_within(char *to, const char *from, size_t size) {
  size_t length = string_length(from);
  if (size) copy_and_terminate(to, from, length < size ? length : size - 1);
  return length;
}

static char *copy_and_pad(char *to, const char *from, size_t size) {
  size_t length = bounded_length(from, size);
  for (size_t i = 0; i < size; i++) to[i] = i < length ? from[i] : '\0';
  return to + length;
}

static bool is_one_of(char c, const char *set) {
  for (; *set; set++)
    if (*set == c) return true;
  return false;
}

static char *skip_while(const char *text, const char *set, bool in_set) {
  while (*text && is_one_of(*text, set) == in_set) text++;
  return (char *)text;
}

size_t strlen(const char *text) { return string_length(text); }
size_t strnlen(const char *text, size_t limit) { return bounded_length(text, limit); }
char *stpcpy(char *restrict to, const char *restrict from) { return copy_string(to, from); }
char *stpncpy(char *restrict to, const char *restrict from, size_t size) { return copy_and_pad(to, from, size); }

char *strcpy(char *restrict to, const char *restrict from) {
  copy_string(to, from);
  return to;
}

char *strncpy(char *restrict to, const char *restrict from, size_t size) {
  copy_and_pad(to, from, size);
  return to;
}

char *strcat(char *restrict to, const char *restrict from) {
  copy_string(to + string_length(to), from);
  return to;
}

char *strncat(char *restrict to, const char *restrict from, size_t limit) {
  copy_and_terminate(to + string_length(to), from, bounded_length(from, limit));
  return to;
}

/* No header declares these two, because so many programs bring static ones. */
size_t strlcpy(char *restrict to, const char *restrict from, size_t size) { return copy_within(to, from, size); }

size_t strlcat(char *restrict to, const char *restrict from, size_t size) {
  size_t length = bounded_length(to, size);
  return length + copy_within(to + length, from, size - length);
}

static char *duplicate(const char *text, size_t length) {
  char *copy = malloc(length + 1);
  return copy ? copy_and_terminate(copy, text, length) : NULL;
}

char *strdup(const char *text) { return duplicate(text, string_length(text)); }
char *strndup(const char *text, size_t limit) { return duplicate(text, bounded_length(text, limit)); }

int strcmp(const char *left, const char *right) {
  const unsigned char *a = (const unsigned char *)left, *b = (const unsigned char *)right;
  while (*a && *a == *b) a++, b++;
  return order_of(*a, *b);
}

int strncmp(const char *left, const char *right, size_t limit) {
  const unsigned char *a = (const unsigned char *)left, *b = (const unsigned char *)right;
  for (; limit; limit--, a++, b++)
    if (!*a || *a != *b) return order_of(*a, *b);
  return 0;
}

static int compare_ignoring_case(const char *left, const char *right, size_t limit) {
  for (; limit; limit--) {
    int a = lower_case((unsigned char)*left++), b = lower_case((unsigned char)*right++);
    if (!a || a != b) return order_of(a, b);
  }
  return 0;
}

int strcasecmp(const char *left, const char *right) { return compare_ignoring_case(left, right, (size_t)-1); }
int strncasecmp(const char *left, const char *right, size_t limit) { return compare_ignoring_case(left, right, limit); }
int strcoll(const char *left, const char *right) { return strcmp(left, right); }

/* Digits compare as numbers, and those with a leading zero as fractions: 000, 00, 01, 010, 09, 0, 1, 9, 10. */
int strverscmp(const char *left, const char *right) {
  const unsigned char *a = (const unsigned char *)left, *b = (const unsigned char *)right;
  size_t at = 0, number = 0;
  for (; a[at] == b[at]; at++) {
    if (!a[at]) return 0;
    if (!is_digit(a[at])) number = at + 1;
  }
  if (is_between(a[number], '1', '9') && is_between(b[number], '1', '9')) {
    size_t end = at;
    while (is_digit(a[end]) && is_digit(b[end])) end++;
    if (is_digit(a[end]) != is_digit(b[end])) return is_digit(a[end]) ? 1 : -1;
  } else if (number < at && skip_while(left + number, "0", true) >= left + at && is_digit(a[at]) != is_digit(b[at])) {
    return is_digit(a[at]) ? -1 : 1;
  }
  return a[at] - b[at];
}

size_t strxfrm(char *restrict to, const char *restrict from, size_t size) {
  size_t length = string_length(from);
  if (length < size) copy_string(to, from);
  return length;
}

char *strchr(const char *text, int wanted) {
  for (; *text != (char)wanted; text++)
    if (!*text) return NULL;
  return (char *)text;
}

char *strrchr(const char *text, int wanted) {
  const char *last = NULL;
  do {
    if (*text == (char)wanted) last = text;
  } while (*text++);
  return (char *)last;
}

char *index(const char *text, int wanted) { return strchr(text, wanted); }
char *rindex(const char *text, int wanted) { return strrchr(text, wanted); }

char *strchrnul(const char *text, int wanted) {
  while (*text && *text != (char)wanted) text++;
  return (char *)text;
}

size_t strspn(const char *text, const char *set) { return (size_t)(skip_while(text, set, true) - text); }
size_t strcspn(const char *text, const char *set) { return (size_t)(skip_while(text, set, false) - text); }

char *strpbrk(const char *text, const char *set) {
  char *found = skip_while(text, set, false);
  return *found ? found : NULL;
}

char *strstr(const char *haystack, const char *needle) {
  for (;; haystack++) {
    size_t matched = 0;
    while (needle[matched] && haystack[matched] == needle[matched]) matched++;
    if (!needle[matched]) return (char *)haystack;
    if (!haystack[matched]) return NULL;
  }
}

char *strcasestr(const char *haystack, const char *needle) {
  for (size_t length = string_length(needle); compare_ignoring_case(haystack, needle, length); haystack++)
    if (!*haystack) return NULL;
  return (char *)haystack;
}

static char *next_token(char *text, const char *separators, char **rest) {
  if (!text && !(text = *rest)) return NULL;
  char *token = skip_while(text, separators, true), *end = skip_while(token, separators, false);
  *rest = *end ? end + 1 : end;
  if (token == end) return NULL;
  if (*end) *end = '\0';
  return token;
}

char *strtok_r(char *restrict text, const char *restrict separators, char **restrict rest) {
  return next_token(text, separators, rest);
}

char *strtok(char *restrict text, const char *restrict separators) {
  static char *rest;
  return next_token(text, separators, &rest);
}

char *strsep(char **restrict rest, const char *restrict separators) {
  char *token = *rest;
  if (!token) return NULL;
  char *end = skip_while(token, separators, false);
  *rest = *end ? end + 1 : NULL;
  if (*end) *end = '\0';
  return token;
}

int ffs(int bits) { return bits ? __builtin_ctz((unsigned)bits) + 1 : 0; }
int ffsl(long bits) { return bits ? __builtin_ctzl((unsigned long)bits) + 1 : 0; }
int ffsll(long long bits) { return bits ? __builtin_ctzll((unsigned long long)bits) + 1 : 0; }
