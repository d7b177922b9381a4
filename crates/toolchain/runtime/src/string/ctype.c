/* <ctype.h>, by comparisons: a table would cost more cards than any program's tests. The results are those of glibc's
 * table all the same, where each class has its own bit and a negative char stands for its unsigned twin. */

#include <ctype.h>

#include "string/characters.h"

int isalnum(int c) { return digit_value(c) != NOT_A_DIGIT ? 0x8 : 0; }
int isalpha(int c) { return is_lower(c) || is_upper(c) ? 0x400 : 0; }
int isascii(int c) { return is_between(c, 0, 127); }
int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return is_between(c, 0, 31) || c == 127 ? 0x2 : 0; }
int (isdigit)(int c) { return is_digit(c); }
int isgraph(int c) { return is_between(c, '!', '~') ? 0x8000 : 0; }
int islower(int c) { return is_lower(c) ? 0x200 : 0; }
int isprint(int c) { return is_between(c, ' ', '~') ? 0x4000 : 0; }
int ispunct(int c) { return is_between(c, '!', '~') && digit_value(c) == NOT_A_DIGIT ? 0x4 : 0; }
int isspace(int c) { return is_space(c) ? 0x2000 : 0; }
int isupper(int c) { return is_upper(c) ? 0x100 : 0; }
int isxdigit(int c) { return digit_value(c) < 16 ? 0x1000 : 0; }
int toascii(int c) { return c & 127; }

static int as_unsigned_char(int c) { return is_between(c, -128, -2) ? c + 256 : c; }

int tolower(int c) { return is_upper(c) ? c + ('a' - 'A') : as_unsigned_char(c); }
int toupper(int c) { return is_lower(c) ? c - ('a' - 'A') : as_unsigned_char(c); }
