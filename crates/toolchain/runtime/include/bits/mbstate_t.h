#ifndef _BITS_MBSTATE_T_H
#define _BITS_MBSTATE_T_H

/* A character that is partly converted. */
typedef struct {
  int __count;
  unsigned __value;
} mbstate_t;

#endif
