/* What came from BSD: lists, internet addresses, byte order and the old ways to print a float. */

#include <arpa/inet.h>
#include <byteswap.h>
#include <endian.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "cases.h"

static struct item {
  int is_listed;
  SLIST_ENTRY(item) stack;
  STAILQ_ENTRY(item) queue;
  LIST_ENTRY(item) list;
  TAILQ_ENTRY(item) deque;
} items[6];

static SLIST_HEAD(, item) stack = SLIST_HEAD_INITIALIZER(stack);
static STAILQ_HEAD(, item) queue = STAILQ_HEAD_INITIALIZER(queue);
static LIST_HEAD(, item) list = LIST_HEAD_INITIALIZER(list);
static TAILQ_HEAD(deque, item) deque = TAILQ_HEAD_INITIALIZER(deque);

static void check_lists(void) {
  struct item *item = items + below(LENGTH(items)), *other = items + below(LENGTH(items));
  unsigned way = below(2);
  if (item->is_listed) {
    SLIST_REMOVE(&stack, item, item, stack);
    STAILQ_REMOVE(&queue, item, item, queue);
    LIST_REMOVE(item, list);
    TAILQ_REMOVE(&deque, item, deque);
  } else if (other->is_listed) {
    SLIST_INSERT_AFTER(other, item, stack);
    STAILQ_INSERT_AFTER(&queue, other, item, queue);
    if (way) LIST_INSERT_AFTER(other, item, list);
    else LIST_INSERT_BEFORE(other, item, list);
    if (way) TAILQ_INSERT_AFTER(&deque, other, item, deque);
    else TAILQ_INSERT_BEFORE(other, item, deque);
  } else {
    SLIST_INSERT_HEAD(&stack, item, stack);
    LIST_INSERT_HEAD(&list, item, list);
    if (way) STAILQ_INSERT_HEAD(&queue, item, queue);
    else STAILQ_INSERT_TAIL(&queue, item, queue);
    if (way) TAILQ_INSERT_HEAD(&deque, item, deque);
    else TAILQ_INSERT_TAIL(&deque, item, deque);
  }
  item->is_listed = !item->is_listed;
  SLIST_FOREACH(item, &stack, stack) putchar('a' + (item - items));
  STAILQ_FOREACH(item, &queue, queue) putchar('A' + (item - items));
  LIST_FOREACH(item, &list, list) putchar('0' + (item - items));
  TAILQ_FOREACH(item, &deque, deque) putchar('a' + (item - items));
  TAILQ_FOREACH_REVERSE(item, &deque, deque, deque) putchar('A' + (item - items));
  puts("");
}

static void check_addresses(void) {
  uint16_t groups[8];
  for (int i = 0; i < 8; i++) groups[i] = below(4) ? 0 : below(2) ? UINT16_MAX : (uint16_t)lumpy_bits();
  char text[INET6_ADDRSTRLEN + 1] = "";
  int family = below(3) ? AF_INET6 : AF_INET;
  inet_ntop(family, groups, text, sizeof text);
  printf("%s ", text);
  if (below(2)) text[below((unsigned)strlen(text))] = ":.09fx"[below(6)];
  int is_valid = inet_pton(family, text, groups);
  printf("%s %d %s ", text, is_valid, inet_ntoa((struct in_addr){inet_addr(text)}));
  for (int i = 0; i < 8; i++) printf("%x ", ntohs(groups[i]));
  uint64_t n = random_bits();
  printf("%llx %x %x %d\n", htobe64(n), le32toh((uint32_t)n), bswap_16((uint16_t)n), roundup(groups[0], 12));
}

static void check_digits(void) {
  double x = below(20) ? double_between(-12, 30) : 0;
  int places = (int)below(12), point, is_minus;
  char text[40];
  printf("%a %d: %s %s ", x, places, gcvt(x, places, text), fcvt(x, places - 2, &point, &is_minus));
  printf("%d %d ", point, is_minus);
  /* glibc adds a digit when rounding carries. */
  printf("%.*s ", places + 1, ecvt(x, places + 1, &point, &is_minus));
  printf("%d %d\n", point, is_minus);
}

int main(void) {
  for (int i = 0; i < 2 * COUNT; i++) check_lists(), check_addresses(), check_digits();
}
