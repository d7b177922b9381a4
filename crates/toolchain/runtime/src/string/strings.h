/* What the rest of the library uses of strings.c. Programs often bring their own strlen or strlcpy, with their own
 * types. */

#pragma once

#include <stdbool.h>
#include <stddef.h>

static size_t string_length(const char *text);
/* Gives the end of the copy. */
static char *copy_string(char *to, const char *from);
static bool is_one_of(char c, const char *set);
/* Copies as much as fits in `size` bytes with a null character, and gives the whole length. */
static size_t copy_within(char *to, const char *from, size_t size);
