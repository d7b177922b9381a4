/* Where printf and wide characters meet. */

#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <wchar.h>

/* Set during wprintf and its kin, whose pieces print characters and not bytes. */
static bool print_is_wide;
/* Puts a character on the stream, or with none at this index of the buffer. */
static void print_wide(wint_t c, FILE *stream, size_t index);

static void print_wide_char_field(wint_t c, unsigned flags, int width);
static void print_wide_string_field(const wchar_t *text, unsigned flags, int width, int precision);
/* %s in wprintf. */
static void print_multibyte_field(const char *text, unsigned flags, int width, int precision);

/* `text` is the format, or the narrow copy of the wide one. */
static int print_any_format(const char *text, const wchar_t *wide, __builtin_va_list arguments);
