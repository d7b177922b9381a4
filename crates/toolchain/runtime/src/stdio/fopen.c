/* Opening streams. */

#include <errno.h>
#include <unistd.h>

#include "files/descriptors.h"
#include "files/host.h"
#include "stdio/opened.h"

static int flags_of_mode(const char *mode) {
  if (*mode != 'r' && *mode != 'w' && *mode != 'a') return conclude(EINVAL);
  int access = *mode == 'r' ? O_RDONLY : O_WRONLY, exclusive = 0;
  for (const char *letter = mode; *letter && *letter != ','; letter++) {
    if (*letter == '+') access = O_RDWR;
    if (*letter == 'x') exclusive = O_EXCL;
  }
  return access + exclusive + (*mode == 'r' ? 0 : *mode == 'w' ? O_CREAT + O_TRUNC : O_CREAT + O_APPEND);
}

static FILE *adopt_descriptor(int descriptor, int flags) {
  struct opened_stream *stream = new_stream(descriptor, flags);
  if (!stream) close_descriptor(descriptor);
  return (FILE *)stream;
}

/* As with glibc, a stream that only appends starts at the end. */
static void seek_if_appending(int descriptor, int flags) {
  struct open_file *file = file_in_table(descriptor);
  if (flags & O_APPEND && (flags & O_ACCMODE) == O_WRONLY && file->kind != STANDARD_FILE) seek_file(file, 0, SEEK_END);
}

static int open_for_stream(const char *path, int flags) {
  int descriptor = flags < 0 ? -1 : open_and_explain(AT_FDCWD, path, flags, 0666);
  if (descriptor >= 0) seek_if_appending(descriptor, flags);
  return descriptor;
}

FILE *fopen(const char *restrict path, const char *restrict mode) {
  int flags = flags_of_mode(mode), descriptor = open_for_stream(path, flags);
  return descriptor < 0 ? NULL : adopt_descriptor(descriptor, flags);
}

FILE *fopen64(const char *restrict path, const char *restrict mode) { return fopen(path, mode); }

FILE *fdopen(int descriptor, const char *mode) {
  struct open_file *file = file_of(descriptor);
  int flags = flags_of_mode(mode), access = flags & O_ACCMODE;
  if (flags < 0 || conclude(file ? 0 : EBADF)) return NULL;
  if (conclude((access != O_WRONLY && !file->can_read) || (access != O_RDONLY && !file->can_write) ? EINVAL : 0))
    return NULL;
  if (flags & O_APPEND && conclude(set_appends(file, true))) return NULL;
  seek_if_appending(descriptor, flags);
  return (FILE *)new_stream(descriptor, flags);
}

/* With no path, a mode can only ask again for what the stream already does, or have it append. */
static FILE *change_mode(const char *mode, FILE *stream) {
  struct opened_stream *opened = as_opened(stream);
  bool reads = *mode == 'r';
  if (opened ? !(reads ? opened->can_read : opened->can_write) : reads != (number_of_stream(stream) == STDIN_FILENO))
    __topdeck_abort("freopen cannot turn a stream round");
  struct open_file *file = opened && *mode == 'a' ? file_of(opened->descriptor) : NULL;
  if (file && conclude(set_appends(file, true))) return NULL;
  return stream;
}

/* If the path cannot be opened, the stream stays as it was. So a program that ignores the failure loses no output. */
FILE *freopen(const char *restrict path, const char *restrict mode, FILE *restrict stream) {
  check_stream(stream);
  stream->orientation = 0;
  if (!path) return change_mode(mode, stream);
  struct opened_stream *opened = as_opened(stream);
  if (opened && opened->descriptor < 0) return conclude(EBADF), NULL;
  if (opened && opened->can_write) flush_opened(opened);
  int flags = flags_of_mode(mode), descriptor = open_for_stream(path, flags);
  if (descriptor < 0) return NULL;

  if (!opened) move_stream((int)number_of_stream(stream));
  opened = as_opened(stream);
  if (descriptor != opened->descriptor) {
    copy_descriptor(descriptor, opened->descriptor, false);
    close_descriptor(descriptor);
  }
  set_directions(opened, flags);
  opened->head.has_failed = opened->has_ended = false;
  opened->pushed_back_count = 0;
  return stream;
}

FILE *freopen64(const char *restrict path, const char *restrict mode, FILE *restrict stream) {
  return freopen(path, mode, stream);
}
