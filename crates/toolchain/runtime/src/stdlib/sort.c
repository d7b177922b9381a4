/* qsort and bsearch. The sort is stable, as it has long been on Linux, and needs no memory: it merges in place. */

#include <stdlib.h>

#include "primitives.h"

typedef int comparison(const void *, const void *);
typedef int comparison_in_context(const void *, const void *, void *);

/* Merges the `left` sorted elements before `middle` with the `right` after it. A search finds how many of each side
 * belong on the other; exchanging those leaves two smaller merges. */
static void merge(char *middle, size_t left, size_t right, size_t size, comparison *compare) {
  while (left && right) {
    size_t crossing = 0;
    for (size_t limit = left < right ? left : right; crossing < limit;) {
      size_t probe = crossing + (limit - crossing) / 2;
      if (compare(middle - (probe + 1) * size, middle + probe * size) > 0) crossing = probe + 1;
      else limit = probe;
    }
    if (!crossing) return;
    size_t bytes = crossing * size;
    __topdeck_swap_cells(middle - bytes, middle, bytes);
    /* Recursing into the smaller side bounds the depth. */
    if (left < right) {
      merge(middle - bytes, left - crossing, crossing, size, compare);
      middle += bytes, left = crossing, right -= crossing;
    } else {
      merge(middle + bytes, crossing, right - crossing, size, compare);
      middle -= bytes, left -= crossing, right = crossing;
    }
  }
}

void qsort(void *base, size_t count, size_t size, comparison *compare) {
  for (size_t run = 1; run < count; run *= 2)
    for (size_t middle = run; middle < count; middle += 2 * run)
      merge((char *)base + middle * size, run, count - middle < run ? count - middle : run, size, compare);
}

static comparison_in_context *sort_comparison;
static void *sort_context;

/* It restores the two variables, since a comparison may itself sort. */
static int compare_in_context(const void *a, const void *b) {
  comparison_in_context *compare = sort_comparison;
  void *context = sort_context;
  int order = compare(a, b, context);
  sort_comparison = compare, sort_context = context;
  return order;
}

void qsort_r(void *base, size_t count, size_t size, comparison_in_context *compare, void *context) {
  sort_comparison = compare, sort_context = context;
  qsort(base, count, size, compare_in_context);
}

void *bsearch(const void *key, const void *base, size_t count, size_t size, comparison *compare) {
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    const char *element = (const char *)base + middle * size;
    int order = compare(key, element);
    if (order == 0) return (void *)element;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}
