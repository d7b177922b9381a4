/* Printing to a descriptor. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "stdio/format.h"

int vdprintf(int descriptor, const char *restrict format, va_list arguments) {
  char *text;
  int length = vasprintf(&text, format, arguments);
  if (length < 0) return -1;
  length = (int)write(descriptor, text, (size_t)length);
  free(text);
  return length;
}

int dprintf(int descriptor, const char *restrict format, ...) { RETURN_WITH_ARGUMENTS(vdprintf, descriptor, format); }
