/* Names that glibc's headers put into IR which was compiled against them. */

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "primitives.h"
#include "stdio/format.h"
#include "stdio/streams.h"

void __stack_chk_fail(void) { __topdeck_abort("the stack was overwritten"); }

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  (void)condition, (void)file, (void)line, (void)function;
  __topdeck_abort("assertion failed");
}

int _IO_getc(FILE *stream) { return read_stream(stream); }
int _IO_putc(int c, FILE *stream) { return write_stream(c, stream); }

#define VERSIONED_SCANF(prefix)                                                                                      \
  int prefix##scanf(const char *format, ...) { RETURN_WITH_ARGUMENTS(vscanf, format); }                              \
  int prefix##fscanf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(vfscanf, stream, format); }      \
  int prefix##sscanf(const char *text, const char *format, ...) { RETURN_WITH_ARGUMENTS(vsscanf, text, format); }    \
  int prefix##vscanf(const char *format, va_list list) { return vscanf(format, list); }                              \
  int prefix##vfscanf(FILE *stream, const char *format, va_list list) { return vfscanf(stream, format, list); }      \
  int prefix##vsscanf(const char *text, const char *format, va_list list) { return vsscanf(text, format, list); }

VERSIONED_SCANF(__isoc99_)
VERSIONED_SCANF(__isoc23_)

#define C23_STRTO(type, name) \
  type __isoc23_##name(const char *text, char **end, int base) { return name(text, end, base); }

C23_STRTO(long, strtol)
C23_STRTO(long long, strtoll)
C23_STRTO(unsigned long, strtoul)
C23_STRTO(unsigned long long, strtoull)

/* Defines a function that gives a table for the characters from -128 to 255. It is filled on first use, which takes
 * fewer cards than data would. */
#define CHARACTER_TABLE(name, type, entry)                              \
  const type **name(void) {                                             \
    static type table[128 + 256];                                       \
    static const type *origin;                                          \
    if (!origin) {                                                      \
      for (int c = -128; c < 256; c++) table[128 + c] = (type)entry(c); \
      origin = table + 128;                                             \
    }                                                                   \
    return &origin;                                                     \
  }

static int character_classes(int c) {
  return isblank(c) + 0x2 * iscntrl(c) + 0x4 * ispunct(c) + 0x8 * isalnum(c) + 0x100 * isupper(c) + 0x200 * islower(c) +
         0x400 * isalpha(c) + 0x800 * isdigit(c) + 0x1000 * isxdigit(c) + 0x2000 * isspace(c) + 0x4000 * isprint(c) +
         0x8000 * isgraph(c);
}

CHARACTER_TABLE(__ctype_b_loc, unsigned short, character_classes)
CHARACTER_TABLE(__ctype_tolower_loc, int, tolower)
CHARACTER_TABLE(__ctype_toupper_loc, int, toupper)
