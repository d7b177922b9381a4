#ifndef _STRING_H
#define _STRING_H

#include <bits/common.h>

__BEGIN_DECLS

void *memcpy(void *__restrict, const void *__restrict, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
int memcmp(const void *, const void *, size_t);
void *memchr(const void *, int, size_t);

size_t strlen(const char *);
char *strcpy(char *__restrict, const char *__restrict);
char *strncpy(char *__restrict, const char *__restrict, size_t);
char *strcat(char *__restrict, const char *__restrict);
char *strncat(char *__restrict, const char *__restrict, size_t);
int strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
size_t strxfrm(char *__restrict, const char *__restrict, size_t);
char *strchr(const char *, int);
char *strrchr(const char *, int);
size_t strspn(const char *, const char *);
size_t strcspn(const char *, const char *);
char *strpbrk(const char *, const char *);
char *strstr(const char *, const char *);
char *strtok(char *__restrict, const char *__restrict);
char *strerror(int);

#if defined __TOPDECK_MISC || defined __TOPDECK_XOPEN || defined __TOPDECK_C23
void *memccpy(void *__restrict, const void *__restrict, int, size_t);
#endif

#if __TOPDECK_POSIX >= 200809L || __TOPDECK_XOPEN >= 500 || defined __TOPDECK_C23
char *strdup(const char *);
#endif

#if __TOPDECK_POSIX >= 200809L || defined __TOPDECK_C23
char *strndup(const char *, size_t);
#endif

#ifdef __TOPDECK_POSIX
char *strtok_r(char *__restrict, const char *__restrict, char **__restrict);
#endif

#ifdef __TOPDECK_GNU
char *strerror_r(int, char *, size_t);
#elif __TOPDECK_POSIX >= 200112L
int strerror_r(int, char *, size_t) __asm__("__xpg_strerror_r");
#endif

#if __TOPDECK_POSIX >= 200809L
size_t strnlen(const char *, size_t);
char *stpcpy(char *__restrict, const char *__restrict);
char *stpncpy(char *__restrict, const char *__restrict, size_t);
char *strsignal(int);
#endif

#ifdef __TOPDECK_MISC
#include <strings.h>

char *strsep(char **__restrict, const char *__restrict);
void explicit_bzero(void *, size_t);
#endif

#ifdef __TOPDECK_GNU
void *mempcpy(void *__restrict, const void *__restrict, size_t);
void *memrchr(const void *, int, size_t);
void *rawmemchr(const void *, int);
void *memmem(const void *, size_t, const void *, size_t);
char *strchrnul(const char *, int);
char *strcasestr(const char *, const char *);
int strverscmp(const char *, const char *);
#define strdupa(text)                                             \
  (__extension__({                                                \
    const char *__text = (text);                                  \
    strcpy((char *)__builtin_alloca(strlen(__text) + 1), __text); \
  }))
#ifndef basename
/* GNU's, which never writes to its argument. <libgen.h> has POSIX's. */
char *basename(const char *);
#endif
#endif

__END_DECLS

#endif
