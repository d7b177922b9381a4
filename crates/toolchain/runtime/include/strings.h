#ifndef _STRINGS_H
#define _STRINGS_H

#include <bits/common.h>

__BEGIN_DECLS

int strcasecmp(const char *, const char *);
int strncasecmp(const char *, const char *, size_t);

#if defined __TOPDECK_MISC || __TOPDECK_POSIX < 200809L
int bcmp(const void *, const void *, size_t);
void bcopy(const void *, void *, size_t);
void bzero(void *, size_t);
char *index(const char *, int);
char *rindex(const char *, int);
#endif

#if defined __TOPDECK_MISC || __TOPDECK_POSIX < 200809L || __TOPDECK_XOPEN >= 700
int ffs(int);
#endif

#ifdef __TOPDECK_MISC
int ffsl(long);
int ffsll(long long);
#endif

__END_DECLS

#endif
