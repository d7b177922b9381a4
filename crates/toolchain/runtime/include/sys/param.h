#ifndef _SYS_PARAM_H
#define _SYS_PARAM_H

#include <endian.h>
#include <limits.h>
#include <signal.h>
#include <sys/types.h>

#define NBBY 8
#define MAXPATHLEN 4096
#define MAXHOSTNAMELEN 64
#define MAXSYMLINKS 20
#define NOFILE 256
#define DEV_BSIZE 512
#define HZ 100

#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#define howmany(x, unit) (((x) + (unit) - 1) / (unit))
#define roundup(x, unit) (howmany(x, unit) * (unit))
#define powerof2(x) (((x) & ((x) - 1)) == 0)

#define setbit(bytes, n) ((bytes)[(n) / NBBY] |= 1 << (n) % NBBY)
#define clrbit(bytes, n) ((bytes)[(n) / NBBY] &= ~(1 << (n) % NBBY))
#define isset(bytes, n) ((bytes)[(n) / NBBY] & 1 << (n) % NBBY)
#define isclr(bytes, n) (!isset(bytes, n))

#endif
