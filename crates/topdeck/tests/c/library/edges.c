/* Results that C leaves open, and that programs come to rely on. */

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "cases.h"

static void scan_large_numbers(void) {
  static const char *const texts[] = {"2147483647",  "2147483648",          "-2147483649",          "4294967296",
                                      "-4294967295", "9223372036854775808", "-9223372036854775809", "70000",
                                      "-123456789012345678901234567890"};
  static const char *volatile formats[] = {"%d", "%u", "%lli", "%llx", "%hd"};
  for (unsigned i = 0; i < LENGTH(texts); i++) {
    int d, any;
    unsigned u, x;
    long long wide;
    unsigned long long widest;
    short narrow;
    errno = 0;
    sscanf(texts[i], "%d", &d);
    printf("%d:", errno);
    sscanf(texts[i], "%u", &u), sscanf(texts[i], "%i", &any), sscanf(texts[i], "%X", &x);
    sscanf(texts[i], "%lld", &wide), sscanf(texts[i], "%llu", &widest), sscanf(texts[i], "%hd", &narrow);
    printf(" %d %u %d %u %lld %llu %d", d, u, any, x, wide, widest, narrow);
    for (unsigned j = 0; j < LENGTH(formats); j++) {
      widest = 0;
      sscanf(texts[i], formats[j], &widest);
      printf(" %llx", widest);
    }
    putchar('\n');
  }
}

int main(void) {
  scan_large_numbers();
  for (int c = -128; c < 256; c += 3) {
    printf("%d %d %d %d %d %d %d ", isalnum(c), isalpha(c), isblank(c), iscntrl(c), isdigit(c), isgraph(c), islower(c));
    printf("%d %d %d %d %d ", isprint(c), ispunct(c), isspace(c), isupper(c), isxdigit(c));
    printf("%d %d\n", tolower(c), toupper(c));
  }
  static const int errors[] = {EINTR, EAGAIN, EEXIST, ENOTTY, EPIPE, EOVERFLOW, EILSEQ, -1, 1000};
  for (unsigned i = 0; i < LENGTH(errors); i++) puts(strerror(errors[i]));

  volatile int least = INT_MIN;
  volatile double huge = 1e10;
  int_fast16_t fast = 40000;
  printf("%d %ld %ld %lld\n", abs(least), lround(huge), lrint(-huge), llround(huge * huge));
  printf("%" PRIdFAST16 " %ld %+p\n", fast, (long)INT_FAST16_MAX, (void *)16);
  printf("%llx %x\n", __builtin_bit_cast(unsigned long long, nan("0x123")), __builtin_bit_cast(unsigned, nanf("9")));
  printf("%s %d %d\n", setlocale(LC_ALL, "POSIX"), setvbuf(stderr, NULL, 7, 0), isatty(0));
  printf("%d %ld %ld", fseek(stdin, 0, SEEK_SET), ftell(stdin), (long)lseek(0, 0, SEEK_END));
  printf(" %d %d", errno == ESPIPE, fscanf(stderr, "%*d"));

  char first[8], second[8];
  scanf("%7s %7s", first, second);
  printf(" %d %d\n", strcmp(first, "15"), strncmp(first, "!5", 2) > 0);
  fclose(stdin);
  printf("%d\n", getchar());
}
