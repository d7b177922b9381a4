#ifndef _MTG_H
#define _MTG_H

/* The names that sbite0138's back end gives to Output, AInput and BInput. <topdeck.h> has more. */

#ifdef __cplusplus
extern "C" {
#endif

void __mtg_output(int);
int __mtg_input_a(void);
int __mtg_input_b(void);

#ifdef __cplusplus
}
#endif

#endif
