/* What a program is started with: the host's strings, or else those that were built into the deck. */

#pragma once

/* Each call makes its own list. They claim to be `const`, so that LLVM drops the calls of a program that ignores its
 * arguments. That is safe because all they change is the state of the library's own heap, which is never inlined. */
#define DROPPED_IF_UNUSED __attribute__((const, noinline))

DROPPED_IF_UNUSED int __topdeck_argument_count(void);
DROPPED_IF_UNUSED char **__topdeck_arguments(void);
DROPPED_IF_UNUSED char **__topdeck_first_environment(void);
