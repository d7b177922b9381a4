/* The locales differ only in their characters: ASCII in "C", and Unicode in "C.UTF-8". */

#pragma once

#include <stdbool.h>

/* Never set in a program that chooses no locale, where the optimiser then drops UTF-8 and Unicode's tables. */
static bool locale_is_unicode;
