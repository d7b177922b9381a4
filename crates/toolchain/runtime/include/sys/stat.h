#ifndef _SYS_STAT_H
#define _SYS_STAT_H

#include <bits/modes.h>
#include <sys/types.h>
#include <time.h>

__BEGIN_DECLS

#define __STAT_MEMBERS(size)                 \
  dev_t st_dev;                              \
  ino_t st_ino;                              \
  nlink_t st_nlink;                          \
  mode_t st_mode;                            \
  uid_t st_uid;                              \
  gid_t st_gid;                              \
  dev_t st_rdev;                             \
  size;                                      \
  blksize_t st_blksize;                      \
  blkcnt_t st_blocks;                        \
  struct timespec st_atim, st_mtim, st_ctim; \
  long __reserved[3]

struct stat {
  __STAT_MEMBERS(__OFFSET_MEMBER(st_size));
};

#define st_atime st_atim.tv_sec
#define st_mtime st_mtim.tv_sec
#define st_ctime st_ctim.tv_sec

#define S_ISFIFO(mode) (((mode) & S_IFMT) == S_IFIFO)
#define S_ISCHR(mode) (((mode) & S_IFMT) == S_IFCHR)
#define S_ISDIR(mode) (((mode) & S_IFMT) == S_IFDIR)
#define S_ISBLK(mode) (((mode) & S_IFMT) == S_IFBLK)
#define S_ISREG(mode) (((mode) & S_IFMT) == S_IFREG)
#define S_ISLNK(mode) (((mode) & S_IFMT) == S_IFLNK)
#define S_ISSOCK(mode) (((mode) & S_IFMT) == S_IFSOCK)

#define UTIME_NOW 0x3fffffffL
#define UTIME_OMIT 0x3ffffffeL

#ifdef __TOPDECK_MISC
#define S_IREAD S_IRUSR
#define S_IWRITE S_IWUSR
#define S_IEXEC S_IXUSR
#define S_BLKSIZE 512
#define ACCESSPERMS 0777
#define ALLPERMS 07777
#define DEFFILEMODE 0666
#endif

int stat(const char *__restrict, struct stat *__restrict) __WITH_OFFSET(stat);
int lstat(const char *__restrict, struct stat *__restrict) __WITH_OFFSET(lstat);
int fstat(int, struct stat *) __WITH_OFFSET(fstat);
int fstatat(int, const char *__restrict, struct stat *__restrict, int) __WITH_OFFSET(fstatat);

int chmod(const char *, mode_t);
int fchmod(int, mode_t);
int fchmodat(int, const char *, mode_t, int);
mode_t umask(mode_t);
int futimens(int, const struct timespec[2]);
int utimensat(int, const char *, const struct timespec[2], int);

int mkdir(const char *, mode_t);
int mkdirat(int, const char *, mode_t);
int mkfifo(const char *, mode_t);
int mknod(const char *, mode_t, dev_t);

#ifdef _LARGEFILE64_SOURCE
struct stat64 {
  __STAT_MEMBERS(off64_t st_size);
};

int stat64(const char *__restrict, struct stat64 *__restrict);
int lstat64(const char *__restrict, struct stat64 *__restrict);
int fstat64(int, struct stat64 *);
int fstatat64(int, const char *__restrict, struct stat64 *__restrict, int);
#endif

__END_DECLS

#endif
