/* The wscanf family, and the conversions of text that recode it or allocate room for it, in either family. */

#include "wide/scan.h"

#include <errno.h>
#include <stdlib.h>

#include "stdio/format.h"
#include "stdio/scan.h"
#include "wide/multibyte.h"
#include "wide/streams.h"

/* The text is null when scanning the stream. */
static const wchar_t *wide_source_text;
static FILE *wide_source_stream;

static int read_wide_source(void) {
  if (!wide_source_text) return (int)read_wide(wide_source_stream);
  return *wide_source_text ? *wide_source_text++ : EOF;
}

static void unread_wide_source(int c) {
  if (!wide_source_text) unread_wide((wint_t)c, wide_source_stream);
}

static bool is_part_of_text(int c, struct text_conversion conversion) {
  if (c == EOF || conversion.letter == 'c') return c != EOF;
  if (conversion.letter == 's') return !is_scanned_space(c);
  return is_in_set(c, conversion.set, scan_is_wide ? conversion.wide_set : NULL);
}

/* Bytes or wide characters, in the caller's array or on the heap. */
struct scanned_text {
  void *start;
  size_t length, room;
};

static bool append_scanned(struct scanned_text *text, wint_t unit, struct text_conversion conversion) {
  if (conversion.allocates && text->length == text->room) {
    text->room = 2 * text->room + 16;
    void *larger = reallocarray(text->start, text->room, conversion.is_wide ? sizeof(wchar_t) : 1);
    if (!larger) return false;
    text->start = larger;
  }
  if (text->start && conversion.is_wide) ((wchar_t *)text->start)[text->length] = (wchar_t)unit;
  else if (text->start) ((char *)text->start)[text->length] = (char)unit;
  text->length++;
  return true;
}

/* Takes one character from the source. */
static bool scan_character(struct scanned_text *text, struct text_conversion conversion) {
  mbstate_t state = {0};
  wint_t c;
  do {
    if ((c = (wint_t)scan_peek()) == WEOF) return errno = EILSEQ, false;
    scan_advance();
    if (conversion.is_wide && !scan_is_wide) c = decode_byte(&state, (unsigned char)c);
  } while (c == UNFINISHED);
  if (conversion.is_wide || !scan_is_wide) return c != ILLEGAL && append_scanned(text, c, conversion);

  char bytes[MB_LEN_MAX];
  unsigned length = encode_character(bytes, c);
  for (unsigned i = 0; i < length; i++)
    if (!append_scanned(text, (wint_t)bytes[i], conversion)) return false;
  return length || (errno = EILSEQ, false);
}

/* The width counts characters. */
RARELY_USED static void scan_text_conversion(void *target, unsigned width, struct text_conversion conversion) {
  if (!(conversion.letter == 's' ? scan_open_word(0) : scan_open_field(0))) return;
  if (!width) width = conversion.letter == 'c' ? 1 : UINT_MAX;
  if (!target) conversion.allocates = false;
  struct scanned_text text = {conversion.allocates ? NULL : target, 0, 0};
  bool is_sound = true;
  while (is_sound && width-- && is_part_of_text(scan_peek(), conversion)) is_sound = scan_character(&text, conversion);
  is_sound = is_sound && text.length && (conversion.letter == 'c' || append_scanned(&text, 0, conversion));
  scan_close_field(is_sound);
  if (target) scan_assigns();
  if (conversion.allocates) *(void **)target = is_sound ? text.start : (free(text.start), NULL);
}

static int scan_wide_format(const wchar_t *text, FILE *stream, const wchar_t *format, va_list arguments) {
  char copy[wcslen(format) + 1];
  __topdeck_scan_from_input();
  scan_is_wide = true, wide_source_text = text, wide_source_stream = stream;
  int count = scan_any_format(narrow_format(copy, format), format, arguments);
  scan_is_wide = false;
  return count;
}

int vfwscanf(FILE *restrict stream, const wchar_t *restrict format, va_list arguments) {
  return scan_wide_format(NULL, stream, format, arguments);
}

int vswscanf(const wchar_t *restrict text, const wchar_t *restrict format, va_list arguments) {
  return scan_wide_format(text, NULL, format, arguments);
}

int vwscanf(const wchar_t *restrict format, va_list arguments) { return vfwscanf(stdin, format, arguments); }
int wscanf(const wchar_t *restrict format, ...) { RETURN_WITH_ARGUMENTS(vfwscanf, stdin, format); }

int fwscanf(FILE *restrict stream, const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vfwscanf, stream, format);
}

int swscanf(const wchar_t *restrict text, const wchar_t *restrict format, ...) {
  RETURN_WITH_ARGUMENTS(vswscanf, text, format);
}
