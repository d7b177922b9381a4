/* Reading, writing and positions, for each kind of open file. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "files/buffers.h"
#include "files/descriptors.h"
#include "files/host.h"
#include "files/mapping.h"
#include "files/memory.h"
#include "stdio/streams.h"
#include "terminal/input.h"

static unsigned read_byte(struct open_file *file) {
  if (has_opened_files) {
    if (file->kind == HOST_FILE) return (unsigned)__topdeck_ask_read_byte(file->handle);
    if (file->kind == MEMORY_FILE) return read_node(file);
    if (file->kind == RANDOM_DEVICE) return arc4random() % 256;
    if (file->kind >= NULL_DEVICE) return file->kind == NULL_DEVICE ? NO_BYTE : 0;
  }
  if (has_buffer_files && file->kind == BUFFER_FILE) return read_buffer(file);
  int wait = input_has_modes() && !unread_count() ? await_input_byte() : 1;
  if (wait <= 0) return NO_BYTE + (wait < 0 ? (unsigned)errno : 0);
  int c = read_host_input();
  return c == EOF ? NO_BYTE : (unsigned)c;
}

static int write_byte(struct open_file *file, unsigned char byte) {
  if (has_opened_files) {
    if (file->kind == HOST_FILE) return (int)__topdeck_ask_write_byte(file->handle * 256 + byte);
    if (file->kind == MEMORY_FILE) return write_node(file, byte);
    if (file->kind >= NULL_DEVICE) return file->kind == FULL_DEVICE ? ENOSPC : 0;
  }
  if (has_buffer_files && file->kind == BUFFER_FILE) return write_buffer(file, byte);
  write_standard(file->handle, byte);
  return 0;
}

/* A question takes the simulator longer than a step does, so each carries eight bytes. */
static void receive_data(unsigned char *bytes, size_t size) {
  for (; size >= 8; size -= 8, bytes += 8) unpack_word(bytes, receive_number());
  for (uint64_t word = receive_number(); size; size--, word /= 256) *bytes++ = (unsigned char)word;
}

static void send_data(const unsigned char *bytes, size_t size) {
  for (; size >= 8; size -= 8, bytes += 8) send_number(pack_word(bytes, 8));
  send_number(pack_word(bytes, size));
}

/* A failure after some bytes is left for the next call to meet. */
static ssize_t length_or_failure(size_t length, int status) {
  return length || !status ? (ssize_t)length : conclude(status);
}

static ssize_t read_host_file(unsigned handle, unsigned char *bytes, size_t size, bool reads_ahead) {
  size_t length = 0, part;
  do {
    begin_request(HOST_READ, handle);
    send_number(reads_ahead);
    send_number(at_most(size - length, HOST_BLOCK));
    int status = call_host();
    if (status) return length_or_failure(length, status);
    part = (size_t)receive_number();
    receive_data(bytes + length, part);
    length += part;
  } while (part == HOST_BLOCK);
  return (ssize_t)length;
}

static ssize_t write_host_file(unsigned handle, const unsigned char *bytes, size_t size) {
  for (size_t length = 0, part; length < size; length += part) {
    part = at_most(size - length, HOST_BLOCK);
    begin_request(HOST_WRITE, handle);
    send_number(part);
    send_data(bytes + length, part);
    if (conclude(call_host())) return -1;
  }
  return (ssize_t)size;
}

static ssize_t read_unmapped(struct open_file *file, unsigned char *bytes, size_t size, bool reads_ahead) {
  if (file->kind == STANDARD_FILE) return read_standard(bytes, size);
  if (has_opened_files && file->kind == HOST_FILE) return read_host_file(file->handle, bytes, size, reads_ahead);
  for (size_t length = 0; length < size; length++) {
    if (has_opened_files && file->node && (length += read_node_words(file, bytes + length, size - length)) == size)
      break;
    unsigned byte = read_byte(file);
    if (byte >= NO_BYTE) return length_or_failure(length, (int)(byte - NO_BYTE));
    bytes[length] = (unsigned char)byte;
  }
  return (ssize_t)size;
}

static ssize_t write_unmapped(struct open_file *file, const unsigned char *bytes, size_t size) {
  if (has_opened_files && file->kind == HOST_FILE) return write_host_file(file->handle, bytes, size);
  for (size_t length = 0; length < size; length++) {
    if (has_opened_files && file->node && (length += write_node_words(file, bytes + length, size - length)) == size)
      break;
    int status = write_byte(file, bytes[length]);
    if (status) return length_or_failure(length, status);
  }
  return (ssize_t)size;
}

