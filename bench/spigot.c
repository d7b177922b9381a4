#include "io.h"

static int remainders[1500];

int main(void) {
  int terms = read_number() * 7 / 2, carry = 0;
  for (int i = 0; i < terms; i++) remainders[i] = 2000;
  for (; terms > 0; terms -= 14) {
    int sum = 0;
    for (int i = terms - 1; i > 0; i--) {
      sum = sum * i + remainders[i] * 10000;
      remainders[i] = sum % (2 * i - 1);
      sum /= 2 * i - 1;
    }
    int digits = carry + sum / 10000;
    for (int unit = 1000; unit; unit /= 10) putchar('0' + digits / unit % 10);
    carry = sum % 10000;
  }
  putchar('\n');
}
