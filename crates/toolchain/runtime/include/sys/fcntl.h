<<<<<<< HEAD
#ifndef _SYS_FCNTL_H
#define _SYS_FCNTL_H

#include <fcntl.h>

#endif
=======
#include <fcntl.h>
>>>>>>> 8877b0e (wip)