static ssize_t read_file(struct open_file *file, unsigned char *bytes, size_t size, bool reads_ahead) {
  if (!file || !file->can_read) return conclude(EBADF);
  ssize_t length = read_unmapped(file, bytes, size, reads_ahead);
  if (has_shared_mappings && length > 0) match_mappings(file, bytes, NULL, (size_t)length);
  return length;
}

static ssize_t write_file(struct open_file *file, const unsigned char *bytes, size_t size) {
  if (!file || !file->can_write) return conclude(EBADF);
  ssize_t length = write_unmapped(file, bytes, size);
  if (has_shared_mappings && length > 0) match_mappings(file, NULL, bytes, (size_t)length);
  return length;
}

static int flush_host_file(unsigned handle, bool reaches_disk) {
  begin_request(HOST_FLUSH, handle);
  send_number(reaches_disk);
  return call_host();
}

static int flush_file(struct open_file *file) {
  if (file->kind == STANDARD_FILE && file->can_write) __topdeck_tell_flush(0);
  if (has_buffer_files && file->kind == BUFFER_FILE) flush_buffer(file);
  if (!has_opened_files) return 0;
  if (file->kind == MEMORY_FILE) flush_node(file);
  return file->kind == HOST_FILE ? flush_host_file(file->handle, false) : 0;
}

static int64_t seek_within(struct open_file *file, int64_t offset, int origin, size_t size, size_t most) {
  uint64_t position = (uint64_t)offset + (origin == SEEK_CUR) * file->position + (origin == SEEK_END) * size;
  if (position > most) return conclude(EINVAL);
  return (int64_t)(file->position = (size_t)position);
}

static int64_t seek_file(struct open_file *file, int64_t offset, int origin) {
  if (!file) return conclude(EBADF);
  if ((unsigned)origin > SEEK_END) return conclude(EINVAL);
  if (file->kind == STANDARD_FILE) return seek_standard(file->handle, offset, origin);
  if (has_buffer_files && file->kind == BUFFER_FILE)
    return seek_within(file, offset, origin, file->buffer->length, furthest_in_buffer(file->buffer));
  if (file->kind == MEMORY_FILE) {
    flush_node(file);
    return seek_within(file, offset, origin, file->node->size, MOST_NODE_BYTES);
  }
  if (file->kind != HOST_FILE) return 0;
  begin_request(HOST_SEEK, file->handle);
  send_number((unsigned)origin);
  send_number((uint64_t)offset);
  return conclude(call_host()) ? -1 : (int64_t)receive_number();
}

/* Goes to `position`, and gives the one to come back to. */
static int64_t visit_position(struct open_file *file, int64_t position) {
  int64_t before = seek_file(file, 0, SEEK_CUR);
  return before < 0 || seek_file(file, position, SEEK_SET) < 0 ? -1 : before;
}

static ssize_t read_file_at(struct open_file *file, unsigned char *bytes, size_t size, int64_t position) {
  int64_t before = visit_position(file, position);
  if (before < 0) return -1;
  ssize_t length = read_file(file, bytes, size, false);
  return seek_file(file, before, SEEK_SET) < 0 ? -1 : length;
}

/* The way back is also the flush. */
static ssize_t write_file_at(struct open_file *file, const unsigned char *bytes, size_t size, int64_t position) {
  int64_t before = visit_position(file, position);
  if (before < 0) return -1;
  ssize_t length = write_file(file, bytes, size);
  return seek_file(file, before, SEEK_SET) < 0 ? -1 : length;
}

ssize_t read(int descriptor, void *block, size_t size) {
  if (has_descriptors) return read_file(file_in_table(descriptor), block, size, false);
  return descriptor == STDIN_FILENO ? read_standard(block, size) : conclude(EBADF);
}

ssize_t write(int descriptor, const void *block, size_t size) {
  const unsigned char *bytes = block;
  if (has_descriptors) {
    struct open_file *file = file_in_table(descriptor);
    ssize_t length = write_file(file, bytes, size);
    return length < 0 || conclude(flush_file(file)) ? -1 : length;
  }
  if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO) return conclude(EBADF);
  for (size_t i = 0; i < size; i++) write_standard((unsigned)descriptor, bytes[i]);
  __topdeck_tell_flush(0);
  return (ssize_t)size;
}

