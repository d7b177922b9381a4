/* What a deck has none of: users and groups, shared libraries, a stack that can be traced, and a load. */

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <grp.h>
#include <pwd.h>
#include <stdbool.h>
#include <stdlib.h>

/* These give the same answer whatever they are asked. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"

struct passwd *getpwuid(unsigned user) { return NULL; }
struct passwd *getpwnam(const char *name) { return NULL; }
struct passwd *getpwent(void) { return NULL; }
void setpwent(void) {}
void endpwent(void) {}

int getpwuid_r(unsigned user, struct passwd *entry, char *buffer, size_t size, struct passwd **result) {
  return *result = NULL, 0;
}

int getpwnam_r(const char *name, struct passwd *entry, char *buffer, size_t size, struct passwd **result) {
  return *result = NULL, 0;
}

struct group *getgrgid(unsigned group) { return NULL; }
struct group *getgrnam(const char *name) { return NULL; }
struct group *getgrent(void) { return NULL; }
void setgrent(void) {}
void endgrent(void) {}

int getgrgid_r(unsigned group, struct group *entry, char *buffer, size_t size, struct group **result) {
  return *result = NULL, 0;
}

int getgrnam_r(const char *name, struct group *entry, char *buffer, size_t size, struct group **result) {
  return *result = NULL, 0;
}

static bool loading_has_failed;

void *dlopen(const char *path, int mode) { return loading_has_failed = true, NULL; }
void *dlsym(void *restrict library, const char *restrict name) { return loading_has_failed = true, NULL; }
int dlclose(void *library) { return loading_has_failed = true, -1; }
int dladdr(const void *address, Dl_info *symbol) { return 0; }

char *dlerror(void) {
  return loading_has_failed ? (loading_has_failed = false, "a deck cannot load shared libraries") : NULL;
}

int backtrace(void **addresses, int room) { return 0; }
char **backtrace_symbols(void *const *addresses, int count) { return NULL; }
void backtrace_symbols_fd(void *const *addresses, int count, int descriptor) {}

int getloadavg(double loads[], int count) { return errno = ENOSYS, -1; }

#pragma clang diagnostic pop
