#ifndef _STDIO_H
#define _STDIO_H

#include <bits/common.h>
#include <bits/offsets.h>

__BEGIN_DECLS

typedef struct _IO_FILE FILE;
typedef long long fpos_t;

#define EOF (-1)
#define BUFSIZ 8192
#define FOPEN_MAX 16
#define FILENAME_MAX 4096
#define L_tmpnam 20
#define TMP_MAX 238328
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern FILE *stdin, *stdout, *stderr;
#define stdin stdin
#define stdout stdout
#define stderr stderr

int putchar(int);
int putc(int, FILE *);
int fputc(int, FILE *);
int puts(const char *);
int fputs(const char *__restrict, FILE *__restrict);
size_t fwrite(const void *__restrict, size_t, size_t, FILE *__restrict);
void perror(const char *);

int getchar(void);
int getc(FILE *);
int fgetc(FILE *);
int ungetc(int, FILE *);
char *gets(char *);
char *fgets(char *__restrict, int, FILE *__restrict);
size_t fread(void *__restrict, size_t, size_t, FILE *__restrict);

int printf(const char *__restrict, ...);
int fprintf(FILE *__restrict, const char *__restrict, ...);
int sprintf(char *__restrict, const char *__restrict, ...);
int vprintf(const char *__restrict, __builtin_va_list);
int vfprintf(FILE *__restrict, const char *__restrict, __builtin_va_list);
int vsprintf(char *__restrict, const char *__restrict, __builtin_va_list);

int scanf(const char *__restrict, ...);
int fscanf(FILE *__restrict, const char *__restrict, ...);
int sscanf(const char *__restrict, const char *__restrict, ...);

int feof(FILE *);
int ferror(FILE *);
void clearerr(FILE *);
int fflush(FILE *);
int fclose(FILE *);
void setbuf(FILE *__restrict, char *__restrict);
int setvbuf(FILE *__restrict, char *__restrict, int, size_t);

FILE *fopen(const char *__restrict, const char *__restrict);
FILE *freopen(const char *__restrict, const char *__restrict, FILE *__restrict);
FILE *tmpfile(void);
char *tmpnam(char *);
int remove(const char *);
int rename(const char *, const char *);

int fseek(FILE *, long, int);
long ftell(FILE *);
void rewind(FILE *);
int fgetpos(FILE *__restrict, fpos_t *__restrict);
int fsetpos(FILE *, const fpos_t *);

#if defined __TOPDECK_C99 || __TOPDECK_XOPEN >= 500
int snprintf(char *__restrict, size_t, const char *__restrict, ...);
int vsnprintf(char *__restrict, size_t, const char *__restrict, __builtin_va_list);
#endif

#ifdef __TOPDECK_C99
int vscanf(const char *__restrict, __builtin_va_list);
int vfscanf(FILE *__restrict, const char *__restrict, __builtin_va_list);
int vsscanf(const char *__restrict, const char *__restrict, __builtin_va_list);
#endif

#ifdef __TOPDECK_POSIX
FILE *fdopen(int, const char *);
int fileno(FILE *);
#endif

#if __TOPDECK_POSIX >= 2
FILE *popen(const char *, const char *);
int pclose(FILE *);
#endif

#if __TOPDECK_POSIX >= 199506L
int getchar_unlocked(void);
int getc_unlocked(FILE *);
int putchar_unlocked(int);
int putc_unlocked(int, FILE *);
void flockfile(FILE *);
int ftrylockfile(FILE *);
void funlockfile(FILE *);
#endif

#if __TOPDECK_POSIX >= 200112L || defined __TOPDECK_XOPEN || defined _LARGEFILE_SOURCE
typedef __off_t off_t;

int fseeko(FILE *, off_t, int) __WITH_OFFSET(fseeko);
off_t ftello(FILE *) __WITH_OFFSET(ftello);
#endif

#if __TOPDECK_POSIX >= 200809L
typedef __PTRDIFF_TYPE__ ssize_t;
typedef __builtin_va_list va_list;

ssize_t getline(char **__restrict, size_t *__restrict, FILE *__restrict);
ssize_t getdelim(char **__restrict, size_t *__restrict, int, FILE *__restrict);
int dprintf(int, const char *__restrict, ...);
int vdprintf(int, const char *__restrict, __builtin_va_list);
FILE *fmemopen(void *__restrict, size_t, const char *__restrict);
FILE *open_memstream(char **, size_t *);
int renameat(int, const char *, int, const char *);
#endif

#if defined __TOPDECK_MISC || defined __TOPDECK_XOPEN
#define P_tmpdir "/tmp"

char *tempnam(const char *, const char *);
#endif

#ifdef __TOPDECK_MISC
void setbuffer(FILE *__restrict, char *__restrict, size_t);
void setlinebuf(FILE *);
int getw(FILE *);
int putw(int, FILE *);

/* With one thread, no stream needs a lock. */
int fgetc_unlocked(FILE *);
int fputc_unlocked(int, FILE *);
size_t fread_unlocked(void *__restrict, size_t, size_t, FILE *__restrict);
size_t fwrite_unlocked(const void *__restrict, size_t, size_t, FILE *__restrict);
int fflush_unlocked(FILE *);
int feof_unlocked(FILE *);
int ferror_unlocked(FILE *);
#endif

#ifdef __TOPDECK_GNU
char *fgets_unlocked(char *__restrict, int, FILE *__restrict);
int fputs_unlocked(const char *__restrict, FILE *__restrict);
int fcloseall(void);
#endif

#ifdef _LARGEFILE64_SOURCE
typedef __off64_t off64_t;

FILE *fopen64(const char *__restrict, const char *__restrict);
int fseeko64(FILE *, off64_t, int);
off64_t ftello64(FILE *);
#endif

#ifdef __TOPDECK_GNU
int asprintf(char **__restrict, const char *__restrict, ...);
int vasprintf(char **__restrict, const char *__restrict, __builtin_va_list);
#endif

__END_DECLS

#endif
