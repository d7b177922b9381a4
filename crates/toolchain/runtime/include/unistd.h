#ifndef _UNISTD_H
#define _UNISTD_H

#include <bits/common.h>

__BEGIN_DECLS

#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int isatty(int);
unsigned sleep(unsigned);
int usleep(unsigned);
__NORETURN void _exit(int);

__END_DECLS

#endif
