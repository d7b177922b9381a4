/* The heap.
 *
 * Blocks lie end to end from the bottom of the heap up to `heap_top`. A freed block goes on a list: one for each
 * small size, and one for all large blocks. Neighbours are merged only in a sweep, which runs when the heap would
 * otherwise have to grow and enough has been freed to pay for it, so malloc and free are usually a push or a pop.
 *
 * The back end lays out each block's payload as it likes. So the allocator keeps its records in headers alone, and
 * touches payloads only through the cell primitives. A cell that another layout left may hold any number, so a block
 * that is used again is cleared. */

#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "primitives.h"

struct block {
  /* A multiple of GRAIN that includes this header. */
  size_t size;
  /* The next block of its free list, or this block itself while it is in use. */
  struct block *next;
};

enum { GRAIN = 16, HEADER = sizeof(struct block), LARGE_LIST = 32 };

static struct block *free_lists[LARGE_LIST + 1];
/* Offsets from the first block. Nothing at or above `heap_untouched` has ever been written. */
static size_t heap_top, heap_untouched;
static size_t freed_since_sweep;

static struct block *block_after(struct block *block, size_t bytes) { return (struct block *)((char *)block + bytes); }

/* The first header is placed so that every payload is aligned. */
static struct block *block_at(size_t offset) { return block_after(__topdeck_heap_start(), GRAIN - HEADER + offset); }

static size_t heap_capacity(void) {
  size_t bytes = (size_t)((char *)__topdeck_heap_end() - (char *)__topdeck_heap_start());
  return bytes < GRAIN ? 0 : bytes - GRAIN;
}

static struct block **list_for(size_t size) {
  return &free_lists[size < LARGE_LIST * GRAIN ? size / GRAIN : LARGE_LIST];
}

static void release_block(struct block *block, size_t size) {
  struct block **list = list_for(size);
  block->size = size;
  block->next = *list;
  *list = block;
}

/* Merges free neighbours, and gives those at the top back to the unused heap. */
static void sweep_heap(void) {
  for (unsigned i = 0; i <= LARGE_LIST; i++) free_lists[i] = NULL;
  size_t run = 0;
  for (size_t offset = 0; offset < heap_top;) {
    struct block *block = block_at(offset);
    if (block->next != block) {
      run += block->size;
    } else if (run) {
      release_block(block_at(offset - run), run);
      run = 0;
    }
    offset += block->size;
  }
  heap_top -= run;
  freed_since_sweep = 0;
}

/* Takes the first block that is large enough from the list for `size`, or from any list above it. */
static struct block *take_free_block(size_t size, bool from_any_list) {
  struct block **list = list_for(size);
  do {
    for (struct block **link = list, *block; (block = *link); link = &block->next) {
      if (block->size < size) continue;
      *link = block->next;
      if (block->size > size) release_block(block_after(block, size), block->size - size);
      return block;
    }
    if (list == &free_lists[LARGE_LIST]) return NULL;
    list = from_any_list ? list + 1 : &free_lists[LARGE_LIST];
  } while (true);
}

static bool grow_heap(size_t bytes) {
  if (bytes > heap_capacity() - heap_top) return false;
  heap_top += bytes;
  if (heap_top > heap_untouched) heap_untouched = heap_top;
  return true;
}

static size_t block_size_for(size_t bytes) { return (bytes + HEADER + GRAIN - 1) / GRAIN * GRAIN; }

static void *out_of_memory(void) {
  __topdeck_tell_heap_refusal(0);
  errno = ENOMEM;
  return NULL;
}

static void *allocate(size_t bytes) {
  if (bytes > SIZE_MAX / 2) return out_of_memory();
  size_t size = block_size_for(bytes);
  struct block *block;
  for (bool swept = false; !(block = take_free_block(size, swept)); swept = true) {
    block = block_at(heap_top);
    if ((swept || freed_since_sweep <= heap_top / 2) && grow_heap(size)) break;
    if (swept) return out_of_memory();
    sweep_heap();
  }
  block->size = size;
  block->next = block;
  return block + 1;
}

static struct block *block_in_use(void *payload) {
  struct block *block = (struct block *)payload - 1;
  if (block->next != block) __topdeck_abort("this pointer was freed already, or did not come from malloc");
  return block;
}

static void deallocate(struct block *block) {
  freed_since_sweep += block->size;
  release_block(block, block->size);
}

/* Clears the part of a block from `start` to `end`, unless it lies above all that had been written. */
static void clear_part(struct block *block, size_t start, size_t end, size_t untouched) {
  struct block *part = block_after(block, start);
  if (part < block_at(untouched)) __topdeck_clear_cells(part, end - start);
}

static void *allocate_clean(size_t bytes, bool clears) {
  size_t untouched = heap_untouched;
  struct block *payload = allocate(bytes);
  if (payload && clears) clear_part(payload - 1, HEADER, block_size_for(bytes), untouched);
  return payload;
}

/* Where the back end knows better, it passes false. */
__attribute__((malloc)) void *__topdeck_allocate(size_t bytes, bool clears) { return allocate_clean(bytes, clears); }

void *malloc(size_t bytes) { return __topdeck_allocate(bytes, true); }

void free(void *payload) {
  if (payload) deallocate(block_in_use(payload));
}

void *calloc(size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) return out_of_memory();
  return allocate_clean(bytes, true);
}

void *realloc(void *payload, size_t bytes) {
  if (!payload) return allocate_clean(bytes, true);
  struct block *block = block_in_use(payload);
  if (bytes == 0) {
    deallocate(block);
    return NULL;
  }
  if (bytes > SIZE_MAX / 2) return out_of_memory();

  size_t size = block_size_for(bytes), old_size = block->size / GRAIN * GRAIN, untouched = heap_untouched;
  if (size < old_size) {
    struct block *tail = block_after(block, size);
    tail->size = old_size - size;
    deallocate(tail);
  } else if (size > old_size && !(block_after(block, old_size) == block_at(heap_top) && grow_heap(size - old_size))) {
    struct block *moved = allocate(bytes);
    if (!moved) return NULL;
    __topdeck_copy_cells(moved, payload, old_size - HEADER);
    deallocate(block);
    block = moved - 1;
  }
  if (size > old_size) clear_part(block, old_size, size, untouched);
  block->size = size;
  return block + 1;
}

void *reallocarray(void *payload, size_t count, size_t size) {
  size_t bytes;
  return __builtin_mul_overflow(count, size, &bytes) ? out_of_memory() : realloc(payload, bytes);
}

size_t malloc_usable_size(void *payload) { return payload ? block_in_use(payload)->size - HEADER : 0; }

void *aligned_alloc(size_t alignment, size_t bytes) {
  if (alignment <= GRAIN) return allocate_clean(bytes, true);
  if (alignment > SIZE_MAX / 4 || bytes > SIZE_MAX / 4) return out_of_memory();
  void *payload = allocate_clean(bytes + alignment, true);
  if (!payload) return NULL;

  struct block *skipped = (struct block *)payload - 1;
  size_t gap = alignment - (uintptr_t)payload % alignment;
  struct block *block = block_after(skipped, gap);
  block->size = skipped->size - gap;
  block->next = block;
  release_block(skipped, gap);
  return block + 1;
}

void *memalign(size_t alignment, size_t bytes) { return aligned_alloc(alignment, bytes); }
void *valloc(size_t bytes) { return aligned_alloc(4096, bytes); }

int posix_memalign(void **result, size_t alignment, size_t bytes) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1))) return EINVAL;
  void *payload = aligned_alloc(alignment, bytes);
  if (!payload) return ENOMEM;
  *result = payload;
  return 0;
}
