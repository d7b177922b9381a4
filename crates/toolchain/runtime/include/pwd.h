#ifndef _PWD_H
#define _PWD_H

#include <sys/types.h>

__BEGIN_DECLS

struct passwd {
  char *pw_name, *pw_passwd;
  unsigned pw_uid, pw_gid;
  char *pw_gecos, *pw_dir, *pw_shell;
};

struct passwd *getpwuid(unsigned);
struct passwd *getpwnam(const char *);
int getpwuid_r(unsigned, struct passwd *, char *, size_t, struct passwd **);
int getpwnam_r(const char *, struct passwd *, char *, size_t, struct passwd **);
struct passwd *getpwent(void);
void setpwent(void);
void endpwent(void);

__END_DECLS

#endif
