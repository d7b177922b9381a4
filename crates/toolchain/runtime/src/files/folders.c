/* Listing a folder. */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "files/host.h"
#include "files/memory.h"

struct __folder_stream {
  int descriptor;
  /* How many entries were read, of which "." and ".." come first. */
  long count;
  /* In memory, the place of the last one. That stays right when entries are removed meanwhile. */
  unsigned place;
  bool has_host_ended;
  struct dirent entry;
};

enum { DOT_ENTRIES = 2 };

static DIR *new_folder_stream(int descriptor) {
  DIR *stream = calloc(1, sizeof *stream);
  if (stream) stream->descriptor = descriptor;
  return stream;
}

DIR *opendir(const char *path) {
  int descriptor = open_and_explain(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
  if (descriptor < 0) return NULL;
  DIR *stream = new_folder_stream(descriptor);
  if (!stream) close_descriptor(descriptor);
  return stream;
}

DIR *fdopendir(int descriptor) {
  struct stat64 status;
  if (fstat64(descriptor, &status) || conclude(S_ISDIR(status.st_mode) ? 0 : ENOTDIR)) return NULL;
  return new_folder_stream(descriptor);
}

int closedir(DIR *stream) {
  if (!stream) return conclude(EINVAL);
  int status = close_descriptor(stream->descriptor);
  free(stream);
  return conclude(status);
}

int dirfd(DIR *stream) { return stream->descriptor; }

/* These two give the length of the name, which is 0 after the last. */
static size_t next_host_entry(DIR *stream, unsigned handle) {
  begin_request(HOST_NEXT_ENTRY, handle);
  send_number(stream->count == DOT_ENTRIES);
  if (conclude(call_host())) return 0;
  stream->entry.d_ino = (ino_t)receive_number();
  stream->entry.d_type = (unsigned char)receive_number();
  size_t length = receive_text(stream->entry.d_name, sizeof stream->entry.d_name);
  if (length < sizeof stream->entry.d_name) return length;
  errno = ENAMETOOLONG;
  return 0;
}

static size_t next_memory_entry(DIR *stream, const struct node *folder) {
  const struct node *node = folder->first_child;
  while (node && node->place <= stream->place) node = node->next;
  if (!node) return 0;
  stream->place = node->place;
  stream->entry.d_ino = node->number;
  stream->entry.d_type = node->is_folder ? DT_DIR : DT_REG;
  size_t length = 0;
  for (; node->name[length]; length++) stream->entry.d_name[length] = node->name[length];
  return length;
}

/* The host's entries, and then the embedded ones that those do not hide. */
static size_t next_merged_entry(DIR *stream, const struct open_file *file) {
  size_t length = stream->has_host_ended ? 0 : next_host_entry(stream, file->handle);
  if (length || !has_embedded_files() || !file->node) return length;
  stream->has_host_ended = true;
  while ((length = next_memory_entry(stream, file->node))) {
    if (stream->entry.d_ino <= START_NUMBER) continue;
    stream->entry.d_name[length] = '\0';
    begin_request(HOST_STATUS, false);
    if (call_host_on(stream->descriptor, stream->entry.d_name) == IN_MEMORY) break;
  }
  return length;
}

struct dirent *readdir(DIR *stream) {
  struct open_file *file = file_of(stream->descriptor);
  struct dirent *entry = &stream->entry;
  size_t length = 0;
  if (!file) {
    errno = EBADF;
  } else if (stream->count < DOT_ENTRIES) {
    entry->d_ino = 1;
    entry->d_type = DT_DIR;
    entry->d_name[0] = entry->d_name[1] = '.';
    length = (size_t)stream->count + 1;
  } else {
    length = file->kind == MEMORY_FILE ? next_memory_entry(stream, file->node) : next_merged_entry(stream, file);
  }
  if (!length) return NULL;
  entry->d_name[length] = '\0';
  entry->d_reclen = sizeof *entry;
  entry->d_off = ++stream->count;
  return entry;
}

struct dirent *readdir64(DIR *stream) { return readdir(stream); }
long telldir(DIR *stream) { return stream->count; }
void rewinddir(DIR *stream) { stream->count = stream->place = stream->has_host_ended = 0; }

void seekdir(DIR *stream, long count) {
  rewinddir(stream);
  while (stream->count < count && readdir(stream)) {}
}

int alphasort(const struct dirent **a, const struct dirent **b) { return strcmp((*a)->d_name, (*b)->d_name); }

int scandir(const char *path, struct dirent ***result, int (*is_wanted)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **)) {
  DIR *stream = opendir(path);
  if (!stream) return -1;
  struct dirent **list = NULL, *entry;
  size_t count = 0, capacity = 0;
  while ((entry = readdir(stream))) {
    if (is_wanted && !is_wanted(entry)) continue;
    if (count == capacity) {
      struct dirent **longer = realloc(list, (capacity = 2 * capacity + 8) * sizeof *list);
      if (!longer) break;
      list = longer;
    }
    if (!(list[count] = malloc(sizeof *entry))) break;
    *list[count++] = *entry;
  }
  closedir(stream);
  if (entry) {
    while (count) free(list[--count]);
    free(list);
    return conclude(ENOMEM);
  }
  if (compare && count) qsort(list, count, sizeof *list, (int (*)(const void *, const void *))compare);
  *result = list;
  return (int)count;
}
