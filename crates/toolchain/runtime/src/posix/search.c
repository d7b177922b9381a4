/* <search.h>: lists, a hash table and balanced trees. */

#include <errno.h>
#include <limits.h>
#include <search.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef int key_order(const void *, const void *);

void *lfind(const void *key, const void *base, size_t *count, size_t size, key_order *compare) {
  for (size_t i = 0; i < *count; i++)
    if (!compare(key, (const char *)base + i * size)) return (char *)base + i * size;
  return NULL;
}

void *lsearch(const void *key, void *base, size_t *count, size_t size, key_order *compare) {
  void *found = lfind(key, base, count, size, compare);
  return found ? found : __builtin_memcpy((char *)base + (*count)++ * size, key, size);
}

struct queue_links {
  struct queue_links *next, *previous;
};

void insque(void *element, void *after) {
  struct queue_links *links = element, *previous = after;
  links->next = previous ? previous->next : NULL;
  links->previous = previous;
  if (previous) previous->next = links;
  if (links->next) links->next->previous = links;
}

void remque(void *element) {
  struct queue_links *links = element;
  if (links->next) links->next->previous = links->previous;
  if (links->previous) links->previous->next = links->next;
}

/* Entries must stay where they are, so the table never grows. It is made large enough to stay half empty. */
int hcreate_r(size_t count, struct hsearch_data *table) {
  if (table->__slots) return false;
  if (count > INT_MAX / 2) return errno = ENOMEM, false;
  table->__size = 2 * (unsigned)count + 7;
  table->__filled = 0;
  return (table->__slots = calloc(table->__size, sizeof(ENTRY))) != NULL;
}

int hsearch_r(ENTRY wanted, ACTION action, ENTRY **result, struct hsearch_data *table) {
  unsigned at = 0;
  for (const char *next = wanted.key; *next; next++) at = at * 0x9E3779B1 + (unsigned char)*next;
  at = (unsigned)((unsigned long long)(at * 0x9E3779B1) * table->__size >> 32);
  while (table->__slots[at].key && strcmp(table->__slots[at].key, wanted.key)) at = (at + 1) % table->__size;
  *result = &table->__slots[at];
  if ((*result)->key) return true;
  if (action == FIND || table->__filled + 1 == table->__size) {
    errno = action == FIND ? ESRCH : ENOMEM;
    return *result = NULL, false;
  }
  **result = wanted;
  table->__filled++;
  return true;
}

void hdestroy_r(struct hsearch_data *table) {
  free(table->__slots);
  table->__slots = NULL;
}

static struct hsearch_data only_hash_table;

int hcreate(size_t count) { return hcreate_r(count, &only_hash_table); }
void hdestroy(void) { hdestroy_r(&only_hash_table); }

ENTRY *hsearch(ENTRY wanted, ACTION action) {
  ENTRY *result;
  hsearch_r(wanted, action, &result, &only_hash_table);
  return result;
}

/* An AVL tree. Programs read the key through a pointer to the node. */
struct tree {
  const void *key;
  struct tree *children[2];
  int height;
};

static int height_of(const struct tree *tree) { return tree ? tree->height : 0; }
static int lean_of(const struct tree *tree) { return height_of(tree->children[1]) - height_of(tree->children[0]); }
static void measure_tree(struct tree *tree) { tree->height = 1 + height_of(tree->children[lean_of(tree) > 0]); }

static void lift_child(struct tree **link, bool side) {
  struct tree *parent = *link, *child = parent->children[side];
  parent->children[side] = child->children[!side];
  child->children[!side] = parent;
  measure_tree(parent);
  measure_tree(*link = child);
}

static void rebalance(struct tree **link) {
  int lean = lean_of(*link);
  if (lean >= -1 && lean <= 1) return measure_tree(*link);
  struct tree **heavy = &(*link)->children[lean > 0];
  if (lean_of(*heavy) * lean < 0) lift_child(heavy, lean < 0);
  lift_child(link, lean > 0);
}

void *tfind(const void *key, void *const *root, key_order *compare) {
  struct tree *tree = root ? *root : NULL;
  for (int order; tree && (order = compare(key, tree->key));) tree = tree->children[order > 0];
  return tree;
}

void *tsearch(const void *key, void **root, key_order *compare) {
  if (!root) return NULL;
  struct tree *tree = *root;
  if (!tree) {
    if ((*root = tree = malloc(sizeof *tree))) *tree = (struct tree){key, {NULL, NULL}, 1};
    return tree;
  }
  int order = compare(key, tree->key);
  if (order == 0) return tree;
  void *found = tsearch(key, (void **)&tree->children[order > 0], compare);
  rebalance((struct tree **)root);
  return found;
}

static struct tree *detach_least(struct tree **link) {
  struct tree *tree = *link;
  if (!tree->children[0]) return *link = tree->children[1], tree;
  struct tree *least = detach_least(&tree->children[0]);
  rebalance(link);
  return least;
}

static void *delete_below(void *parent, const void *key, struct tree **link, key_order *compare) {
  struct tree *tree = *link;
  if (!tree) return NULL;
  int order = compare(key, tree->key);
  if (order) {
    parent = delete_below(tree, key, &tree->children[order > 0], compare);
  } else {
    *link = tree->children[1] ? detach_least(&tree->children[1]) : tree->children[0];
    if (*link != tree->children[0]) (*link)->children[0] = tree->children[0], (*link)->children[1] = tree->children[1];
    free(tree);
  }
  if (*link) rebalance(link);
  return parent;
}

/* For the root, any pointer but null stands for the parent. */
void *tdelete(const void *restrict key, void **restrict root, key_order *compare) {
  return root ? delete_below(root, key, (struct tree **)root, compare) : NULL;
}

static void walk_tree(const struct tree *tree, void (*visit)(const void *, VISIT, int), int depth) {
  if (!tree) return;
  if (tree->height == 1) return visit(tree, leaf, depth);
  visit(tree, preorder, depth);
  walk_tree(tree->children[0], visit, depth + 1);
  visit(tree, postorder, depth);
  walk_tree(tree->children[1], visit, depth + 1);
  visit(tree, endorder, depth);
}

void twalk(const void *root, void (*visit)(const void *, VISIT, int)) { walk_tree(root, visit, 0); }

void tdestroy(void *root, void (*free_key)(void *)) {
  struct tree *tree = root;
  if (!tree) return;
  tdestroy(tree->children[0], free_key);
  tdestroy(tree->children[1], free_key);
  free_key((void *)tree->key);
  free(tree);
}
