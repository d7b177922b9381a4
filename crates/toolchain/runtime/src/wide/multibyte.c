/* Between bytes and wide characters. As in glibc, UTF-8 reaches 31 bits. */

#include "wide/multibyte.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <uchar.h>

#include "locale/locale.h"
#include "string/characters.h"

enum { LONGEST_SEQUENCE = 6, FIRST_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, LAST_SURROGATE = 0xDFFF };
/* A state's count is its sequence's length in units of this, plus the bytes that are still due. */
enum { LENGTH_UNIT = 8 };
/* The count of a state that holds half of a surrogate pair. */
enum { HOLDS_SURROGATE = -1 };

#define CONVERSION_FAILED ((size_t)-1)
#define CONVERSION_UNFINISHED ((size_t)-2)
#define CONVERSION_TOOK_NOTHING ((size_t)-3)

static bool is_surrogate(wint_t c) { return is_between((int)c, FIRST_SURROGATE, LAST_SURROGATE); }

static unsigned encoded_length(wint_t c) {
  return c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : c < 0x200000 ? 4 : c < 0x4000000 ? 5 : 6;
}

static wint_t illegal_sequence(mbstate_t *state) {
  state->__count = 0;
  errno = EILSEQ;
  return ILLEGAL;
}

static wint_t decode_byte(mbstate_t *state, unsigned char byte) {
  if (!state->__count && byte < 0x80) return byte;
  if (!locale_is_unicode) return illegal_sequence(state);
  if (!state->__count) {
    if (byte < 0xC2 || byte > 0xFD) return illegal_sequence(state);
    int length = 2;
    unsigned room = 32;
    for (; byte >= 256 - room; room /= 2) length++;
    state->__count = length * LENGTH_UNIT + length - 1;
    state->__value = byte % room;
    return UNFINISHED;
  }
  if (!is_between(byte, 0x80, 0xBF)) return illegal_sequence(state);
  wint_t c = state->__value = state->__value * 64 + byte % 64;
  if (--state->__count % LENGTH_UNIT) return UNFINISHED;
  if (encoded_length(c) != (unsigned)state->__count / LENGTH_UNIT || is_surrogate(c)) return illegal_sequence(state);
  state->__count = 0;
  return c;
}

static unsigned encode_character(char *bytes, wint_t c) {
  if (c < 0x80) return *bytes = (char)c, 1;
  if (!locale_is_unicode || c > INT32_MAX || is_surrogate(c)) return 0;
  unsigned length = encoded_length(c), room = 128;
  for (unsigned i = length - 1; i; i--, c /= 64, room /= 2) bytes[i] = (char)(0x80 + c % 64);
  bytes[0] = (char)(256 - room + c);
  return length;
}

size_t __ctype_get_mb_cur_max(void) { return locale_is_unicode ? LONGEST_SEQUENCE : 1; }
int mbsinit(const mbstate_t *state) { return !state || !state->__count; }
wint_t btowc(int c) { return is_between(c, 0, 127) ? (wint_t)c : WEOF; }
int wctob(wint_t c) { return c < 128 ? (int)c : -1; }

size_t mbrtowc(wchar_t *restrict result, const char *restrict text, size_t size, mbstate_t *restrict state) {
  static mbstate_t own_state;
  if (!text) result = NULL, text = "", size = 1;
  for (size_t used = 0; used < size;) {
    wint_t c = decode_byte(state ? state : &own_state, (unsigned char)text[used++]);
    if (c == ILLEGAL) return CONVERSION_FAILED;
    if (c == UNFINISHED) continue;
    if (result) *result = (wchar_t)c;
    return c ? used : 0;
  }
  return CONVERSION_UNFINISHED;
}

size_t mbrlen(const char *restrict text, size_t size, mbstate_t *restrict state) {
  static mbstate_t own_state;
  return mbrtowc(NULL, text, size, state ? state : &own_state);
}

int mbtowc(wchar_t *restrict result, const char *restrict text, size_t size) {
  size_t used = mbrtowc(result, text, size, &(mbstate_t){0});
  return used == CONVERSION_UNFINISHED ? -1 : (int)used;
}

int mblen(const char *text, size_t size) { return mbtowc(NULL, text, size); }

size_t wcrtomb(char *restrict bytes, wchar_t c, mbstate_t *restrict state) {
  if (state) state->__count = 0;
  unsigned length = bytes ? encode_character(bytes, (wint_t)c) : 1;
  return length ? length : (errno = EILSEQ, CONVERSION_FAILED);
}

