#include <stdio.h>
#include <math.h>
static int rd(void) { int x = 0; scanf("%d", &x); return x; }
typedef void (*handler)(int);
#define H_DEFAULT ((handler)0)
#define H_IGNORE ((handler)1)
#define H_HOLD ((handler)2)
void on_key(int k) { printf("key %d\n", k); }
handler table[] = { on_key, H_IGNORE, H_HOLD, H_DEFAULT };
int main(void) { for (int i = rd(); i < 4; i++) { handler h = table[i]; if (h == H_DEFAULT) puts("default"); else if (h == H_IGNORE) puts("ignore"); else if (h == H_HOLD) puts("hold"); else h(i); } }
