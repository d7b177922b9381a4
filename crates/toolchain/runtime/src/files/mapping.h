/* What the rest of the library must do for files that are mapped with MAP_SHARED. */

#pragma once

#include "files/descriptors.h"

static bool has_shared_mappings;

/* The file has just been read into `read`, or written from `written`, and the other is null. A read takes what the
 * mappings hold, and a write goes to them too. */
static void match_mappings(struct open_file *file, unsigned char *read, const unsigned char *written, size_t length);

/* The file has just lost this part. */
static void clear_mappings(struct open_file *file, int64_t start, int64_t end);
