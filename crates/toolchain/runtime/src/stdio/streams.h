/* The standard streams as the rest of the library uses them, out of reach of a program's own getchar or fputc. */

#pragma once

#include <stdio.h>

static int read_input(void);
static int unread_input(int c);
static int read_stream(FILE *stream);
static int write_stream(int c, FILE *stream);
/* Fails a read of an output, or a write to the input. */
static int wrong_direction(FILE *stream);
/* Stops the run if the stream is null, as one from a failed fopen is. */
static int descriptor_of(FILE *stream);

static unsigned unread_count(void);
/* Drops what was pushed back, and forgets that the input has ended. */
static void restart_input(void);
