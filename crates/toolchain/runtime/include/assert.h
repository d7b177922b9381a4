/* No include guard: each inclusion follows NDEBUG anew. */

#include <bits/common.h>

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
/* The message costs no cards: the simulator prints it, with the function and line, when it runs from source. */
#define assert(...) \
  ((__VA_ARGS__) ? (void)0 : (__topdeck_raise_abort(), __topdeck_abort("assertion failed: " #__VA_ARGS__)))
#endif

#if !defined __cplusplus && __STDC_VERSION__ >= 201112L && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif

__BEGIN_DECLS
void __topdeck_raise_abort(void);
__NORETURN void __topdeck_abort(const char *);
__END_DECLS
