#ifndef _STDLIB_H
#define _STDLIB_H

#include <bits/common.h>
#if defined __TOPDECK_XOPEN || __TOPDECK_POSIX >= 200809L
#include <bits/wait.h>
#endif

__BEGIN_DECLS

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX (__ctype_get_mb_cur_max())

typedef struct {
  int quot, rem;
} div_t;
typedef struct {
  long quot, rem;
} ldiv_t;
typedef struct {
  long long quot, rem;
} lldiv_t;

void *malloc(size_t);
void *calloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);

__NORETURN void abort(void);
__NORETURN void exit(int);
int atexit(void (*)(void));
char *getenv(const char *);
int system(const char *);

int atoi(const char *);
long atol(const char *);
double atof(const char *);
long strtol(const char *__restrict, char **__restrict, int);
unsigned long strtoul(const char *__restrict, char **__restrict, int);
double strtod(const char *__restrict, char **__restrict);

int abs(int);
long labs(long);
div_t div(int, int);
ldiv_t ldiv(long, long);

int rand(void);
void srand(unsigned);

void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

size_t __ctype_get_mb_cur_max(void);
int mblen(const char *, size_t);
int mbtowc(wchar_t *__restrict, const char *__restrict, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *__restrict, const char *__restrict, size_t);
size_t wcstombs(char *__restrict, const wchar_t *__restrict, size_t);

#ifdef __TOPDECK_C99
__NORETURN void _Exit(int);
long long atoll(const char *);
long long strtoll(const char *__restrict, char **__restrict, int);
unsigned long long strtoull(const char *__restrict, char **__restrict, int);
float strtof(const char *__restrict, char **__restrict);
long double strtold(const char *__restrict, char **__restrict);
long long llabs(long long);
lldiv_t lldiv(long long, long long);
#endif

#if __STDC_VERSION__ >= 201112L || defined __TOPDECK_GNU || defined _ISOC11_SOURCE
void *aligned_alloc(size_t, size_t);
__NORETURN void quick_exit(int);
int at_quick_exit(void (*)(void));
#endif

#if __TOPDECK_POSIX >= 199506L
int rand_r(unsigned *);
#endif

#if __TOPDECK_POSIX >= 200112L
int posix_memalign(void **, size_t, size_t);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
#endif

#if __TOPDECK_POSIX >= 200809L || __TOPDECK_XOPEN >= 500
int mkstemp(char *);
int getsubopt(char **__restrict, char *const *__restrict, char **__restrict);
#endif

#if __TOPDECK_POSIX >= 200809L
char *mkdtemp(char *);
#endif

#if defined __TOPDECK_MISC || defined __TOPDECK_XOPEN
#include <sys/types.h>

int putenv(char *);
double drand48(void);
double erand48(unsigned short[3]);
long lrand48(void);
long nrand48(unsigned short[3]);
long mrand48(void);
long jrand48(unsigned short[3]);
void srand48(long);
unsigned short *seed48(unsigned short[3]);
void lcong48(unsigned short[7]);
#endif

#if defined __TOPDECK_MISC || __TOPDECK_XOPEN >= 500
long random(void);
void srandom(unsigned);
char *initstate(unsigned, char *, size_t);
char *setstate(char *);
char *realpath(const char *__restrict, char *__restrict);
#endif

#if defined __TOPDECK_MISC || __TOPDECK_XOPEN == 500
void *valloc(size_t);
char *mktemp(char *);
char *gcvt(double, int, char *);
char *ecvt(double, int, int *__restrict, int *__restrict);
char *fcvt(double, int, int *__restrict, int *__restrict);
#endif

#ifdef __TOPDECK_MISC
#include <alloca.h>

void *reallocarray(void *, size_t, size_t);
int clearenv(void);
int mkstemps(char *, int);
long long strtoq(const char *__restrict, char **__restrict, int);
unsigned long long strtouq(const char *__restrict, char **__restrict, int);
int rpmatch(const char *);
int getloadavg(double[], int);
unsigned arc4random(void);
unsigned arc4random_uniform(unsigned);
void arc4random_buf(void *, size_t);
#endif

#ifdef __TOPDECK_GNU
#include <bits/locale.h>

void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
char *secure_getenv(const char *);
char *canonicalize_file_name(const char *);
int mkostemp(char *, int);
float strtof_l(const char *__restrict, char **__restrict, locale_t);
double strtod_l(const char *__restrict, char **__restrict, locale_t);
long double strtold_l(const char *__restrict, char **__restrict, locale_t);
#endif

__END_DECLS

#endif
