/* The deck's end of requests to the host. */

#include "files/host.h"

#include <errno.h>
#include <fcntl.h>

#include "files/descriptors.h"
#include "files/memory.h"

static void send_number(uint64_t number) { __topdeck_tell_request(number); }
static uint64_t receive_number(void) { return __topdeck_ask_reply(0); }
static int call_host(void) { return (unsigned char)__topdeck_ask_call(IN_MEMORY); }

static void begin_request(enum host_operation operation, unsigned first) {
  send_number(operation);
  send_number(first);
}

static void send_text(const char *text) {
  do send_number((unsigned char)*text);
  while (*text++);
}

static unsigned handle_of_start(int folder, const char *path) {
  if (!*path && path != own_file) return NO_HANDLE;
  if (*path == '/') return 0;
  if (folder == AT_FDCWD) return works_in_memory() ? NO_HANDLE : 0;
  struct open_file *file = file_of(folder);
  return file && file->kind == HOST_FILE ? file->handle : NO_HANDLE;
}

static void send_path(int folder, const char *path) {
  send_number(handle_of_start(folder, path));
  send_text(path);
}

static int call_host_on(int folder, const char *path) {
  send_path(folder, path);
  int status = call_host();
  return has_embedded_files() && status == ENOENT ? IN_MEMORY : status;
}

static size_t receive_text(char *text, size_t room) {
  size_t length = 0;
  for (char c; (c = (char)receive_number()); length++)
    if (length < room) text[length] = c;
  return length;
}

static int conclude(int status) {
  if (!status) return 0;
  errno = status;
  return -1;
}

static int explain_failure(void) {
  /* The host refuses with these two. After any other, the path was found in memory. */
  if (has_embedded_files() && errno != ENOENT && errno != EACCES) return -1;
  begin_request(HOST_EXPLAIN, false);
  call_host();
  return -1;
}

static int conclude_path(int status) { return conclude(status) ? explain_failure() : 0; }
