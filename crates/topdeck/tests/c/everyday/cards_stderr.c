#include <stdio.h>
int main(void) { fputs("working...\n", stderr); puts("42"); }