int wctomb(char *bytes, wchar_t c) { return bytes ? (int)wcrtomb(bytes, c, NULL) : 0; }

size_t mbsnrtowcs(wchar_t *restrict to, const char **restrict from, size_t bytes, size_t room,
                  mbstate_t *restrict state) {
  static mbstate_t own_state;
  if (!state) state = &own_state;
  /* Counting changes neither the state nor the position. */
  mbstate_t trial = *state;
  const char *next = *from;
  size_t count = 0;
  for (; bytes && (!to || count < room); bytes--) {
    wint_t c = decode_byte(to ? state : &trial, (unsigned char)*next++);
    if (c == ILLEGAL) return CONVERSION_FAILED;
    if (c == UNFINISHED) continue;
    if (to) to[count] = (wchar_t)c, *from = c ? next : NULL;
    if (!c) return count;
    count++;
  }
  if (to) *from = next;
  return count;
}

size_t wcsnrtombs(char *restrict to, const wchar_t **restrict from, size_t characters, size_t room,
                  mbstate_t *restrict state) {
  size_t count = 0;
  for (const wchar_t *next = *from; characters && (!to || count < room); characters--) {
    char bytes[MB_LEN_MAX];
    wchar_t c = *next++;
    size_t length = wcrtomb(bytes, c, state);
    if (length == CONVERSION_FAILED) return length;
    if (to) {
      if (length > room - count) break;
      for (size_t i = 0; i < length; i++) to[count + i] = bytes[i];
      *from = c ? next : NULL;
    }
    if (!c) break;
    count += length;
  }
  return count;
}

size_t mbsrtowcs(wchar_t *restrict to, const char **restrict from, size_t room, mbstate_t *restrict state) {
  return mbsnrtowcs(to, from, SIZE_MAX, room, state);
}

size_t wcsrtombs(char *restrict to, const wchar_t **restrict from, size_t room, mbstate_t *restrict state) {
  return wcsnrtombs(to, from, SIZE_MAX, room, state);
}

size_t mbstowcs(wchar_t *restrict to, const char *restrict from, size_t room) {
  return mbsrtowcs(to, &(const char *){from}, room, &(mbstate_t){0});
}

size_t wcstombs(char *restrict to, const wchar_t *restrict from, size_t room) {
  return wcsrtombs(to, &(const wchar_t *){from}, room, NULL);
}

size_t mbrtoc32(char32_t *restrict result, const char *restrict text, size_t size, mbstate_t *restrict state) {
  static mbstate_t own_state;
  return mbrtowc((wchar_t *)result, text, size, state ? state : &own_state);
}

size_t c32rtomb(char *restrict bytes, char32_t c, mbstate_t *restrict state) {
  return wcrtomb(bytes, (wchar_t)c, state);
}

size_t mbrtoc16(char16_t *restrict result, const char *restrict text, size_t size, mbstate_t *restrict state) {
  static mbstate_t own_state;
  if (!state) state = &own_state;
  wchar_t c = (wchar_t)state->__value;
  size_t used = state->__count == HOLDS_SURROGATE ? CONVERSION_TOOK_NOTHING : mbrtowc(&c, text, size, state);
  if (used == CONVERSION_FAILED || used == CONVERSION_UNFINISHED) return used;
  state->__count = 0;
  if (text && c > 0xFFFF) {
    if (c > 0x10FFFF) return errno = EILSEQ, CONVERSION_FAILED;
    *state = (mbstate_t){HOLDS_SURROGATE, LOW_SURROGATE + (unsigned)c % 1024};
    c = FIRST_SURROGATE + (c - 0x10000) / 1024;
  }
  if (text && result) *result = (char16_t)c;
  return used;
}

size_t c16rtomb(char *restrict bytes, char16_t unit, mbstate_t *restrict state) {
  static mbstate_t own_state;
  if (!state) state = &own_state;
  wint_t c = unit;
  if (bytes && state->__count == HOLDS_SURROGATE) {
    /* Alone, the first half is illegal. */
    c = state->__value;
    if (is_between(unit, LOW_SURROGATE, LAST_SURROGATE)) c = 0x10000 + c % 1024 * 1024 + unit % 1024;
  } else if (bytes && is_between(unit, FIRST_SURROGATE, LOW_SURROGATE - 1)) {
    *state = (mbstate_t){HOLDS_SURROGATE, unit};
    return 0;
  }
  return wcrtomb(bytes, (wchar_t)c, state);
}
