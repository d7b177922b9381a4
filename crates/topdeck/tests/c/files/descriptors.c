#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "check.h"

static unsigned char block[70001], again[70010];

static long long size_of(int file) {
  struct stat status;
  return fstat(file, &status) ? -1 : status.st_size;
}

static void transfers(void) {
  char text[16] = "";
  SHOW(open("a", O_RDONLY));
  int file = open("a", O_RDWR | O_CREAT | O_EXCL, 0600);
  SHOW(open("a", O_RDWR | O_CREAT | O_EXCL, 0600));
  SHOW(write(file, "hello", 5));
  SHOW(lseek(file, 3, SEEK_END));
  SHOW(write(file, "!", 1));
  SHOW(pwrite(file, "J", 1, 0));
  SHOW(pread(file, text, 3, 1));
  SHOW(lseek(file, 0, SEEK_CUR));
  SHOW(lseek(file, -100, SEEK_CUR));
  SHOW(read(file, text, 5));
  SHOW(size_of(file));
  puts(text);
  show_file("a");
  SHOW(ftruncate(file, 2));
  SHOW(ftruncate(file, 4));
  SHOW(fsync(file));
  show_file("a");

  int copy = dup(file), appender = open("a", O_WRONLY | O_APPEND), reader = open("a", O_RDONLY);
  SHOW(lseek(copy, 1, SEEK_SET) + lseek(file, 0, SEEK_CUR));
  SHOW(close(file));
  SHOW(close(file));
  SHOW(dup(copy) == file);
  SHOW(writev(appender, (struct iovec[]){{"x", 1}, {"", 0}, {"yz", 2}}, 3));
  SHOW(readv(reader, (struct iovec[]){{text, 2}, {text + 2, 9}}, 2));
  SHOW(read(appender, text, 1));
  SHOW(write(reader, text, 1));
  SHOW(ftruncate(reader, 0));
  SHOW(fcntl(appender, F_GETFL) & (O_ACCMODE | O_APPEND));
  SHOW(fcntl(copy, F_DUPFD, 50));
  SHOW(fcntl(50, F_SETFD, FD_CLOEXEC) + fcntl(50, F_GETFD));
  SHOW(fcntl(copy, F_SETLK, &(struct flock){.l_type = F_WRLCK}) + flock(copy, LOCK_EX));
  SHOW(isatty(copy) - 1);
  show_file("a");

  for (unsigned i = 0; i < sizeof block; i++) block[i] = (unsigned char)(i * i / 7);
  for (int length = 0; length < 20; length++)
    SHOW(pwrite(copy, block + length, length, 0) + pread(reader, again, length, 0) +
         !memcmp(again, block + length, length));
  SHOW(pwrite(copy, block, sizeof block, 0));
  SHOW(pread(reader, again, sizeof again, 0) + !memcmp(block, again, sizeof block));
  SHOW(size_of(open("a", O_WRONLY | O_TRUNC | O_APPEND)));
}

static void redirection(void) {
  fflush(stdout);
  int saved = dup(1), file = creat("out", 0666);
  dup2(file, 1);
  printf("into the file %d\n", 1);
  fflush(stdout);
  close(1);
  int lowest = open("/dev/null", O_WRONLY);
  puts("into nothing");
  fflush(stdout);
  dup2(saved, 1);
  SHOW(lowest);
  show_file("out");
  SHOW(write(open("/dev/full", O_WRONLY), "x", 1));
  SHOW(read(open("/dev/zero", O_RDONLY), block, 9) + block[8]);
  SHOW(read(open("/dev/urandom", O_RDONLY), block, 9));
}

