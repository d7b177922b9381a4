/* The wide twins of <string.h>'s functions. */

#include <stdbool.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

wchar_t *wmemcpy(wchar_t *restrict to, const wchar_t *restrict from, size_t count) {
  return __builtin_memcpy(to, from, count * sizeof *to);
}

wchar_t *wmempcpy(wchar_t *restrict to, const wchar_t *restrict from, size_t count) {
  return wmemcpy(to, from, count) + count;
}

wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t count) {
  return __builtin_memmove(to, from, count * sizeof *to);
}

wchar_t *wmemset(wchar_t *to, wchar_t c, size_t count) {
  for (size_t i = 0; i < count; i++) to[i] = c;
  return to;
}

static int wide_order(wchar_t a, wchar_t b) { return a == b ? 0 : a < b ? -1 : 1; }

int wmemcmp(const wchar_t *a, const wchar_t *b, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (a[i] != b[i]) return wide_order(a[i], b[i]);
  return 0;
}

wchar_t *wmemchr(const wchar_t *text, wchar_t wanted, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (text[i] == wanted) return (wchar_t *)text + i;
  return NULL;
}

size_t wcsnlen(const wchar_t *text, size_t limit) {
  size_t length = 0;
  while (length < limit && text[length]) length++;
  return length;
}

size_t wcslen(const wchar_t *text) {
  const wchar_t *end = text;
  while (*end) end++;
  return (size_t)(end - text);
}

wchar_t *wcpcpy(wchar_t *restrict to, const wchar_t *restrict from) {
  while ((*to = *from++)) to++;
  return to;
}

wchar_t *wcscpy(wchar_t *restrict to, const wchar_t *restrict from) { return wcpcpy(to, from), to; }
wchar_t *wcscat(wchar_t *restrict to, const wchar_t *restrict from) { return wcpcpy(to + wcslen(to), from), to; }

wchar_t *wcsncpy(wchar_t *restrict to, const wchar_t *restrict from, size_t size) {
  size_t length = wcsnlen(from, size);
  wmemset(wmempcpy(to, from, length), 0, size - length);
  return to;
}

wchar_t *wcpncpy(wchar_t *restrict to, const wchar_t *restrict from, size_t size) {
  return wcsncpy(to, from, size) + wcsnlen(from, size);
}

wchar_t *wcsncat(wchar_t *restrict to, const wchar_t *restrict from, size_t limit) {
  *wmempcpy(to + wcslen(to), from, wcsnlen(from, limit)) = 0;
  return to;
}

wchar_t *wcsdup(const wchar_t *text) {
  wchar_t *copy = malloc((wcslen(text) + 1) * sizeof *copy);
  return copy ? wcscpy(copy, text) : NULL;
}

int wcsncmp(const wchar_t *a, const wchar_t *b, size_t limit) {
  for (; limit; limit--, a++, b++)
    if (!*a || *a != *b) return wide_order(*a, *b);
  return 0;
}

int wcscmp(const wchar_t *a, const wchar_t *b) {
  while (*a && *a == *b) a++, b++;
  return wide_order(*a, *b);
}

int wcsncasecmp(const wchar_t *left, const wchar_t *right, size_t limit) {
  for (; limit; limit--) {
    wint_t a = towlower((wint_t)*left++), b = towlower((wint_t)*right++);
    if (!a || a != b) return (int)(a - b);
  }
  return 0;
}

int wcscasecmp(const wchar_t *a, const wchar_t *b) { return wcsncasecmp(a, b, (size_t)-1); }
int wcscoll(const wchar_t *a, const wchar_t *b) { return wcscmp(a, b); }

size_t wcsxfrm(wchar_t *restrict to, const wchar_t *restrict from, size_t size) {
  size_t length = wcslen(from);
  if (length < size) wcpcpy(to, from);
  return length;
}

wchar_t *wcschr(const wchar_t *text, wchar_t wanted) {
  for (; *text != wanted; text++)
    if (!*text) return NULL;
  return (wchar_t *)text;
}

wchar_t *wcsrchr(const wchar_t *text, wchar_t wanted) {
  const wchar_t *last = NULL;
  do {
    if (*text == wanted) last = text;
  } while (*text++);
  return (wchar_t *)last;
}

static wchar_t *skip_wide_while(const wchar_t *text, const wchar_t *set, bool in_set) {
  while (*text && (wcschr(set, *text) != NULL) == in_set) text++;
  return (wchar_t *)text;
}

size_t wcsspn(const wchar_t *text, const wchar_t *set) { return (size_t)(skip_wide_while(text, set, true) - text); }
size_t wcscspn(const wchar_t *text, const wchar_t *set) { return (size_t)(skip_wide_while(text, set, false) - text); }

wchar_t *wcspbrk(const wchar_t *text, const wchar_t *set) {
  wchar_t *found = skip_wide_while(text, set, false);
  return *found ? found : NULL;
}

wchar_t *wcsstr(const wchar_t *haystack, const wchar_t *needle) {
  for (;; haystack++) {
    size_t matched = 0;
    while (needle[matched] && haystack[matched] == needle[matched]) matched++;
    if (!needle[matched]) return (wchar_t *)haystack;
    if (!haystack[matched]) return NULL;
  }
}

wchar_t *wcstok(wchar_t *restrict text, const wchar_t *restrict separators, wchar_t **restrict rest) {
  if (!text && !(text = *rest)) return NULL;
  wchar_t *token = skip_wide_while(text, separators, true), *end = skip_wide_while(token, separators, false);
  *rest = *end ? end + 1 : NULL;
  if (*end) *end = 0;
  return token == end ? NULL : token;
}