ssize_t pread64(int descriptor, void *block, size_t size, off64_t position) {
  return read_file_at(file_of(descriptor), block, size, position);
}

ssize_t pwrite64(int descriptor, const void *block, size_t size, off64_t position) {
  return write_file_at(file_of(descriptor), block, size, position);
}

ssize_t pread(int descriptor, void *block, size_t size, off_t position) {
  return pread64(descriptor, block, size, position);
}

ssize_t pwrite(int descriptor, const void *block, size_t size, off_t position) {
  return pwrite64(descriptor, block, size, position);
}

static ssize_t transfer_parts(int descriptor, const struct iovec *parts, int count, bool writes) {
  if (count < 0) return conclude(EINVAL);
  ssize_t total = 0;
  for (const struct iovec *part = parts; part < parts + count; part++) {
    ssize_t length =
        writes ? write(descriptor, part->iov_base, part->iov_len) : read(descriptor, part->iov_base, part->iov_len);
    if (length < 0) return total ? total : -1;
    total += length;
    if ((size_t)length < part->iov_len) break;
  }
  return total;
}

ssize_t readv(int descriptor, const struct iovec *parts, int count) {
  return transfer_parts(descriptor, parts, count, false);
}
ssize_t writev(int descriptor, const struct iovec *parts, int count) {
  return transfer_parts(descriptor, parts, count, true);
}

off64_t lseek64(int descriptor, off64_t offset, int origin) {
  int stream = standard_stream_of(descriptor);
  if (stream < 0) return conclude(EBADF);
  if (has_descriptors && stream > STDERR_FILENO) return seek_file(file_in_table(descriptor), offset, origin);
  /* This is how programs find out whether a stream has a position, so it must not stop the run. */
  bool only_asks = offset == 0 && origin == SEEK_CUR;
  if (only_asks && (stream != STDIN_FILENO || __topdeck_ask_stream_kind(STDIN_FILENO) != STREAM_FILE))
    return conclude(ESPIPE);
  return seek_standard((unsigned)stream, offset, origin);
}

static long as_long_position(int64_t position) { return position > LONG_MAX ? conclude(EOVERFLOW) : (long)position; }

off_t lseek(int descriptor, off_t offset, int origin) { return as_long_position(lseek64(descriptor, offset, origin)); }

int fsync(int descriptor) {
  struct open_file *file = file_of(descriptor);
  if (!file) return conclude(EBADF);
  return conclude(file->kind == HOST_FILE ? flush_host_file(file->handle, true) : flush_file(file));
}

int fdatasync(int descriptor) { return fsync(descriptor); }
void sync(void) {}

static int resize_file(struct open_file *file, int64_t size) {
  if (size < 0 || !file->can_write) return EINVAL;
  if (file->kind == MEMORY_FILE) return size > MOST_NODE_BYTES ? EFBIG : resize_node(file->node, (size_t)size);
  if (file->kind != HOST_FILE) return EINVAL;
  begin_request(HOST_RESIZE, file->handle);
  send_number((uint64_t)size);
  return call_host();
}

int ftruncate64(int descriptor, off64_t size) {
  struct open_file *file = file_of(descriptor);
  struct stat64 before;
  if (!file) return conclude(EBADF);
  if ((has_shared_mappings && fstat64(descriptor, &before)) || conclude(resize_file(file, size))) return -1;
  if (has_shared_mappings) clear_mappings(file, size, before.st_size);
  return 0;
}

int truncate64(const char *path, off64_t size) {
  int descriptor = open_and_explain(AT_FDCWD, path, O_WRONLY, 0);
  if (descriptor < 0) return -1;
  int result = ftruncate64(descriptor, size);
  close_descriptor(descriptor);
  return result;
}

int ftruncate(int descriptor, off_t size) { return ftruncate64(descriptor, size); }
int truncate(const char *path, off_t size) { return truncate64(path, size); }

int posix_fallocate64(int descriptor, off64_t offset, off64_t length) {
  struct stat64 status;
  if (offset < 0 || length <= 0) return EINVAL;
  bool has_failed =
      fstat64(descriptor, &status) || (status.st_size < offset + length && ftruncate64(descriptor, offset + length));
  return has_failed ? errno : 0;
}

int posix_fallocate(int descriptor, off_t offset, off_t length) {
  return posix_fallocate64(descriptor, offset, length);
}