static void appending(void) {
  int file = open("log", O_RDWR | O_CREAT, 0666), copy = dup(file);
  write(file, "abc", 3);
  SHOW(lseek(file, 0, SEEK_SET) + fcntl(file, F_SETFL, O_APPEND));
  SHOW(fcntl(copy, F_GETFL) & O_APPEND);
  SHOW(write(copy, "d", 1));
  SHOW(lseek(file, 0, SEEK_SET) + fcntl(file, F_SETFL, 0));
  SHOW(write(file, "A", 1));
  show_file("log");
  FILE *stream = fdopen(copy, "a+");
  SHOW(fcntl(file, F_GETFL) & O_APPEND);
  SHOW(fputs("e", stream) + fclose(stream));
  show_file("log");
}

static void own_locks(void) {
  int file = open("lock", O_WRONLY | O_CREAT, 0666), other = open("lock", O_RDONLY);
  struct flock lock = {.l_type = F_WRLCK, .l_start = 2, .l_len = 3};
  SHOW(fcntl(file, F_SETLKW, &lock));
  SHOW(fcntl(other, F_SETLK, &lock));
  SHOW(fcntl(other, F_GETLK, &lock) + lock.l_type + lock.l_len);
  SHOW(fcntl(file, F_SETLK, &(struct flock){.l_type = 9}));
  SHOW(lockf(file, F_TLOCK, 1) + lockf(other, F_TEST, 1) + lockf(file, F_ULOCK, 0));
  SHOW(flock(file, LOCK_SH) + flock(other, LOCK_SH));
  SHOW(flock(other, LOCK_EX | LOCK_NB));
  SHOW(close(file) + flock(other, LOCK_EX | LOCK_NB));
  SHOW(flock(other, 0));
  SHOW(flock(file, LOCK_UN));
}

static void mappings(void) {
  char *memory = mmap(NULL, 10000, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), text[8] = "";
  SHOW((unsigned long)memory % 4096 + memory[9999]);
  memory[9000] = 7;
  SHOW(munmap(memory, 4096) + memory[9000]);
  SHOW(munmap(memory + 4096, 8192));
  SHOW_FOUND(mmap(NULL, 0, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);

  int file = open("mapped", O_RDWR | O_CREAT, 0666);
  write(file, "abcdef", 6);
  char *own = mmap(NULL, 6, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  char *shared = mmap(NULL, 6, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  own[0] = 'X';
  shared[1] = 'Y';
  pwrite(file, "Z", 1, 2);
  pread(file, text, 6, 0);
  printf("%s %s %s\n", own, shared, text);
  close(file);
  show_file("mapped");
  shared[3] = 'W';
  SHOW(munmap(shared, 6));
  show_file("mapped");
  SHOW_FOUND(mmap(NULL, 6, PROT_WRITE, MAP_SHARED, open("mapped", O_RDONLY), 0) != MAP_FAILED);
}

static void mapped_files_that_change(void) {
  int file = open("changing", O_RDWR | O_CREAT | O_APPEND, 0666);
  write(file, "abcdef", 6);
  char *shared = mmap(NULL, 6, PROT_READ, MAP_SHARED, file, 0);
  SHOW(mprotect(shared, 6, PROT_READ | PROT_WRITE));
  shared[0] = shared[4] = 'X';
  SHOW(msync(shared, 6, MS_SYNC));
  write(file, "g", 1);
  show_file("changing");
  shared[1] = shared[5] = 'Y';
  SHOW(ftruncate(file, 3));
  SHOW(ftruncate(file, 6));
  printf("%s %d\n", shared, shared[5]);
  SHOW(munmap(shared, 6));
  SHOW(ftruncate(file, 3));
  show_file("changing");
  shared = mmap(NULL, 6, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  shared[2] = 'Z';
  close(open("changing", O_WRONLY | O_TRUNC));
  SHOW(ftruncate(file, 3));
  SHOW(shared[0] + shared[2]);
  shared[0] = '1', shared[1] = '2', shared[2] = '3';
  SHOW(munmap(shared, 6));
  show_file("changing");
}

int main(void) {
  transfers();
  redirection();
  appending();
  own_locks();
  mappings();
  mapped_files_that_change();
}
