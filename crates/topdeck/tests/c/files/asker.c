/* Stands for a deck that was written by hand. It puts whatever questions its input lists, and prints the answers. */

#include <stdio.h>

#define QUESTION(number) unsigned long long ask_##number(unsigned long long) __asm__("__topdeck_ask_" #number);
QUESTION(22) QUESTION(23) QUESTION(24) QUESTION(25) QUESTION(26)

int main(void) {
  unsigned long long number;
  for (int question; scanf("%d %llu", &question, &number) == 2;) {
    if (question == 22) ask_22(number);
    if (question == 23) printf("call %llu\n", ask_23(number));
    if (question == 24) printf("reply %llu\n", ask_24(number));
    if (question == 25) printf("byte %llu\n", ask_25(number));
    if (question == 26) ask_26(number);
  }
}
