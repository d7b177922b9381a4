/* What POSIX, BSD and GNU add: paths, patterns, searches, generators, locks and messages. */

#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <fnmatch.h>
#include <libgen.h>
#include <pthread.h>
#include <search.h>
#include <semaphore.h>
#include <stdlib.h>
#include <threads.h>

#include "cases.h"

static char *random_text(char *text, unsigned longest, const char *letters) {
  unsigned length = below(longest + 1);
  for (unsigned i = 0; i < length; i++) text[i] = letters[below((unsigned)strlen(letters))];
  text[length] = '\0';
  return text;
}

static void check_texts(void) {
  char a[64], b[16];
  printf("%s: ", random_text(a, 6, "//a."));
  printf("%s ", basename(strcpy(b, a)));
  printf("%s\n", dirname(a));

  random_text(a, 5, "00019a."), random_text(b, 5, "00019a.");
  int order = strverscmp(a, b);
  printf("%s %s %d\n", a, b, (order > 0) - (order < 0));

  random_text(a, 8, "aAbB"), random_text(b, 2, "aAbB");
  printf("%s %s %s %s\n", strcasestr(a, b), strchrnul(a, *b), index(a, *b), rindex(a, *b));

  static const char *const elements[] = {"*", "*", "?", "a", "B", ".", "/", "[ab]", "[!a]", "[]A-Z]", "[[:alpha:].]",
                                         "\\a", "[", "[z-a]"};
  *a = '\0';
  for (unsigned i = below(5); i--;) strcat(a, elements[below(LENGTH(elements))]);
  for (int i = 0; i < 8; i++) {
    int flags = (int)below(32);
    random_text(b, 4, "aab./[");
    printf("%s %s %d %d\n", a, b, flags, fnmatch(a, b, flags));
  }
}

static int compare_keys(const void *a, const void *b) { return (int)((intptr_t)a - (intptr_t)b); }

static int compare_modulo(const void *a, const void *b, void *n) {
  return *(int *)a % *(int *)n - *(int *)b % *(int *)n;
}

static void show_key(const void *node, VISIT visit, int depth) {
  if (visit == postorder || visit == leaf) printf("%d%s ", (int)*(intptr_t *)node, depth > 10 ? " too deep" : "");
}

static void check_searches(void) {
  void *tree = NULL;
  hcreate(100);
  for (intptr_t i = 0; i < 4 * COUNT; i++) {
    void *key = (void *)(i < COUNT ? i : (intptr_t)below(COUNT));
    putchar('0' + !!(i < COUNT || below(2) ? tsearch(key, &tree, compare_keys) : tdelete(key, &tree, compare_keys)));
    char name[4];
    ENTRY *entry = hsearch((ENTRY){strdup(random_text(name, 3, "abcd")), key}, below(2) ? FIND : ENTER);
    printf(" %d %d\n", !!tfind((void *)(i % COUNT), &tree, compare_keys), entry ? (int)(intptr_t)entry->data : -1);
  }
  twalk(tree, show_key);

  int numbers[30];
  for (unsigned i = 0; i < LENGTH(numbers); i++) numbers[i] = (int)below(100);
  qsort_r(numbers, LENGTH(numbers), sizeof *numbers, compare_modulo, &(int){7});
  for (unsigned i = 0; i < LENGTH(numbers); i++) printf("%d ", numbers[i]);
  puts("");
}

static void check_generators(void) {
  static int blocks[6][64];
  for (unsigned i = 0; i < LENGTH(blocks); i++) {
    char *old = initstate(random_word(), (char *)blocks[i], 8u << i);
    for (int j = 0; j < 70; j++) printf("%ld ", random());
    setstate(old);
    unsigned seed = random_word();
    unsigned short parts[7] = {1, 2, (unsigned short)seed, 4, 5, 6, 7};
    if (i == 2) lcong48(parts);
    if (i == 4) printf("%d ", seed48(parts)[1]);
    printf("%d %d %ld %ld %ld %a\n", rand(), rand_r(&seed), mrand48(), nrand48(parts), jrand48(parts), erand48(parts));
  }
}

static void say(void *text) { puts(text); }
static void say_once(void) { puts("once"); }

static void check_locks(void) {
  const struct timespec past = {0, 0};
  for (int kind = PTHREAD_MUTEX_NORMAL; kind <= PTHREAD_MUTEX_ERRORCHECK; kind++) {
    pthread_mutexattr_t attributes;
    pthread_mutex_t mutex;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, kind);
    pthread_mutex_init(&mutex, &attributes);
    printf("%d ", pthread_mutex_lock(&mutex));
    printf("%d ", pthread_cond_timedwait(&condition, &mutex, &past));
    printf("%d ", pthread_mutex_trylock(&mutex));
    printf("%d ", pthread_mutex_timedlock(&mutex, &past));
    for (int i = 0; i < 4; i++) printf("%d ", pthread_mutex_unlock(&mutex));
  }
  pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
  for (int i = 0; i < 2; i++) printf("%d ", i ? pthread_rwlock_trywrlock(&lock) : pthread_rwlock_rdlock(&lock));
  sem_t semaphore;
  sem_init(&semaphore, 0, 1);
  for (int i = 0; i < 2; i++) printf("%d ", sem_trywait(&semaphore));
  mtx_t mutex;
  mtx_init(&mutex, mtx_timed);
  for (int i = 0; i < 3; i++) printf("%d ", i < 2 ? mtx_trylock(&mutex) : mtx_timedlock(&mutex, &past));
  static once_flag once = ONCE_FLAG_INIT;
  for (int i = 0; i < 2; i++) call_once(&once, say_once);
}

int main(void) {
  for (int i = 0; i < 2 * COUNT; i++) check_texts();
  check_searches();
  check_generators();
  check_locks();

  char buffer[30];
  for (int number = -1; number < 136; number++) printf("%s|%s\n", strerror(number), strerror_r(number, buffer, 17));

  fenv_t saved;
  feclearexcept(FE_ALL_EXCEPT);
  feraiseexcept(FE_INVALID);
  feholdexcept(&saved);
  feraiseexcept(FE_DIVBYZERO);
  printf("%d ", fetestexcept(FE_ALL_EXCEPT));
  feupdateenv(&saved);
  printf("%d %d\n", fetestexcept(FE_ALL_EXCEPT), fegetround());

  pthread_key_t key;
  pthread_key_create(&key, say);
  pthread_setspecific(key, "the key's destructor");
  pthread_cleanup_push(say, "the cleanup");
  pthread_exit(pthread_getspecific(key));
  pthread_cleanup_pop(0);
}
