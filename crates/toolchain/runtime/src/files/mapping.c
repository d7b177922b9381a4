/* mmap. The machine has no pages, so a mapping is a block of the heap, and that of a file is a copy. Protection is not
 * enforced. */

#include "files/mapping.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/host.h"
#include "files/memory.h"
#include "files/paths.h"
#include "stdio/streams.h"

struct mapping {
  struct mapping *next;
  unsigned char *bytes;
  /* The block is freed when all of it has been unmapped. */
  size_t size, mapped_size;
  /* One for each page. */
  bool *is_unmapped;
  bool is_anonymous;
  /* Null unless it is a shared mapping of a file. */
  struct open_file *file;
  /* Null unless it is writable too. Its bytes without the stores that the file lacks: only those may be written, as
   * another process may have changed the rest. */
  unsigned char *twin;
  int64_t position;
  dev_t device;
  ino_t inode;
};

static struct mapping *mappings;

static size_t in_whole_pages(size_t size) { return (size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES; }

static struct mapping *mapping_at(const unsigned char *address) {
  struct mapping *mapping = mappings;
  while (mapping && !(address >= mapping->bytes && address < mapping->bytes + mapping->size)) mapping = mapping->next;
  return mapping;
}

/* Whether it is a file that can be mapped. A mapping outlives its descriptor, so this cannot be fstat. */
static bool identify_file(struct open_file *file, dev_t *device, ino_t *inode, int64_t *size) {
  if (file->kind == MEMORY_FILE) {
    *device = 0, *inode = file->node->number, *size = file->node->size;
    return !file->node->is_folder;
  }
  if (file->kind != HOST_FILE) return false;
  begin_request(HOST_STATUS, true);
  send_number(file->handle);
  send_text(own_file);
  if (call_host()) return false;
  struct stat64 status;
  receive_status(&status);
  *device = status.st_dev, *inode = status.st_ino, *size = status.st_size;
  return S_ISREG(status.st_mode);
}

/* With neither `read` nor `written`, that part of the file is gone. */
static void match_part(struct open_file *file, int64_t start, int64_t end, unsigned char *read,
                       const unsigned char *written) {
  dev_t device;
  ino_t inode;
  int64_t size;
  if (!identify_file(file, &device, &inode, &size)) return;
  for (struct mapping *mapping = mappings; mapping; mapping = mapping->next) {
    if (!mapping->file || mapping->device != device || mapping->inode != inode) continue;
    unsigned char *bytes = mapping->bytes, *twin = mapping->twin;
    int64_t mapped_end = mapping->position + (int64_t)mapping->size;
    for (int64_t at = start > mapping->position ? start : mapping->position; at < end && at < mapped_end; at++) {
      size_t offset = (size_t)(at - mapping->position);
      if (!read) bytes[offset] = written ? written[at - start] : 0;
      if (!twin || mapping->is_unmapped[offset / PAGE_BYTES] || twin[offset] == bytes[offset]) continue;
      if (read) read[at - start] = bytes[offset];
      else twin[offset] = bytes[offset];
    }
  }
}

static void match_mappings(struct open_file *file, unsigned char *read, const unsigned char *written, size_t length) {
  if (file->kind != MEMORY_FILE && file->kind != HOST_FILE) return;
  int64_t end = seek_file(file, 0, SEEK_CUR);
  match_part(file, end - (int64_t)length, end, read, written);
}

static void clear_mappings(struct open_file *file, int64_t start, int64_t end) {
  match_part(file, start, end, NULL, NULL);
}

/* How many of its bytes lie in the file, or -1. A mapping does not make its file longer. */
static ssize_t length_in_file(const struct mapping *mapping) {
  dev_t device;
  ino_t inode;
  int64_t size;
  if (!identify_file(mapping->file, &device, &inode, &size)) return conclude(EIO);
  size -= mapping->position;
  return size < 0 ? 0 : size < (int64_t)mapping->size ? (ssize_t)size : (ssize_t)mapping->size;
}

/* Stores may be many and scattered, so they are merged with the file's bytes and written at once. */
static bool write_stores(struct mapping *mapping, size_t offset, size_t length) {
  static unsigned char merged[PAGE_BYTES];
  struct open_file *file = mapping->file;
  unsigned char *bytes = mapping->bytes + offset, *twin = mapping->twin + offset;
  int64_t position = mapping->position + (int64_t)offset;
  ssize_t found = seek_file(file, position, SEEK_SET) < 0 ? -1 : read_unmapped(file, merged, length, false);
  if (found < 0) return false;
  for (ssize_t i = 0; i < found; i++)
    if (bytes[i] != twin[i]) merged[i] = bytes[i];
  if (seek_file(file, position, SEEK_SET) < 0 || write_unmapped(file, merged, (size_t)found) < found) return false;
  if (conclude(flush_file(file))) return false;
  for (ssize_t i = 0; i < found; i++) twin[i] = bytes[i];
  return true;
}

static int save_pages(struct mapping *mapping, size_t start, size_t end) {
  if (!has_shared_mappings || !mapping->twin) return 0;
  struct open_file *file = mapping->file;
  bool appends = file->appends, is_saved = true;
  ssize_t length = length_in_file(mapping);
  int64_t before = seek_file(file, 0, SEEK_CUR);
  if (length < 0 || before < 0 || conclude(set_appends(file, false))) return -1;
  end = at_most(end, (size_t)length);
  for (size_t page = start; page < end && is_saved; page += PAGE_BYTES) {
    size_t first = page, page_end = at_most(page + PAGE_BYTES, end);
    if (mapping->is_unmapped[page / PAGE_BYTES]) continue;
    while (first < page_end && mapping->bytes[first] == mapping->twin[first]) first++;
    if (first < page_end) is_saved = write_stores(mapping, first, page_end - first);
  }
  return conclude(set_appends(file, appends)) || seek_file(file, before, SEEK_SET) < 0 || !is_saved ? -1 : 0;
}

static int make_twin(struct mapping *mapping) {
  ssize_t length = length_in_file(mapping);
  unsigned char *twin = length < 0 ? NULL : calloc(mapping->size, 1);
  if (!twin) return errno;
  for (ssize_t i = 0; i < length; i++) twin[i] = mapping->bytes[i];
  mapping->twin = twin;
  return 0;
}

/* However the game ends, the host comes back here. So this has a frame of its own, and keeps nothing in it. */
__attribute__((noinline)) static void ask_for_write_back(void) {
  if (!__topdeck_ask_write_back(0)) return;
  bool has_failed = false;
  for (struct mapping *mapping = mappings; mapping; mapping = mapping->next)
    if (mapping->file && mapping->file->kind == HOST_FILE && save_pages(mapping, 0, mapping->size)) has_failed = true;
  __topdeck_exit(has_failed);
}

static void clear_bytes(unsigned char *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) bytes[i] = 0;
}

