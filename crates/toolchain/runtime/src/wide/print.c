/* The wprintf family, and the conversions between bytes and wide characters in either family. */

#include "wide/print.h"

#include <errno.h>

#include "stdio/format.h"
#include "stdio/print.h"
#include "wide/multibyte.h"
#include "wide/streams.h"

static wchar_t *wide_buffer;
static size_t wide_buffer_size;

static void print_wide(wint_t c, FILE *stream, size_t index) {
  if (!stream && index < wide_buffer_size) wide_buffer[index] = (wchar_t)c;
  if (stream && write_wide(c, stream) == WEOF) print_is_abandoned = true;
}

/* What a character adds to the output, or 0 if the locale has no bytes for it. */
static int printed_length(wint_t c) { return print_is_wide ? 1 : (int)encode_character((char[MB_LEN_MAX]){0}, c); }

static void print_character(wint_t c) {
  if (print_is_wide) return __topdeck_print_char((int)c);
  char bytes[MB_LEN_MAX];
  unsigned length = encode_character(bytes, c);
  for (unsigned i = 0; i < length; i++) __topdeck_print_char((unsigned char)bytes[i]);
}

RARELY_USED static void print_wide_char_field(wint_t c, unsigned flags, int width) {
  int length = printed_length(c);
  if (!length) return abandon_printing(EILSEQ);
  int padding = open_field(flags & FLAG_LEFT, width, length, 0, 0);
  print_character(c);
  print_repeated(' ', padding);
}

RARELY_USED static void print_wide_string_field(const wchar_t *text, unsigned flags, int width, int precision) {
  if (!text) return __topdeck_print_string_field(NULL, flags, width, precision);
  int count = 0, length = 0;
  for (; length != precision && text[count]; count++) {
    int more = printed_length((wint_t)text[count]);
    if (!more) return abandon_printing(EILSEQ);
    if (precision >= 0 && more > precision - length) break;
    length += more;
  }
  int padding = open_field(flags & FLAG_LEFT, width, length, 0, 0);
  for (int i = 0; i < count; i++) print_character((wint_t)text[i]);
  print_repeated(' ', padding);
}

static wint_t decode_next(const char **text) {
  mbstate_t state = {0};
  wint_t c;
  while ((c = decode_byte(&state, (unsigned char)*(*text)++)) == UNFINISHED) {}
  return c;
}

static void print_multibyte_field(const char *text, unsigned flags, int width, int precision) {
  if (!text) return __topdeck_print_string_field(NULL, flags, width, precision);
  int length = 0;
  for (const char *next = text; length != precision && *next; length++)
    if (decode_next(&next) == ILLEGAL) return abandon_printing(EILSEQ);
  int padding = open_field(flags & FLAG_LEFT, width, length, 0, 0);
  while (length--) __topdeck_print_char((int)decode_next(&text));
  print_repeated(' ', padding);
}

static int print_wide_format(const wchar_t *format, va_list arguments) {
  char copy[wcslen(format) + 1];
  print_is_wide = true;
  int count = print_any_format(narrow_format(copy, format), format, arguments);
  print_is_wide = false;
  return count;
}

int vfwprintf(FILE *restrict stream, const wchar_t *restrict format, va_list arguments) {
  __topdeck_print_to_stream(stream);
  return print_wide_format(format, arguments);
}

/* Unlike snprintf, it fails if the text does not fit. */
int vswprintf(wchar_t *restrict buffer, size_t size, const wchar_t *restrict format, va_list arguments) {
  if (!size) return -1;
  __topdeck_print_to_buffer(NULL, 0);
  wide_buffer = buffer, wide_buffer_size = size;
  int count = print_wide_format(format, arguments);
  bool fits = printed_so_far() < size;
  buffer[fits ? printed_so_far() : size - 1] = 0;
  return fits ? count : -1;
}

int vwprintf(const wchar_t *restrict format, va_list arguments) { return vfwprintf(stdout, format, arguments); }
int wprintf(const wchar_t *restrict format, ...) { RETURN_WITH_ARGUMENTS(vfwprintf, stdout, format); }

int fwprintf(FILE *restrict stream, const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vfwprintf, stream, format);
}

int swprintf(wchar_t *restrict buffer, size_t size, const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vswprintf, buffer, size, format);
}
