/* The functions of <string.h> that take a length. */

#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "string/characters.h"

/* The back end expands these three by the layout of the objects. The bodies serve calls through pointers. */
void *memcpy(void *restrict to, const void *restrict from, size_t size) { return __builtin_memcpy(to, from, size); }
void *memmove(void *to, const void *from, size_t size) { return __builtin_memmove(to, from, size); }
void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }

void bcopy(const void *from, void *to, size_t size) { __builtin_memmove(to, from, size); }
void bzero(void *to, size_t size) { __builtin_memset(to, 0, size); }
void explicit_bzero(void *to, size_t size) { __builtin_memset(to, 0, size); }

void *mempcpy(void *restrict to, const void *restrict from, size_t size) {
  return (char *)__builtin_memcpy(to, from, size) + size;
}

static int compare_words(const uint32_t *a, const uint32_t *b, size_t count) {
  for (const uint32_t *end = a + count; a < end; a++, b++) {
    uint32_t x = *a, y = *b;
    if (x == y) continue;
    while (x % 256 == y % 256) x /= 256, y /= 256;
    return order_of(x % 256, y % 256);
  }
  return 0;
}

int memcmp(const void *left, const void *right, size_t size) {
  /* Reading the bytes of what is evidently made of words would give it a slower layout. */
  size_t excess = ((uintptr_t)left | (uintptr_t)right | size) % sizeof(uint32_t);
  if (__builtin_constant_p(excess) && excess == 0) return compare_words(left, right, size / sizeof(uint32_t));
  const unsigned char *a = left, *b = right;
  for (const unsigned char *end = a + size; a < end; a++, b++)
    if (*a != *b) return order_of(*a, *b);
  return 0;
}

int bcmp(const void *left, const void *right, size_t size) { return memcmp(left, right, size); }

void *memchr(const void *block, int byte, size_t size) {
  const unsigned char *bytes = block;
  for (size_t i = 0; i < size; i++)
    if (bytes[i] == (unsigned char)byte) return (void *)(bytes + i);
  return NULL;
}

void *rawmemchr(const void *block, int byte) { return memchr(block, byte, (size_t)-1); }

void *memrchr(const void *block, int byte, size_t size) {
  const unsigned char *bytes = block;
  while (size--)
    if (bytes[size] == (unsigned char)byte) return (void *)(bytes + size);
  return NULL;
}

void *memccpy(void *restrict to, const void *restrict from, int last, size_t size) {
  unsigned char *target = to;
  const unsigned char *source = from;
  for (size_t i = 0; i < size; i++)
    if ((target[i] = source[i]) == (unsigned char)last) return target + i + 1;
  return NULL;
}

void swab(const void *restrict from, void *restrict to, ssize_t size) {
  const char *source = from;
  char *target = to;
  for (ssize_t i = 0; i + 1 < size; i += 2) {
    char first = source[i];
    target[i] = source[i + 1], target[i + 1] = first;
  }
}

void *memmem(const void *haystack, size_t size, const void *needle, size_t needle_size) {
  for (size_t i = 0; i + needle_size <= size; i++)
    if (memcmp((const char *)haystack + i, needle, needle_size) == 0) return (char *)haystack + i;
  return NULL;
}
