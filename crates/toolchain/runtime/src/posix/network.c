/* Sockets and the look-up of names, with no network. */

#include <errno.h>
#include <netdb.h>

/* These give the same answer whatever they are asked. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"

static int not_a_socket(int descriptor) { return errno = descriptor < 0 ? EBADF : ENOTSOCK, -1; }

int socket(int family, int type, int protocol) { return errno = EAFNOSUPPORT, -1; }
int socketpair(int family, int type, int protocol, int ends[2]) { return errno = EAFNOSUPPORT, -1; }
int bind(int it, const struct sockaddr *address, socklen_t size) { return not_a_socket(it); }
int connect(int it, const struct sockaddr *address, socklen_t size) { return not_a_socket(it); }
int listen(int it, int backlog) { return not_a_socket(it); }
int accept(int it, struct sockaddr *address, socklen_t *size) { return not_a_socket(it); }
int shutdown(int it, int how) { return not_a_socket(it); }
int getsockname(int it, struct sockaddr *address, socklen_t *size) { return not_a_socket(it); }
int getpeername(int it, struct sockaddr *address, socklen_t *size) { return not_a_socket(it); }
int getsockopt(int it, int level, int name, void *value, socklen_t *size) { return not_a_socket(it); }
int setsockopt(int it, int level, int name, const void *value, socklen_t size) { return not_a_socket(it); }
ssize_t send(int it, const void *block, size_t size, int flags) { return not_a_socket(it); }
ssize_t recv(int it, void *block, size_t size, int flags) { return not_a_socket(it); }

ssize_t sendto(int it, const void *block, size_t size, int flags, const struct sockaddr *to, socklen_t to_size) {
  return not_a_socket(it);
}

ssize_t recvfrom(int it, void *block, size_t size, int flags, struct sockaddr *from, socklen_t *from_size) {
  return not_a_socket(it);
}

int *__h_errno_location(void) {
  static int number;
  return &number;
}

struct hostent *gethostbyname(const char *name) { return h_errno = HOST_NOT_FOUND, NULL; }
struct hostent *gethostbyaddr(const void *it, socklen_t size, int family) { return h_errno = HOST_NOT_FOUND, NULL; }
struct servent *getservbyname(const char *name, const char *protocol) { return NULL; }
void freeaddrinfo(struct addrinfo *list) {}

int getaddrinfo(const char *host, const char *service, const struct addrinfo *hints, struct addrinfo **list) {
  return EAI_FAMILY;
}

int getnameinfo(const struct sockaddr *address, socklen_t size, char *host, socklen_t host_size, char *service,
                socklen_t service_size, int flags) {
  return EAI_FAMILY;
}

const char *gai_strerror(int error) { return error == EAI_FAMILY ? "ai_family not supported" : "Unknown error"; }

#pragma clang diagnostic pop
