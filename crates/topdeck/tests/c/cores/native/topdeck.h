/* <topdeck.h> for a native build of a program that never reads its own writes before a barrier. */

#define TOPDECK_SHARED
#define topdeck_core() 0
#define topdeck_cores() 1
#define topdeck_barrier() (void)0
#define topdeck_show(pixels, width, height) (void)0
#define topdeck_atomic_add __sync_fetch_and_add
#define topdeck_atomic_fetch_add __sync_fetch_and_add
#define topdeck_show_large topdeck_show
