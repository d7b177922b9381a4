/* Where scanf's characters come from, and its conversions of strings and integers. */

#include "stdio/scan.h"

#include <errno.h>
#include <limits.h>
#include <wctype.h>

#include "stdio/streams.h"
#include "string/characters.h"
#include "wide/scan.h"

/* Both are null when scanning standard input. */
static const unsigned char *scan_text;
static FILE *scan_stream;
static bool scan_has_lookahead;
static int scan_lookahead;
/* The field ends when `scan_count` reaches `scan_limit`, unless that is 0. */
static unsigned scan_count, scan_limit;
static int scan_assigned;
static bool scan_failed, scan_failed_at_end;

static bool scans_stream(void) { return has_opened_streams && scan_stream; }

void __topdeck_scan_from_input(void) {
  scan_text = NULL;
  scan_stream = NULL;
  scan_has_lookahead = false;
  scan_count = scan_limit = 0;
  scan_assigned = 0;
  scan_failed = scan_failed_at_end = false;
}

void __topdeck_scan_from_stream(FILE *stream) {
  __topdeck_scan_from_input();
  if (stream == stdin) return;
  if (has_opened_streams) {
    check_stream(stream);
    scan_stream = stream;
    return;
  }
  fail_stream(stream, EBADF);
  scan_failed = scan_failed_at_end = true;
}

void __topdeck_scan_from_string(const char *text) {
  __topdeck_scan_from_input();
  scan_text = (const unsigned char *)text;
}

int __topdeck_scan_end(void) {
  if (scan_has_lookahead && scan_is_wide) unread_wide_source(scan_lookahead);
  else if (scan_has_lookahead && scans_stream()) unread_stream(scan_lookahead, scan_stream);
  else if (scan_has_lookahead && !scan_text) unread_input(scan_lookahead);
  return scan_failed_at_end && scan_assigned == 0 ? EOF : scan_assigned;
}

/* Every conversion calls this in several places, and copies of it would be most of their cards. */
__attribute__((noinline)) static int scan_peek(void) {
  if (scan_limit && scan_count == scan_limit) return EOF;
  if (!scan_has_lookahead) {
    scan_has_lookahead = true;
    if (scan_is_wide) scan_lookahead = read_wide_source();
    else if (!scan_text) scan_lookahead = scans_stream() ? read_stream(scan_stream) : read_input();
    else scan_lookahead = *scan_text ? *scan_text++ : EOF;
  }
  return scan_lookahead;
}

static void scan_advance(void) {
  scan_has_lookahead = false;
  scan_count++;
}

static bool scan_accept(int lower) {
  if (lower_case(scan_peek()) != lower) return false;
  scan_advance();
  return true;
}

static bool scan_sign(void) {
  int c = scan_peek();
  if (c == '-' || c == '+') scan_advance();
  return c == '-';
}

static unsigned scanned_so_far(void) { return scan_count; }
static bool scan_has_failed(void) { return scan_failed; }

static bool scan_open_field(unsigned width) {
  if (!scan_has_failed() && scan_peek() == EOF) scan_failed = scan_failed_at_end = true;
  if (scan_has_failed()) return false;
  if (width) scan_limit = scan_count + width;
  return true;
}

static bool scan_open_word(unsigned width) {
  __topdeck_scan_space();
  return scan_open_field(width);
}

static void scan_close_field(bool matched) {
  scan_limit = 0;
  if (!matched) scan_failed = true;
}

static bool scan_assigns(void) {
  if (scan_has_failed()) return false;
  scan_assigned++;
  return true;
}

static bool is_scanned_space(int c) { return scan_is_wide ? iswspace((wint_t)c) : is_space(c); }

void __topdeck_scan_space(void) {
  if (scan_has_failed()) return;
  while (is_scanned_space(scan_peek())) scan_advance();
}

void __topdeck_scan_literal(int c) {
  if (!scan_open_field(0)) return;
  if (scan_peek() == c) scan_advance();
  else scan_failed = true;
}

static bool is_in_set(int c, const char *set, const wchar_t *wide_set) {
#define MEMBER(offset) (wide_set ? wide_set[at + offset] : (unsigned char)set[at + offset])
  size_t at = 0;
  bool inverted = MEMBER(0) == '^';
  at += inverted;
  /* A `]` that comes first is a member. */
  do {
    bool is_range = MEMBER(1) == '-' && MEMBER(2) != ']' && MEMBER(2) >= MEMBER(0);
    if (is_between(c, MEMBER(0), MEMBER(2 * is_range))) return !inverted;
    at += is_range ? 3 : 1;
  } while (MEMBER(0) != ']');
  return inverted;
#undef MEMBER
}

