/* Where scanf and wide characters meet. */

#pragma once

#include <stdbool.h>
#include <wchar.h>

/* Set during wscanf and its kin, whose pieces read characters and not bytes. */
static bool scan_is_wide;
static int read_wide_source(void);
static void unread_wide_source(int c);

/* A conversion %c, %s or %[ that is wide, or reads wide characters, or allocates. */
struct text_conversion {
  int letter;
  bool is_wide, allocates;
  /* What follows the `[`. Only wscanf has the second. */
  const char *set;
  const wchar_t *wide_set;
};

static void scan_text_conversion(void *target, unsigned width, struct text_conversion conversion);

/* `text` is the format, or the narrow copy of the wide one. */
static int scan_any_format(const char *text, const wchar_t *wide, __builtin_va_list arguments);
