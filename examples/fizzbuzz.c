// topdeck run examples/fizzbuzz.c
#include <stdio.h>

int main(void) {
  for (unsigned n = 1; n <= 100; n++) {
    if (n % 15 == 0) puts("FizzBuzz");
    else if (n % 3 == 0) puts("Fizz");
    else if (n % 5 == 0) puts("Buzz");
    else printf("%u\n", n);
  }
}
