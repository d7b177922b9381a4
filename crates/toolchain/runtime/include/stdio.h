#ifndef _STDIO_H
#define _STDIO_H

#include <bits/common.h>

__BEGIN_DECLS

typedef struct _IO_FILE FILE;
typedef long long fpos_t;

#define EOF (-1)
#define BUFSIZ 8192
#define FOPEN_MAX 3
#define FILENAME_MAX 4096
#define L_tmpnam 20
#define TMP_MAX 1
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

extern FILE *const stdin, *const stdout, *const stderr;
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
int snprintf(char *__restrict, size_t, const char *__restrict, ...);
int vprintf(const char *__restrict, __builtin_va_list);
int vfprintf(FILE *__restrict, const char *__restrict, __builtin_va_list);
int vsprintf(char *__restrict, const char *__restrict, __builtin_va_list);
int vsnprintf(char *__restrict, size_t, const char *__restrict, __builtin_va_list);

int scanf(const char *__restrict, ...);
int fscanf(FILE *__restrict, const char *__restrict, ...);
int sscanf(const char *__restrict, const char *__restrict, ...);
int vscanf(const char *__restrict, __builtin_va_list);
int vfscanf(FILE *__restrict, const char *__restrict, __builtin_va_list);
int vsscanf(const char *__restrict, const char *__restrict, __builtin_va_list);

int feof(FILE *);
int ferror(FILE *);
void clearerr(FILE *);
int fflush(FILE *);
int fclose(FILE *);
void setbuf(FILE *__restrict, char *__restrict);
int setvbuf(FILE *__restrict, char *__restrict, int, size_t);

/* There are no files: these find none, and stop the run if they would make one. */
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

#ifdef __TOPDECK_POSIX
typedef __PTRDIFF_TYPE__ ssize_t;

int fileno(FILE *);
int getchar_unlocked(void);
int getc_unlocked(FILE *);
int putchar_unlocked(int);
int putc_unlocked(int, FILE *);
ssize_t getline(char **__restrict, size_t *__restrict, FILE *__restrict);
ssize_t getdelim(char **__restrict, size_t *__restrict, int, FILE *__restrict);
#endif

#if defined _GNU_SOURCE || defined __cplusplus
int asprintf(char **__restrict, const char *__restrict, ...);
int vasprintf(char **__restrict, const char *__restrict, __builtin_va_list);
#endif

__END_DECLS

#endif