static void free_mapping(struct mapping *mapping) {
  free(mapping->is_unmapped);
  free(mapping->twin);
  free(mapping->bytes);
  free(mapping);
}

/* Two copies of the same part could not see each other's stores. */
static bool has_rival(const struct mapping *mapping, bool is_writable) {
  for (const struct mapping *other = mappings; other; other = other->next) {
    bool is_same_file = other->file && other->device == mapping->device && other->inode == mapping->inode;
    bool overlaps = other->position < mapping->position + (int64_t)mapping->size &&
                    mapping->position < other->position + (int64_t)other->size;
    if (is_same_file && overlaps && (other->twin || is_writable)) return true;
  }
  return false;
}

static int map_file(struct mapping *mapping, int descriptor, bool is_shared, bool is_writable) {
  struct open_file *file = file_of(descriptor);
  int64_t size;
  if (!file) return EBADF;
  if (file->kind == ZERO_DEVICE) return mapping->is_anonymous = true, 0;
  if (!file->can_read || (is_shared && is_writable && !file->can_write)) return EACCES;
  bool is_input_file = file->kind == STANDARD_FILE && __topdeck_ask_stream_kind(STDIN_FILENO) == STREAM_FILE;
  if (!is_input_file && !identify_file(file, &mapping->device, &mapping->inode, &size)) return ENODEV;
  if (is_shared && has_rival(mapping, is_writable)) return ENODEV;
  if (read_file_at(file, mapping->bytes, mapping->size, mapping->position) < 0) return errno;
  if (is_shared && !is_input_file) {
    mapping->file = file;
    int status = is_writable ? make_twin(mapping) : 0;
    if (status) return status;
    has_shared_mappings = true;
    forget_handles();
    file->references++;
    if (file->kind == HOST_FILE && file->can_write) ask_for_write_back();
  }
  return 0;
}

