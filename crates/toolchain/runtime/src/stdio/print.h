/* The pieces of printf. The general printf in printf.c calls them as it reads a format. For a constant format the
 * back end (llvm/formats.rs) calls them directly, so that a program pays only for the conversions that it uses. */

#pragma once

#include <stdint.h>
#include <stdio.h>

/* formats.rs has the same numbers. */
enum { FLAG_LEFT = 1, FLAG_PLUS = 2, FLAG_SPACE = 4, FLAG_ALTERNATE = 8, FLAG_ZERO = 16 };

/* The pieces write to standard output and count nothing, unless they stand between one of the first four calls and
 * __topdeck_print_end, which gives printf's result. */
void __topdeck_print_to_output(void);
void __topdeck_print_to_stream(FILE *stream);
void __topdeck_print_to_string(char *buffer);
void __topdeck_print_to_buffer(char *buffer, size_t size);
int __topdeck_print_end(void);

/* Conversions with no flag, width or precision. */
void __topdeck_print_char(int c);
void __topdeck_print_string(const char *text);
void __topdeck_print_int(int32_t value);
void __topdeck_print_long(int64_t value);
void __topdeck_print_unsigned(uint64_t value);

/* A negative width aligns to the left, and a negative precision is none. */
void __topdeck_print_char_field(int c, unsigned flags, int width);
void __topdeck_print_string_field(const char *text, unsigned flags, int width, int precision);
void __topdeck_print_signed_field(int64_t value, unsigned flags, int width, int precision);
void __topdeck_print_unsigned_field(uint64_t value, int conversion, unsigned flags, int width, int precision);
void __topdeck_print_pointer_field(const void *pointer, unsigned flags, int width);
void __topdeck_print_float_field(uint64_t bits, int conversion, unsigned flags, int width, int precision);

/* Makes printf stop, and fail with this errno. */
static void abandon_printing(int error);
static _Bool print_is_abandoned;

static void print_repeated(int c, int count);
static int sign_character(_Bool negative, unsigned flags);
static int open_field(unsigned flags, int width, int length, int sign, int radix_letter);
static int count_digits(uint64_t value, unsigned base);
static void print_digits(uint64_t value, unsigned base, _Bool upper_case);
static size_t printed_so_far(void);
