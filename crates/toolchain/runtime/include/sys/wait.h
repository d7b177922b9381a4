#ifndef _SYS_WAIT_H
#define _SYS_WAIT_H

#include <bits/wait.h>
#include <signal.h>
#include <sys/types.h>

__BEGIN_DECLS

pid_t wait(int *);
pid_t waitpid(pid_t, int *, int);

__END_DECLS

#endif