enum run { ANY_CHARACTERS, NO_SPACES, MEMBERS };

static void scan_run(char *target, enum run kind, const char *set) {
  unsigned length = 0;
  for (int c; (c = scan_peek()) != EOF; length++, scan_advance()) {
    if (kind == NO_SPACES ? is_space(c) : kind == MEMBERS && !is_in_set(c, set, NULL)) break;
    if (target) target[length] = (char)c;
  }
  scan_close_field(length > 0);
  if (target && scan_assigns() && kind != ANY_CHARACTERS) target[length] = '\0';
}

void __topdeck_scan_chars(char *target, unsigned width) {
  if (scan_open_field(width ? width : 1)) scan_run(target, ANY_CHARACTERS, NULL);
}

void __topdeck_scan_word(char *target, unsigned width) {
  if (scan_open_word(width)) scan_run(target, NO_SPACES, NULL);
}

void __topdeck_scan_set(char *target, unsigned width, const char *set) {
  if (scan_open_field(width)) scan_run(target, MEMBERS, set);
}

static uint64_t scan_integer(unsigned width, int signed_base, uint64_t largest_unsigned) {
  if (!scan_open_word(width)) return 0;
  unsigned base = (unsigned)(signed_base < 0 ? -signed_base : signed_base);
  bool negative = scan_sign(), has_digits = false;
  if (base == 0 || base == 16) {
    has_digits = scan_accept('0');
    if (has_digits && scan_accept('x')) base = 16;
    else if (base == 0) base = has_digits ? 8 : 10;
  }
  unsigned _BitInt(69) magnitude = 0;
  for (unsigned digit; (digit = digit_value(scan_peek())) < base; scan_advance()) {
    if (magnitude <= largest_unsigned) magnitude = magnitude * base + digit;
    has_digits = true;
  }
  scan_close_field(has_digits);
  uint64_t limit = signed_base > 0 ? largest_unsigned : largest_unsigned / 2 + negative;
  if (magnitude > limit) {
    errno = ERANGE;
    return limit;
  }
  return negative ? -(uint64_t)magnitude : (uint64_t)magnitude;
}

uint64_t __topdeck_scan_long(unsigned width, int base) { return scan_integer(width, base, ULONG_MAX); }
uint64_t __topdeck_scan_64(unsigned width, int base) { return scan_integer(width, base, UINT64_MAX); }

__attribute__((noinline)) static int read_decimal_input(void) { return read_input(); }

/* As `scan_integer` for a plain %d, with the next character in a variable. */
__attribute__((always_inline)) static bool scan_decimal(uint64_t *bits, uint64_t largest) {
  if (scan_failed) return false;
  int c;
  do c = read_decimal_input();
  while (is_space(c));
  scan_failed_at_end = c == EOF;
  bool negative = c == '-';
  if (negative || c == '+') c = read_decimal_input();
  if (!is_digit(c)) {
    scan_failed = true;
    unread_input(c);
    return false;
  }
  uint64_t limit = largest + negative;
  unsigned _BitInt(69) magnitude = 0;
  do {
    magnitude = magnitude * 10 + (unsigned)(c - '0');
    if (magnitude > limit) magnitude = limit, errno = ERANGE;
  } while (is_digit(c = read_decimal_input()));
  unread_input(c);
  *bits = negative ? -(uint64_t)magnitude : (uint64_t)magnitude;
  scan_assigned++;
  return true;
}

void __topdeck_scan_decimal_32(uint32_t *target) {
  uint64_t bits;
  if (scan_decimal(&bits, LONG_MAX)) *target = (uint32_t)bits;
}

void __topdeck_scan_decimal_64(uint64_t *target) { scan_decimal(target, INT64_MAX); }

/* One for each size, so that the back end sees every target written in its own type alone. */
#define ASSIGN(WIDTH)                                                        \
  void __topdeck_scan_assign_##WIDTH(uint##WIDTH##_t *target, uint64_t bits) { \
    if (scan_assigns()) *target = (uint##WIDTH##_t)bits;                     \
  }

ASSIGN(8)
ASSIGN(16)
ASSIGN(32)
ASSIGN(64)
