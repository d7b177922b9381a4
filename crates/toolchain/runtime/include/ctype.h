#ifndef _CTYPE_H
#define _CTYPE_H

#include <bits/common.h>

__BEGIN_DECLS

int isalnum(int);
int isalpha(int);
int iscntrl(int);
int isdigit(int);
int isgraph(int);
int islower(int);
int isprint(int);
int ispunct(int);
int isspace(int);
int isupper(int);
int isxdigit(int);
int tolower(int);
int toupper(int);

#ifdef __TOPDECK_C99
int isblank(int);
#endif

#ifndef __cplusplus
/* The function gives 1, as compilers assume, and glibc's macro gives the bit of the class. */
#define isdigit(c) ((isdigit)(c) ? 0x800 : 0)
#endif

#if defined __TOPDECK_MISC || defined __TOPDECK_XOPEN
int isascii(int);
int toascii(int);
#define _tolower(c) tolower(c)
#define _toupper(c) toupper(c)
#endif

__END_DECLS

#endif
