/* errno and its messages, which are worded as Linux words them. */

#include <errno.h>
#include <string.h>

#include "primitives.h"
#include "stdio/print.h"

int *__errno_location(void) {
  static int number;
  return &number;
}

static char *unknown_error(int number) {
  static char text[sizeof "Unknown error -2147483648"];
  __topdeck_print_to_string(text);
  __topdeck_print_string("Unknown error ");
  __topdeck_print_int(number);
  __topdeck_print_end();
  return text;
}

char *strerror(int number) {
  enum { LAST_ON_LINUX = 133 };
  switch (number) {
    case 0: return "Success";
    case EPERM: return "Operation not permitted";
    case ENOENT: return "No such file or directory";
    case EINTR: return "Interrupted system call";
    case EIO: return "Input/output error";
    case E2BIG: return "Argument list too long";
    case EBADF: return "Bad file descriptor";
    case EAGAIN: return "Resource temporarily unavailable";
    case ENOMEM: return "Cannot allocate memory";
    case EACCES: return "Permission denied";
    case EFAULT: return "Bad address";
    case EBUSY: return "Device or resource busy";
    case EEXIST: return "File exists";
    case EINVAL: return "Invalid argument";
    case ENOTTY: return "Inappropriate ioctl for device";
    case ENOSPC: return "No space left on device";
    case ESPIPE: return "Illegal seek";
    case EPIPE: return "Broken pipe";
    case EDOM: return "Numerical argument out of domain";
    case ERANGE: return "Numerical result out of range";
    case ENOSYS: return "Function not implemented";
    case EOVERFLOW: return "Value too large for defined data type";
    case EILSEQ: return "Invalid or incomplete multibyte or wide character";
  }
  if (number > 0 && number <= LAST_ON_LINUX) __topdeck_abort("strerror knows only the numbers that <errno.h> names");
  return unknown_error(number);
}
