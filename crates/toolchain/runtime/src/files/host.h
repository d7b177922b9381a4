/* Requests to the host, which alone knows what folders a run was granted.
 *
 * A request is a row of numbers: the operation, and then what its comment lists. The call that ends it gives an errno
 * or 0, and after a 0 the reply is another row of numbers. A text is its bytes and a 0. A path is the handle of the
 * folder that it starts from, or 0 for the working one, and then a text. If the text is empty, it means the handle's
 * own file. Data goes eight bytes to a number, the first lowest. files/request.rs in the topdeck crate is the other
 * end. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "primitives.h"

QUESTION(__topdeck_tell_request, 22);
QUESTION(__topdeck_ask_call, 23);
QUESTION(__topdeck_ask_reply, 24);
QUESTION(__topdeck_ask_read_byte, 25);
QUESTION(__topdeck_ask_write_byte, 26);
QUESTION(__topdeck_ask_write_back, 28);

/* Stored decks hold these numbers. */
enum host_operation {
  HOST_OPEN = 1,     /* flags, mode, path -> handle */
  HOST_CLOSE,        /* handle */
  HOST_READ,         /* handle, whether it may read ahead, length -> length, data */
  HOST_WRITE,        /* handle, length, data. It is gathered until a flush. */
  HOST_FLUSH,        /* handle, whether it must reach the disk */
  HOST_SEEK,         /* handle, origin, offset -> position */
  HOST_RESIZE,       /* handle, length */
  HOST_NEXT_ENTRY,   /* handle, whether it is the first -> inode, type, name, which is empty after the last */
  HOST_STATUS,       /* whether a link is followed, path -> device, inode, mode, links, size, three times */
  HOST_SET_MODE,     /* mode, path */
  HOST_SET_TIMES,    /* whether a link is followed, two times as utimensat takes them, path */
  HOST_MAKE_FOLDER,  /* mode, path */
  HOST_REMOVE,       /* whether it is a folder, path */
  HOST_RENAME,       /* path, path */
  HOST_LINK,         /* path, path */
  HOST_SYMLINK,      /* text, path */
  HOST_READ_LINK,    /* path -> text */
  HOST_REAL_PATH,    /* path -> text */
  HOST_ENTER_FOLDER, /* path -> the names of its path in memory, and an empty one */
  HOST_RESERVE, /* text. If it is a name in /tmp and that is not granted, it is left to the deck. */
  HOST_EXPLAIN, /* whether the last path is now written in memory. If not, it was found nowhere. */
  HOST_SET_APPENDS, /* handle, whether every write goes to the end */
  HOST_LOCK_WHOLE,  /* handle, what flock takes. Neither of these two waits. */
  HOST_LOCK_RANGE,  /* handle, whether it only tests, type, origin, start, length -> type, start, length, process */
  HOST_FOLLOW_DECK, /* the names of a working folder in memory, the last first, and an empty one */
  HOST_MAKE_PARENTS, /* path */
};

/* In place of an errno: there is no host, or it leaves the path to the files in memory. */
enum { IN_MEMORY = 143 };
/* In place of a handle, for a path that does not start from any of the host's. */
enum { NO_HANDLE = 4095 };
/* The most bytes in one read or write. */
enum { HOST_BLOCK = 32768 };

/* The path by which a descriptor names its own file. */
static char own_file[1];

static void begin_request(enum host_operation operation, unsigned first);
static void send_number(uint64_t number);
static void send_text(const char *text);
/* `folder` is a descriptor or AT_FDCWD. */
static void send_path(int folder, const char *path);
static int call_host(void);
/* Sends the request's last path. A file that the host lacks may be embedded, and then gives IN_MEMORY too. */
static int call_host_on(int folder, const char *path);

static uint64_t receive_number(void);
/* Stores what fits, with no 0 after it, and gives the whole length. */
static size_t receive_text(char *text, size_t room);

/* Turns an errno or 0 into a function's result. */
static int conclude(int status);
/* Has the host tell the user if the last path was not granted, and gives -1. */
static int explain_failure(void);
/* Both, for a function of a path. */
static int conclude_path(int status);
