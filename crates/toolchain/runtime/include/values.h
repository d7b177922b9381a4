#ifndef _VALUES_H
#define _VALUES_H

#include <float.h>
#include <limits.h>

#define MINSHORT SHRT_MIN
#define MININT INT_MIN
#define MINLONG LONG_MIN
#define MAXSHORT SHRT_MAX
#define MAXINT INT_MAX
#define MAXLONG LONG_MAX
#define MINFLOAT FLT_MIN
#define MINDOUBLE DBL_MIN
#define MAXDOUBLE DBL_MAX
#define BITSPERBYTE CHAR_BIT
#ifndef MAXFLOAT
#define MAXFLOAT __FLT_MAX__
#endif

#endif
