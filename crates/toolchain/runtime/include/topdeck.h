#ifndef _TOPDECK_H
#define _TOPDECK_H

#include <bits/common.h>

__BEGIN_DECLS

/* The card machine's own instructions. */

/* Output: a byte, or with --numbers a whole number. */
void topdeck_output(unsigned long long value) __asm__("__topdeck_output");

/* AInput and BInput: the next byte (TOPDECK_END at the end), or with --numbers the number that the player names. */
unsigned long long topdeck_input_alice(void) __asm__("__topdeck_input_a");
unsigned long long topdeck_input_bob(void) __asm__("__topdeck_input_b");
#define TOPDECK_END 0xFFFFFFFFu

/* Rand6 and Rand20: uniform in 0..5 and 0..19. */
unsigned topdeck_rand6(void) __asm__("__topdeck_rand6");
unsigned topdeck_rand20(void) __asm__("__topdeck_rand20");

/* HaltD, HaltA and HaltB end the game at once, without atexit handlers. Bob's win is exit status 1. */
__NORETURN void topdeck_halt_draw(void);
__NORETURN void topdeck_halt_alice(void) __asm__("__topdeck_halt_alice");
__NORETURN void topdeck_halt_bob(void);

/* Many cores (--cores N). Every core runs main, with variables of its own. Only core 0 may read or print. */

/* This core's number, from 0, and how many there are. */
int topdeck_core(void) __asm__("__topdeck_core") __attribute__((__const__));
int topdeck_cores(void) __asm__("__topdeck_cores") __attribute__((__const__));

/* Marks a global or static variable that all cores share. A core sees its own writes at once, and other cores' after
 * the next barrier. Of the cores that store to it between two barriers, the highest wins. */
#define TOPDECK_SHARED __TOPDECK_SHARED_AT(__LINE__)

/* Waits until every core has called it, and then makes all their writes seen. */
void topdeck_barrier(void) __asm__("__topdeck_barrier");

/* These add to a shared integer of 32 or 64 bits. No sum is lost, and other cores see it after the barrier. The first
 * never waits. The second waits until no core can run, and gives the value that includes every earlier add: a ticket. */
#define topdeck_atomic_add(pointer, amount) __TOPDECK_ADDER(__topdeck_add, pointer)(pointer, amount)
#define topdeck_atomic_fetch_add(pointer, amount) \
  ((__typeof__(+*(pointer)))__TOPDECK_ADDER(__topdeck_fetch_add, pointer)(pointer, amount))

/* Shows a shared array of 32-bit pixels, 0xRRGGBB, row by row from the top. One core calls it, once. */
void topdeck_show(const volatile void *pixels, int width, int height) __asm__("__topdeck_show");
/* The same on the console's whole screen, with the program's output over it. */
#define topdeck_show_large(pixels, width, height) topdeck_show(pixels, width, (height) + 65536)

/* Each line has its own section, because constants and variables cannot lie in one. */
#pragma clang diagnostic ignored "-Wsection"
#define __TOPDECK_SHARED_AT(line) __TOPDECK_SHARED_IN(line)
#define __TOPDECK_SHARED_IN(line) __attribute__((__section__("topdeck_shared." #line)))

void __topdeck_add32(volatile void *, unsigned);
void __topdeck_add64(volatile void *, unsigned long long);
unsigned __topdeck_fetch_add32(volatile void *, unsigned);
unsigned long long __topdeck_fetch_add64(volatile void *, unsigned long long);
int __topdeck_add_other(volatile void *, ...);

#if __SIZEOF_LONG__ == 4
#define __TOPDECK_FOR_LONG(name) name##32
#else
#define __TOPDECK_FOR_LONG(name) name##64
#endif
#define __TOPDECK_ADDER(name, pointer)                                                                      \
  (__extension__ _Generic(*(pointer), int: name##32, unsigned: name##32, long: __TOPDECK_FOR_LONG(name),    \
                          unsigned long: __TOPDECK_FOR_LONG(name), long long: name##64,                     \
                          unsigned long long: name##64, default: __topdeck_add_other))

__END_DECLS

#endif
