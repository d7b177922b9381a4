#include <stdio.h>
#include <time.h>
int main(void) { clock_t end = clock() + CLOCKS_PER_SEC / 10; while (clock() < end) {} puts("done"); }
