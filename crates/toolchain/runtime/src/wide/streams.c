/* Wide streams. They hold bytes like any other, in the encoding that the locale has at each call, so the two kinds of
 * function can be mixed. */

#include "wide/streams.h"

#include <errno.h>

#include "stdio/streams.h"
#include "wide/multibyte.h"

int fwide(FILE *stream, int wanted) {
  check_stream(stream);
  if (!stream->orientation) stream->orientation = (signed char)((wanted > 0) - (wanted < 0));
  return stream->orientation;
}

static wint_t read_wide(FILE *stream) {
  fwide(stream, 1);
  mbstate_t state = {0};
  wint_t c;
  do {
    int byte = read_stream(stream);
    if (byte == EOF && !state.__count) return WEOF;
    c = byte == EOF ? ILLEGAL : decode_byte(&state, (unsigned char)byte);
  } while (c == UNFINISHED);
  return c == ILLEGAL ? (wint_t)fail_stream(stream, EILSEQ) : c;
}

static wint_t unread_wide(wint_t c, FILE *stream) {
  char bytes[MB_LEN_MAX];
  unsigned length = encode_character(bytes, c);
  for (unsigned i = length; i--;)
    if (unread_stream((unsigned char)bytes[i], stream) == EOF) return WEOF;
  return length ? c : WEOF;
}

/* As with glibc, what the locale cannot encode is shown as a question mark. */
static wint_t write_wide(wint_t c, FILE *stream) {
  fwide(stream, 1);
  char bytes[MB_LEN_MAX];
  unsigned length = encode_character(bytes, c);
  if (!length) bytes[length++] = '?';
  for (unsigned i = 0; i < length; i++)
    if (write_stream((unsigned char)bytes[i], stream) == EOF) return WEOF;
  return c;
}

wint_t getwchar(void) { return read_wide(stdin); }
wint_t getwc(FILE *stream) { return read_wide(stream); }
wint_t fgetwc(FILE *stream) { return read_wide(stream); }
wint_t ungetwc(wint_t c, FILE *stream) { return unread_wide(c, stream); }
wint_t putwchar(wchar_t c) { return write_wide((wint_t)c, stdout); }
wint_t putwc(wchar_t c, FILE *stream) { return write_wide((wint_t)c, stream); }
wint_t fputwc(wchar_t c, FILE *stream) { return write_wide((wint_t)c, stream); }

wchar_t *fgetws(wchar_t *restrict line, int size, FILE *restrict stream) {
  if (size < 1) return NULL;
  int length = 0;
  for (wint_t c = 0; length < size - 1 && c != '\n'; line[length++] = (wchar_t)c) {
    if ((c = read_wide(stream)) != WEOF) continue;
    if (!length || !feof(stream)) return NULL;
    break;
  }
  line[length] = 0;
  return line;
}

int fputws(const wchar_t *restrict text, FILE *restrict stream) {
  for (; *text; text++)
    if (write_wide((wint_t)*text, stream) == WEOF) return EOF;
  return 1;
}
