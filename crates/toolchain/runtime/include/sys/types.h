#ifndef _SYS_TYPES_H
#define _SYS_TYPES_H

#include <bits/common.h>
#include <bits/offsets.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef __off_t off_t;
typedef long time_t;
typedef long clock_t;
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;

typedef int pid_t, key_t;
typedef unsigned mode_t, uid_t, gid_t, id_t, useconds_t;
typedef long blksize_t, blkcnt_t, suseconds_t;
typedef unsigned long ino_t, nlink_t, fsblkcnt_t, fsfilcnt_t;
typedef __UINT64_TYPE__ dev_t;

#ifdef _LARGEFILE64_SOURCE
typedef __off64_t off64_t;
#endif

#ifdef __TOPDECK_MISC
#include <bits/pthread.h>
#include <endian.h>
#include <sys/select.h>

typedef unsigned char u_char;
typedef unsigned short ushort, u_short;
typedef unsigned int uint, u_int;
typedef unsigned long ulong, u_long;
typedef __UINT8_TYPE__ u_int8_t;
typedef __UINT16_TYPE__ u_int16_t;
typedef __UINT32_TYPE__ u_int32_t;
typedef __UINT64_TYPE__ u_int64_t;
typedef __off64_t loff_t;
typedef char *caddr_t;
#endif

#endif
