#ifndef _LIBGEN_H
#define _LIBGEN_H

#include <bits/common.h>

__BEGIN_DECLS

char *dirname(char *);
char *__xpg_basename(char *);
#define basename __xpg_basename

__END_DECLS

#endif
