#include <stdio.h>
#include <stdint.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
struct rel { int32_t off; }; struct A { int x; struct rel r; } ; static int vals[5] = { 10, 20, 30, 40, 50 }; struct A a;
__attribute__((noinline)) void set(struct rel *r, void *t) { r->off = (char *)t - (char *)r; }
__attribute__((noinline)) void *get(struct rel *r) { return (char *)r + r->off; }
int main(void) { set(&a.r, vals + rd()); printf("%d\n", *(int *)get(&a.r)); }
