/* ftw and nftw. A folder is read whole before it is walked, so the walk holds no descriptor. */

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "files/descriptors.h"
#include "files/host.h"

struct tree_walk {
  char *path;
  int flags;
  dev_t device;
  /* One of these is null. */
  int (*visit)(const char *, const struct stat *, int, struct FTW *);
  int (*visit_plainly)(const char *, const struct stat *, int);
};

/* The folders that are being walked, which a link must not lead back into. */
struct walked_folder {
  const struct walked_folder *outer;
  dev_t device;
  ino_t inode;
};

static int visit_entry(const struct tree_walk *walk, const struct stat *status, int kind, struct FTW place) {
  if (walk->visit) return walk->visit(walk->path, status, kind, &place);
  return walk->visit_plainly(walk->path, status, kind == FTW_SLN ? FTW_NS : kind);
}

static int kind_of_entry(const struct tree_walk *walk, struct stat *status) {
  struct stat64 *whole = (struct stat64 *)status;
  if (!(walk->flags & FTW_PHYS ? lstat64 : stat64)(walk->path, whole))
    return S_ISDIR(status->st_mode) ? FTW_D : S_ISLNK(status->st_mode) ? FTW_SL : FTW_F;
  return lstat64(walk->path, whole) ? FTW_NS : FTW_SLN;
}

static int is_not_dots(const struct dirent *entry) { return strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."); }

static int walk_entry(struct tree_walk *walk, struct FTW place, const struct walked_folder *outer) {
  struct stat status;
  int kind = kind_of_entry(walk, &status);
  if (!outer && kind == FTW_NS) return -1;
  if (!outer) walk->device = status.st_dev;
  if (kind != FTW_NS && walk->flags & FTW_MOUNT && status.st_dev != walk->device) return 0;
  if (kind != FTW_D) return visit_entry(walk, &status, kind, place);
  for (const struct walked_folder *folder = outer; folder; folder = folder->outer)
    if (folder->device == status.st_dev && folder->inode == status.st_ino) return 0;

  struct dirent **entries;
  int count = scandir(walk->path, &entries, is_not_dots, NULL);
  if (count < 0) return errno == EACCES ? visit_entry(walk, &status, FTW_DNR, place) : -1;
  int result = walk->flags & FTW_DEPTH ? 0 : visit_entry(walk, &status, FTW_D, place);
  struct walked_folder folder = {outer, status.st_dev, status.st_ino};
  size_t length = strlen(walk->path), base = length + (walk->path[length - 1] != '/');
  for (int i = 0; i < count; free(entries[i++])) {
    if (result || (result = conclude(base + strlen(entries[i]->d_name) < PATH_MAX ? 0 : ENAMETOOLONG))) continue;
    walk->path[base - 1] = '/';
    strcpy(walk->path + base, entries[i]->d_name);
    result = walk_entry(walk, (struct FTW){(int)base, place.level + 1}, &folder);
  }
  free(entries);
  walk->path[length] = '\0';
  return !result && walk->flags & FTW_DEPTH ? visit_entry(walk, &status, FTW_DP, place) : result;
}

static int walk_folders(struct tree_walk *walk, const char *start) {
  size_t length = strlen(start);
  if (length >= PATH_MAX) return conclude(ENAMETOOLONG);
  if (walk->flags & ~(FTW_PHYS | FTW_MOUNT | FTW_DEPTH)) return conclude(EINVAL);
  if (!(walk->path = malloc(PATH_MAX))) return -1;
  strcpy(walk->path, start);
  while (length > 1 && walk->path[length - 1] == '/') walk->path[--length] = '\0';
  const char *slash = strrchr(walk->path, '/');
  int result = walk_entry(walk, (struct FTW){slash ? (int)(slash + 1 - walk->path) : 0, 0}, NULL);
  free(walk->path);
  return result;
}

int nftw(const char *start, int (*visit)(const char *, const struct stat *, int, struct FTW *), int, int flags) {
  return walk_folders(&(struct tree_walk){.flags = flags, .visit = visit}, start);
}

int ftw(const char *start, int (*visit)(const char *, const struct stat *, int), int) {
  return walk_folders(&(struct tree_walk){.visit_plainly = visit}, start);
}