/* The only fixed address that can be given is one inside anonymous memory, which programs reserve and then commit. */
static void *map_again(unsigned char *address, size_t size, int flags) {
  struct mapping *mapping = mapping_at(address);
  if (!mapping || !mapping->is_anonymous || !(flags & MAP_ANONYMOUS)) return conclude(EINVAL), MAP_FAILED;
  size_t start = (size_t)(address - mapping->bytes);
  if (start % PAGE_BYTES || size > mapping->size - start) return conclude(EINVAL), MAP_FAILED;
  for (size_t page = start / PAGE_BYTES; page < (start + size) / PAGE_BYTES; page++) {
    if (mapping->is_unmapped[page]) mapping->mapped_size += PAGE_BYTES;
    mapping->is_unmapped[page] = false;
  }
  clear_bytes(address, size);
  return address;
}

void *mmap64(void *address, size_t size, int protection, int flags, int descriptor, off64_t position) {
  if (!size || position < 0 || position % PAGE_BYTES || !(flags & (MAP_SHARED | MAP_PRIVATE)))
    return conclude(EINVAL), MAP_FAILED;
  if (size > SIZE_MAX / 2) return conclude(ENOMEM), MAP_FAILED;
  size = in_whole_pages(size);
  if (flags & MAP_FIXED) return map_again(address, size, flags);
  struct mapping *mapping = calloc(1, sizeof *mapping);
  if (!mapping) return MAP_FAILED;
  /* This library's aligned_alloc gives zeros. */
  mapping->bytes = aligned_alloc(PAGE_BYTES, size);
  mapping->is_unmapped = mapping->bytes ? calloc(size / PAGE_BYTES, sizeof(bool)) : NULL;
  mapping->size = mapping->mapped_size = size;
  mapping->is_anonymous = flags & MAP_ANONYMOUS;
  mapping->position = position;
  if (conclude(!mapping->is_unmapped   ? ENOMEM
               : flags & MAP_ANONYMOUS ? 0
                                       : map_file(mapping, descriptor, flags & MAP_SHARED, protection & PROT_WRITE))) {
    free_mapping(mapping);
    return MAP_FAILED;
  }
  mapping->next = mappings;
  mappings = mapping;
  return mapping->bytes;
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t position) {
  return mmap64(address, size, protection, flags, descriptor, position);
}

/* The pages of a mapping that a call names. */
struct pages {
  struct mapping *mapping;
  size_t start, end;
};

static int find_pages(struct pages *pages, const unsigned char *address, size_t size) {
  if (!(pages->mapping = mapping_at(address))) return ENOMEM;
  pages->start = (size_t)(address - pages->mapping->bytes);
  pages->end = pages->start + in_whole_pages(at_most(size, pages->mapping->size - pages->start));
  return pages->start % PAGE_BYTES ? EINVAL : 0;
}

int munmap(void *address, size_t size) {
  struct pages pages;
  int status = size ? find_pages(&pages, address, size) : EINVAL;
  if (status) return status == ENOMEM ? 0 : conclude(status);
  struct mapping *mapping = pages.mapping;
  int result = save_pages(mapping, pages.start, pages.end);
  for (size_t page = pages.start / PAGE_BYTES; page < pages.end / PAGE_BYTES; page++) {
    if (!mapping->is_unmapped[page]) mapping->mapped_size -= PAGE_BYTES;
    mapping->is_unmapped[page] = true;
  }
  if (mapping->mapped_size) return result;
  struct mapping **link = &mappings;
  while (*link != mapping) link = &(*link)->next;
  *link = mapping->next;
  if (has_shared_mappings && mapping->file) release_file(mapping->file);
  free_mapping(mapping);
  return result;
}

int msync(void *address, size_t size, int) {
  struct pages pages;
  return conclude(find_pages(&pages, address, size)) ? -1 : save_pages(pages.mapping, pages.start, pages.end);
}

int mprotect(void *address, size_t, int protection) {
  struct mapping *mapping = mapping_at(address);
  if (!has_shared_mappings || !mapping || !mapping->file || mapping->twin || !(protection & PROT_WRITE)) return 0;
  return conclude(mapping->file->can_write ? make_twin(mapping) : EACCES);
}

/* Allocators count on Linux's MADV_DONTNEED to give zeros. */
int madvise(void *address, size_t size, int advice) {
  struct pages pages;
  if (advice == MADV_DONTNEED && !find_pages(&pages, address, size) && pages.mapping->is_anonymous)
    clear_bytes(address, pages.end - pages.start);
  return 0;
}

int posix_madvise(void *, size_t, int) { return 0; }
int mlock(const void *, size_t) { return 0; }
int munlock(const void *, size_t) { return 0; }
