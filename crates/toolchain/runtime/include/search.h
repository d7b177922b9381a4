#ifndef _SEARCH_H
#define _SEARCH_H

#include <bits/common.h>

__BEGIN_DECLS

typedef enum { FIND, ENTER } ACTION;
typedef enum { preorder, postorder, endorder, leaf } VISIT;
typedef struct entry {
  char *key;
  void *data;
} ENTRY;

void *lfind(const void *, const void *, size_t *, size_t, int (*)(const void *, const void *));
void *lsearch(const void *, void *, size_t *, size_t, int (*)(const void *, const void *));
void insque(void *, void *);
void remque(void *);

int hcreate(size_t);
ENTRY *hsearch(ENTRY, ACTION);
void hdestroy(void);

void *tsearch(const void *, void **, int (*)(const void *, const void *));
void *tfind(const void *, void *const *, int (*)(const void *, const void *));
void *tdelete(const void *__restrict, void **__restrict, int (*)(const void *, const void *));
void twalk(const void *, void (*)(const void *, VISIT, int));

#ifdef __TOPDECK_GNU
struct hsearch_data {
  ENTRY *__slots;
  unsigned __size, __filled;
};

int hcreate_r(size_t, struct hsearch_data *);
int hsearch_r(ENTRY, ACTION, ENTRY **, struct hsearch_data *);
void hdestroy_r(struct hsearch_data *);
void tdestroy(void *, void (*)(void *));
#endif

__END_DECLS

#endif
