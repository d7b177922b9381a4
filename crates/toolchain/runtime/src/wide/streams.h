/* Wide characters on streams, for the rest of the library. */

#pragma once

#include <stdio.h>
#include <wchar.h>

static wint_t read_wide(FILE *stream);
static wint_t unread_wide(wint_t c, FILE *stream);
static wint_t write_wide(wint_t c, FILE *stream);
