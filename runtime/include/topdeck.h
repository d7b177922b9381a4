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

__END_DECLS

#endif
