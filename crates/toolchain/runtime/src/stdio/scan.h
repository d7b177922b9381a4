/* The pieces of scanf. The general scanf in scanf.c calls them as it reads a format, and for a constant format the
 * back end (llvm/formats.rs) calls them directly. After one piece fails, the rest do nothing. */

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "float/format.h"

void __topdeck_scan_from_input(void);
void __topdeck_scan_from_stream(FILE *stream);
void __topdeck_scan_from_string(const char *text);
/* Gives scanf's result. */
int __topdeck_scan_end(void);

void __topdeck_scan_space(void);
void __topdeck_scan_literal(int c);

/* A width of 0 is none, and a null target drops what is read. */
void __topdeck_scan_chars(char *target, unsigned width);
void __topdeck_scan_word(char *target, unsigned width);
/* `set` is the text after the `[`. */
void __topdeck_scan_set(char *target, unsigned width, const char *set);

/* These give the bits of a number, for one of the four below to assign. An integer is read as a long or in 64
 * bits, and stops at that type's limits. It is signed if the base is negative, or is 0 and so left to its prefix. */
uint64_t __topdeck_scan_long(unsigned width, int base);
uint64_t __topdeck_scan_64(unsigned width, int base);
uint64_t __topdeck_scan_float(unsigned width, float_format format);
void __topdeck_scan_assign_8(uint8_t *target, uint64_t bits);
void __topdeck_scan_assign_16(uint16_t *target, uint64_t bits);
void __topdeck_scan_assign_32(uint32_t *target, uint64_t bits);
void __topdeck_scan_assign_64(uint64_t *target, uint64_t bits);

/* These read and assign a %d with no width. They are for standard input, before any other piece. */
void __topdeck_scan_decimal_32(uint32_t *target);
void __topdeck_scan_decimal_64(uint64_t *target);

/* The next character of the field, or EOF. */
static int scan_peek(void);
static void scan_advance(void);
/* Passes the next character if it is `lower` in either case. */
static bool scan_accept(int lower);
/* Passes a sign if there is one, and tells whether it was a minus. */
static bool scan_sign(void);
static unsigned scanned_so_far(void);
static bool is_scanned_space(int c);
/* The text after the `[` is `wide_set`, or `set` if that is null. */
static bool is_in_set(int c, const char *set, const wchar_t *wide_set);
/* False when scanning has failed. */
static bool scan_open_field(unsigned width);
/* Skips white space and starts a field. False when scanning has failed. */
static bool scan_open_word(unsigned width);
static void scan_close_field(bool matched);
static bool scan_has_failed(void);
/* Counts an assignment, if one is due. */
static bool scan_assigns(void);
