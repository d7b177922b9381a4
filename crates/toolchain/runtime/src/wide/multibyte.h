/* The locale's encoding, for the rest of the library. */

#pragma once

#include <limits.h>
#include <wchar.h>

/* No character has these numbers. */
#define UNFINISHED ((wint_t)-2)
#define ILLEGAL WEOF

/* Takes one more byte, and gives the character that it ends, UNFINISHED or ILLEGAL. */
static wint_t decode_byte(mbstate_t *state, unsigned char byte);
/* Writes up to MB_LEN_MAX bytes and gives their count, or 0 if the locale has no such character. */
static unsigned encode_character(char *bytes, wint_t c);
