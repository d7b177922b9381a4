#ifndef _GRP_H
#define _GRP_H

#include <sys/types.h>

__BEGIN_DECLS

struct group {
  char *gr_name, *gr_passwd;
  unsigned gr_gid;
  char **gr_mem;
};

struct group *getgrgid(unsigned);
struct group *getgrnam(const char *);
int getgrgid_r(unsigned, struct group *, char *, size_t, struct group **);
int getgrnam_r(const char *, struct group *, char *, size_t, struct group **);
struct group *getgrent(void);
void setgrent(void);
void endgrent(void);

__END_DECLS

#endif
