#ifndef _SYS_QUEUE_H
#define _SYS_QUEUE_H

/* BSD's intrusive lists. */

#define __QUEUE_FOREACH(item, first, next) for ((item) = (first); (item); (item) = (next))

/* Linked one way. */
#define SLIST_HEAD(name, type) struct name { struct type *slh_first; }
#define SLIST_ENTRY(type) struct { struct type *sle_next; }
#define SLIST_HEAD_INITIALIZER(head) {0}
#define SLIST_FIRST(head) ((head)->slh_first)
#define SLIST_NEXT(item, link) ((item)->link.sle_next)
#define SLIST_EMPTY(head) (!SLIST_FIRST(head))
#define SLIST_INIT(head) ((void)(SLIST_FIRST(head) = 0))
#define SLIST_FOREACH(item, head, link) __QUEUE_FOREACH(item, SLIST_FIRST(head), SLIST_NEXT(item, link))
#define __SLIST_INSERT(slot, item, link) ((void)(SLIST_NEXT(item, link) = (slot), (slot) = (item)))
#define SLIST_INSERT_HEAD(head, item, link) __SLIST_INSERT(SLIST_FIRST(head), item, link)
#define SLIST_INSERT_AFTER(other, item, link) __SLIST_INSERT(SLIST_NEXT(other, link), item, link)
#define SLIST_REMOVE_HEAD(head, link) ((void)(SLIST_FIRST(head) = SLIST_NEXT(SLIST_FIRST(head), link)))
#define SLIST_REMOVE(head, item, type, link)                       \
  do {                                                             \
    struct type **__slot = &SLIST_FIRST(head);                     \
    while (*__slot != (item)) __slot = &SLIST_NEXT(*__slot, link); \
    *__slot = SLIST_NEXT(*__slot, link);                           \
  } while (0)

/* Linked one way, with its end. */
#define STAILQ_HEAD(name, type) struct name { struct type *stqh_first, **stqh_last; }
#define STAILQ_ENTRY(type) struct { struct type *stqe_next; }
#define STAILQ_HEAD_INITIALIZER(head) {0, &(head).stqh_first}
#define STAILQ_FIRST(head) ((head)->stqh_first)
#define STAILQ_NEXT(item, link) ((item)->link.stqe_next)
#define STAILQ_EMPTY(head) (!STAILQ_FIRST(head))
#define STAILQ_INIT(head) ((void)(*((head)->stqh_last = &STAILQ_FIRST(head)) = 0))
#define STAILQ_FOREACH(item, head, link) __QUEUE_FOREACH(item, STAILQ_FIRST(head), STAILQ_NEXT(item, link))
#define __STAILQ_INSERT(head, slot, item, link)                                                 \
  do {                                                                                          \
    __typeof__(STAILQ_FIRST(head)) *__slot = (slot), __item = (item);                           \
    if (!(STAILQ_NEXT(__item, link) = *__slot)) (head)->stqh_last = &STAILQ_NEXT(__item, link); \
    *__slot = __item;                                                                           \
  } while (0)
#define STAILQ_INSERT_HEAD(head, item, link) __STAILQ_INSERT(head, &STAILQ_FIRST(head), item, link)
#define STAILQ_INSERT_TAIL(head, item, link) __STAILQ_INSERT(head, (head)->stqh_last, item, link)
#define STAILQ_INSERT_AFTER(head, other, item, link) __STAILQ_INSERT(head, &STAILQ_NEXT(other, link), item, link)
#define STAILQ_REMOVE(head, item, type, link)                                \
  do {                                                                       \
    __typeof__(STAILQ_FIRST(head)) *__slot = &STAILQ_FIRST(head);            \
    while (*__slot != (item)) __slot = &STAILQ_NEXT(*__slot, link);          \
    if (!(*__slot = STAILQ_NEXT(*__slot, link))) (head)->stqh_last = __slot; \
  } while (0)
#define STAILQ_REMOVE_HEAD(head, link) STAILQ_REMOVE(head, STAILQ_FIRST(head), , link)
#define STAILQ_CONCAT(head, other)                                                          \
  do {                                                                                      \
    if ((*(head)->stqh_last = STAILQ_FIRST(other))) (head)->stqh_last = (other)->stqh_last; \
    STAILQ_INIT(other);                                                                     \
  } while (0)

