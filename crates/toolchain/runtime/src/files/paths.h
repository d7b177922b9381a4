/* What the functions of paths do, without errno or a word from the host. Each gives an errno or 0. */

#pragma once

#include <stdbool.h>
#include <sys/stat.h>

static int describe_path(int folder, const char *path, struct stat64 *status, bool follows_link);
static int make_folder(int folder, const char *path, mode_t mode);
/* The reply to HOST_STATUS. */
static void receive_status(struct stat64 *status);
