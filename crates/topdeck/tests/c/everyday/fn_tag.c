#include <stdio.h>
#include <stdint.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
typedef int (*fn)(int);
__attribute__((aligned(8))) int inc(int x) { return x + 1; }
__attribute__((aligned(8))) int dbl(int x) { return x * 2; }
__attribute__((aligned(8))) int neg(int x) { return -x; }
fn fs[] = { inc, dbl, neg };
uintptr_t v[3];
int main(void) { int z = rd(); for (int i = z; i < 3; i++) v[i] = (uintptr_t)fs[i] | 1; for (int i = z; i < 3; i++) { if ((v[i] & 3) == 1) printf("%d\n", ((fn)(v[i] & ~(uintptr_t)3))(10)); else puts("not a function"); } }
