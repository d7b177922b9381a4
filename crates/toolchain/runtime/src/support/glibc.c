/* Names that glibc's headers put into IR which was compiled against them. */

#include <stdarg.h>
#include <stdlib.h>

#include "primitives.h"
#include "stdio/format.h"
#include "stdio/streams.h"

void __stack_chk_fail(void) { __topdeck_abort("the stack was overwritten"); }

void __assert_fail(const char *condition, const char *file, unsigned line, const char *function) {
  (void)condition, (void)file, (void)line, (void)function;
  __topdeck_raise_abort();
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

/* Tables for the characters from -128 to 255. They must be constant data, since glibc's headers promise that the
 * functions which give them touch no memory. */
#define EACH_4(entry, c) entry(c), entry(c + 1), entry(c + 2), entry(c + 3)
#define EACH_16(entry, c) EACH_4(entry, c), EACH_4(entry, c + 4), EACH_4(entry, c + 8), EACH_4(entry, c + 12)
#define EACH_64(entry, c) EACH_16(entry, c), EACH_16(entry, c + 16), EACH_16(entry, c + 32), EACH_16(entry, c + 48)
#define EACH_128(entry, c) EACH_64(entry, c), EACH_64(entry, c + 64)

#define CHARACTER_TABLE(name, type, entry)                                                       \
  const type *const *name(void) {                                                                \
    static const type table[] = {EACH_128(entry, -128), EACH_128(entry, 0), EACH_128(entry, 128)}; \
    static const type *const origin = table + 128;                                               \
    return &origin;                                                                              \
  }

#define IN(c, first, last) ((c) >= (first) && (c) <= (last))
#define UPPER(c) IN(c, 'A', 'Z')
#define LOWER(c) IN(c, 'a', 'z')
#define DIGIT(c) IN(c, '0', '9')
#define ALNUM(c) (UPPER(c) || LOWER(c) || DIGIT(c))
#define GRAPH(c) IN(c, '!', '~')

#define CLASSES(c)                                                                                           \
  (0x1 * ((c) == ' ' || (c) == '\t') + 0x2 * (IN(c, 0, 31) || (c) == 127) + 0x4 * (GRAPH(c) && !ALNUM(c)) +  \
   0x8 * ALNUM(c) + 0x100 * UPPER(c) + 0x200 * LOWER(c) + 0x400 * (UPPER(c) || LOWER(c)) + 0x800 * DIGIT(c) + \
   0x1000 * (DIGIT(c) || IN(c, 'A', 'F') || IN(c, 'a', 'f')) + 0x2000 * ((c) == ' ' || IN(c, '\t', '\r')) +  \
   0x4000 * IN(c, ' ', '~') + 0x8000 * GRAPH(c))
#define AS_UNSIGNED(c) ((c) + 256 * ((c) < EOF))
#define TO_LOWER(c) (AS_UNSIGNED(c) + UPPER(c) * ('a' - 'A'))
#define TO_UPPER(c) (AS_UNSIGNED(c) - LOWER(c) * ('a' - 'A'))

CHARACTER_TABLE(__ctype_b_loc, unsigned short, CLASSES)
CHARACTER_TABLE(__ctype_tolower_loc, int, TO_LOWER)
CHARACTER_TABLE(__ctype_toupper_loc, int, TO_UPPER)
