/* Streams as the rest of the library uses them, out of reach of a program's own getchar or fputc. */

#pragma once

#include <stdbool.h>
#include <stdio.h>

/* All that a standard stream has, and the start of an opened one. */
struct _IO_FILE {
  bool has_failed;
  /* As fwide gives it. */
  signed char orientation;
  /* The host's handle, while a read of a byte needs nothing but a question to the host. Otherwise 0. */
  unsigned reader;
  /* The same for a write, times 256. */
  unsigned writer;
};

/* Set only where a stream is opened or moved, so that the optimiser drops all that it guards from other programs. */
static bool has_opened_streams;

/* These use stdin and stdout, and are one instruction unless the program can move those. */
static int read_input(void);
static int write_output(int c);
/* Takes back what read_input has just given. */
static void unread_input(int c);

static int read_stream(FILE *stream);
static int unread_stream(int c, FILE *stream);
static int write_stream(int c, FILE *stream);
/* Sets the stream's error and errno, and gives EOF. */
static int fail_stream(FILE *stream, int number);
/* Stops the run if the stream is null, as one from a failed fopen is. */
static void check_stream(FILE *stream);
/* What holds the stream's state, or null for a standard stream that is still the host's. */
static struct opened_stream *as_opened(FILE *stream);
/* The descriptor of a standard stream. */
static unsigned number_of_stream(FILE *stream);

/* If this descriptor is a standard stream's, it may be closed or come to name another file. The back end lists
 * the callers (llvm/formats.rs), since it turns constant text into bare instructions in a program that has none. */
static void move_stream(int descriptor);
/* A descriptor has changed, so no stream can keep its reader or writer. */
static void forget_handles(void);

/* The host's input, wherever stdin has gone. */
static int read_host_input(void);
static unsigned unread_count(void);
/* Drops what was pushed back, and forgets that the input has ended. */
static void restart_input(void);
