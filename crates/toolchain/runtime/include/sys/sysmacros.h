#ifndef _SYS_SYSMACROS_H
#define _SYS_SYSMACROS_H

#include <sys/types.h>

/* The two parts of a device's number, as Linux packs them. */
static __inline unsigned __major(dev_t __device) {
  return (unsigned)((__device >> 8 & 0xfff) | (__device >> 44 << 12));
}

static __inline unsigned __minor(dev_t __device) {
  return (unsigned)((__device & 0xff) | (__device >> 20 & 0xffffff) << 8);
}

static __inline dev_t __makedev(dev_t __high, dev_t __low) {
  return (__low & 0xff) | (__high & 0xfff) << 8 | __low >> 8 << 20 | __high >> 12 << 44;
}

#define major(device) __major(device)
#define minor(device) __minor(device)
#define makedev(high, low) __makedev(high, low)

#endif
