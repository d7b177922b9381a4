/* poll and select. Only the host's input can keep a program waiting: all else is always ready. */

#include <errno.h>
#include <poll.h>
#include <sys/select.h>
#include <unistd.h>

#include "files/descriptors.h"
#include "signal/signals.h"
#include "time/wait.h"

enum { POLL_READS = POLLIN | POLLRDNORM, POLL_WRITES = POLLOUT | POLLWRNORM };

/* Gives 1 if the input is ready, 0 if not, or -1 with errno. Nobody waits who has something else to do. */
static int await_descriptors(int ready_count, bool wants_input, uint64_t *left, const sigset_t *blocked) {
  uint64_t none = 0;
  uint32_t blocked_before = blocked_signals;
  int result = -1;
  if (blocked && block_signals(signals_in(blocked)) != NOT_INTERRUPTED) errno = EINTR;
  else result = wait_for(ready_count ? &none : left, wants_input ? WAIT_FOR_INPUT : 0);
  if (blocked) block_signals(blocked_before);
  return result;
}

static bool polls_input(const struct pollfd *entry) {
  return entry->events & POLL_READS && standard_stream_of(entry->fd) == STDIN_FILENO;
}

static int poll_descriptors(struct pollfd *entries, nfds_t count, uint64_t left, const sigset_t *blocked) {
  int ready_count = 0;
  bool wants_input = false;
  for (struct pollfd *entry = entries; entry != entries + count; entry++) {
    int stream = standard_stream_of(entry->fd);
    int ready = stream > STDERR_FILENO ? POLL_READS | POLL_WRITES : POLL_WRITES;
    entry->revents = (short)(entry->fd < 0 ? 0 : stream < 0 ? POLLNVAL : entry->events & ready);
    ready_count += entry->revents != 0;
    wants_input |= polls_input(entry);
  }
  int has_input = await_descriptors(ready_count, wants_input, &left, blocked);
  if (has_input < 0) return -1;
  for (struct pollfd *entry = entries; has_input && entry != entries + count; entry++) {
    if (!polls_input(entry)) continue;
    ready_count += entry->revents == 0;
    entry->revents |= entry->events & POLL_READS;
  }
  return ready_count;
}

int poll(struct pollfd *entries, nfds_t count, int milliseconds) {
  return poll_descriptors(entries, count, milliseconds < 0 ? FOREVER : (uint64_t)milliseconds * MILLISECOND, NULL);
}

int ppoll(struct pollfd *entries, nfds_t count, const struct timespec *timeout, const sigset_t *blocked) {
  uint64_t left = FOREVER;
  if (timeout && !read_timespec(timeout, &left)) return -1;
  return poll_descriptors(entries, count, left, blocked);
}

static bool is_selected(int descriptor, const fd_set *set) { return set && FD_ISSET(descriptor, set); }

/* Programs often give FD_SETSIZE as the count, so the words in which nothing is set are passed over. */
static int selected_end(int count, const fd_set *reads, const fd_set *writes, const fd_set *errors) {
  int end = count < FD_SETSIZE ? count : FD_SETSIZE;
  for (; end > NFDBITS; end = (end - 1) / NFDBITS * NFDBITS) {
    int word = (end - 1) / NFDBITS;
    if ((reads && reads->fds_bits[word]) || (writes && writes->fds_bits[word])) break;
    if (errors && errors->fds_bits[word]) break;
  }
  return end;
}

static int select_descriptors(int count, fd_set *reads, fd_set *writes, fd_set *errors, uint64_t *left,
                              const sigset_t *blocked) {
  if (count < 0) return errno = EINVAL, -1;
  int end = selected_end(count, reads, writes, errors), ready_count = 0, input_count = 0;
  for (int descriptor = 0; descriptor < end; descriptor++) {
    bool is_read = is_selected(descriptor, reads), is_written = is_selected(descriptor, writes);
    if (!is_read && !is_written && !is_selected(descriptor, errors)) continue;
    int stream = standard_stream_of(descriptor);
    if (stream < 0) return errno = EBADF, -1;
    ready_count += is_written + (is_read && stream > STDERR_FILENO);
    input_count += is_read && stream == STDIN_FILENO;
  }
  int has_input = await_descriptors(ready_count, input_count, left, blocked);
  if (has_input < 0) return -1;
  for (int descriptor = 0; descriptor < end; descriptor++) {
    if (errors) FD_CLR(descriptor, errors);
    if (!is_selected(descriptor, reads)) continue;
    int stream = standard_stream_of(descriptor);
    if (stream <= STDERR_FILENO && !(has_input && stream == STDIN_FILENO)) FD_CLR(descriptor, reads);
  }
  return ready_count + has_input * input_count;
}

/* As on Linux, the time that is left goes back into `timeout`, whose microseconds may pass a second. */
int select(int count, fd_set *restrict reads, fd_set *restrict writes, fd_set *restrict errors,
           struct timeval *restrict timeout) {
  const long million = SECOND / MICROSECOND;
  uint64_t left = FOREVER;
  if (timeout) {
    struct timeval carried = {timeout->tv_sec + timeout->tv_usec / million, timeout->tv_usec % million};
    if (!read_timeval(&carried, &left)) return -1;
  }
  int result = select_descriptors(count, reads, writes, errors, &left, NULL);
  if (timeout) *timeout = as_timeval(left);
  return result;
}

int pselect(int count, fd_set *restrict reads, fd_set *restrict writes, fd_set *restrict errors,
            const struct timespec *restrict timeout, const sigset_t *restrict blocked) {
  uint64_t left = FOREVER;
  if (timeout && !read_timespec(timeout, &left)) return -1;
  return select_descriptors(count, reads, writes, errors, &left, blocked);
}
