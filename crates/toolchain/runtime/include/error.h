#ifndef _ERROR_H
#define _ERROR_H

#include <bits/common.h>

__BEGIN_DECLS

extern unsigned error_message_count;
extern void (*error_print_progname)(void);

void error(int, int, const char *, ...);
void error_at_line(int, int, const char *, unsigned, const char *, ...);

__END_DECLS

#endif