/* Linked both ways. An item points back to the pointer that leads to it. */
#define LIST_HEAD(name, type) struct name { struct type *lh_first; }
#define LIST_ENTRY(type) struct { struct type *le_next, **le_prev; }
#define LIST_HEAD_INITIALIZER(head) {0}
#define LIST_FIRST(head) ((head)->lh_first)
#define LIST_NEXT(item, link) ((item)->link.le_next)
#define LIST_EMPTY(head) (!LIST_FIRST(head))
#define LIST_INIT(head) ((void)(LIST_FIRST(head) = 0))
#define LIST_FOREACH(item, head, link) __QUEUE_FOREACH(item, LIST_FIRST(head), LIST_NEXT(item, link))
#define __LIST_INSERT(slot, item, link)                                                          \
  do {                                                                                           \
    __typeof__(&*(item)) *__slot = (slot), __item = (item);                                      \
    if ((LIST_NEXT(__item, link) = *__slot)) (*__slot)->link.le_prev = &LIST_NEXT(__item, link); \
    *(__item->link.le_prev = __slot) = __item;                                                   \
  } while (0)
#define LIST_INSERT_HEAD(head, item, link) __LIST_INSERT(&LIST_FIRST(head), item, link)
#define LIST_INSERT_AFTER(other, item, link) __LIST_INSERT(&LIST_NEXT(other, link), item, link)
#define LIST_INSERT_BEFORE(other, item, link) __LIST_INSERT((other)->link.le_prev, item, link)
#define LIST_REMOVE(item, link)                                                 \
  do {                                                                          \
    __typeof__(&*(item)) *__slot = (item)->link.le_prev;                        \
    if ((*__slot = LIST_NEXT(*__slot, link))) (*__slot)->link.le_prev = __slot; \
  } while (0)

/* Linked both ways, with its end. A head has the layout of an item's links, which is how TAILQ_PREV finds its way. */
#define TAILQ_HEAD(name, type) struct name { struct type *tqh_first, **tqh_last; }
#define TAILQ_ENTRY(type) struct { struct type *tqe_next, **tqe_prev; }
#define TAILQ_HEAD_INITIALIZER(head) {0, &(head).tqh_first}
#define TAILQ_FIRST(head) ((head)->tqh_first)
#define TAILQ_NEXT(item, link) ((item)->link.tqe_next)
#define TAILQ_LAST(head, name) (*((struct name *)(head)->tqh_last)->tqh_last)
#define TAILQ_PREV(item, name, link) (*((struct name *)(item)->link.tqe_prev)->tqh_last)
#define TAILQ_EMPTY(head) (!TAILQ_FIRST(head))
#define TAILQ_INIT(head) ((void)(*((head)->tqh_last = &TAILQ_FIRST(head)) = 0))
#define TAILQ_FOREACH(item, head, link) __QUEUE_FOREACH(item, TAILQ_FIRST(head), TAILQ_NEXT(item, link))
#define TAILQ_FOREACH_REVERSE(item, head, name, link) \
  __QUEUE_FOREACH(item, TAILQ_LAST(head, name), TAILQ_PREV(item, name, link))
#define __TAILQ_INSERT(last, slot, item, link)                                                                \
  do {                                                                                                        \
    __typeof__(&*(item)) *__slot = (slot), __item = (item);                                                   \
    *((TAILQ_NEXT(__item, link) = *__slot) ? &(*__slot)->link.tqe_prev : (last)) = &TAILQ_NEXT(__item, link); \
    *(__item->link.tqe_prev = __slot) = __item;                                                               \
  } while (0)
#define TAILQ_INSERT_HEAD(head, item, link) __TAILQ_INSERT(&(head)->tqh_last, &TAILQ_FIRST(head), item, link)
#define TAILQ_INSERT_TAIL(head, item, link) __TAILQ_INSERT(&(head)->tqh_last, (head)->tqh_last, item, link)
#define TAILQ_INSERT_AFTER(head, other, item, link) \
  __TAILQ_INSERT(&(head)->tqh_last, &TAILQ_NEXT(other, link), item, link)
#define TAILQ_INSERT_BEFORE(other, item, link) __TAILQ_INSERT(0, (other)->link.tqe_prev, item, link)
#define TAILQ_REMOVE(head, item, link)                                                                 \
  do {                                                                                                 \
    __typeof__(TAILQ_FIRST(head)) *__slot = (item)->link.tqe_prev;                                     \
    *((*__slot = TAILQ_NEXT(*__slot, link)) ? &(*__slot)->link.tqe_prev : &(head)->tqh_last) = __slot; \
  } while (0)
#define TAILQ_CONCAT(head, other, link)                                           \
  do {                                                                            \
    if (TAILQ_EMPTY(other)) break;                                                \
    *(TAILQ_FIRST(other)->link.tqe_prev = (head)->tqh_last) = TAILQ_FIRST(other); \
    (head)->tqh_last = (other)->tqh_last;                                         \
    TAILQ_INIT(other);                                                            \
  } while (0)

#endif
