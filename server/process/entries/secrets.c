#include "server/process/entries/secrets.h"

#include "common/base/alloc.h"
#include "server/maps/map_source.h"
#include "server/referee/recording/recording.h"
#include "server/support/file.h"
#include "server/support/signatures.h"

enum { OWN_FOLDER_FILE_LIMIT = 20000 };

void secrets_add_shipped(Secrets *secrets) {
  static const char *const beside[] = {"../share/syrtis/maps", "../maps", "../../maps"};
  for (size_t i = 0; i < COUNT_OF(beside); i++) {
    char *folder = file_beside_program(beside[i]);
    if (file_is_folder(folder))
      strings_take(&secrets->claims, path_resolve(folder));
    free(folder);
  }
  strings_add(&secrets->claims, "/usr/share/syrtis/maps");
  strings_add(&secrets->claims, "/usr/local/share/syrtis/maps");
}

void secrets_sort(Secrets *secrets) {
  strings_sort(&secrets->files);
  strings_sort(&secrets->claims);
}

void secrets_free(Secrets *secrets) {
  strings_free(&secrets->files);
  strings_free(&secrets->claims);
}

static bool is_listed(const Strings *sorted, const char *path) {
  size_t index = strings_search(sorted, path);
  return index < sorted->count && !strcmp(sorted->items[index], path);
}

static bool is_own(const char *claim, const Strings *programs) {
  for (size_t i = 0; i < programs->count; i++)
    if (path_is_within(programs->items[i], claim))
      return true;
  return false;
}

bool secrets_cover(const Secrets *secrets, const char *path, const Strings *programs) {
  bool covered = is_listed(&secrets->files, path);
  char *above = alloc_string(path);
  for (char *end = strchr(above, '\0'); !covered && end; end = strrchr(above, '/')) {
    *end = '\0';
    covered = is_listed(&secrets->claims, above) && !is_own(above, programs);
  }
  free(above);
  return covered;
}

void secrets_under(const Secrets *secrets, const char *folder, const Strings *programs,
                   Strings *found) {
  char *start = alloc_format("%s/", folder);
  const Strings *lists[] = {&secrets->files, &secrets->claims};
  for (size_t kind = 0; kind < COUNT_OF(lists); kind++) {
    const Strings *list = lists[kind];
    for (size_t i = strings_search(list, start);
         i < list->count && path_is_within(list->items[i], folder); i++)
      if (list == &secrets->files || !is_own(list->items[i], programs))
        strings_add(found, list->items[i]);
  }
  free(start);
}

bool secret_by_contents(const char *path) {
  const char *extension = path_extension(path);
  const char *dash = strrchr(basename(path), '-');
  if (!strcasecmp(extension, ".wrld") || (dash && path_name_is_among(dash, "-wal -shm -journal")))
    return true;
  if (strcasecmp(extension, ".json") != 0)
    return store_has_signature(path) || recording_has_signature(path);
  Map *map = map_open(path, &(Error){0});
  bool is_map = map != NULL;
  map_free(map);
  return is_map;
}

static WalkStep inspect(void *context, const char *path, const struct stat *status) {
  size_t *count = context;
  /* A socket or a pipe leads out of the sandbox, even when it is mounted read-only. */
  bool harmless = S_ISDIR(status->st_mode) || S_ISLNK(status->st_mode) ||
                  (S_ISREG(status->st_mode) && !secret_by_contents(path));
  return harmless && ++*count <= OWN_FOLDER_FILE_LIMIT ? WALK_ON : WALK_STOP;
}

static bool is_common_place(const char *folder) {
  char *home = path_resolve(getenv("HOME") ? getenv("HOME") : "/");
  struct stat status;
  bool common = path_is_within(home, folder) || stat(folder, &status) || status.st_mode & S_ISVTX ||
                path_name_is_among(folder, "/home /etc /usr /var /run /dev /proc /sys /opt /mnt");
  free(home);
  return common;
}

bool secrets_spare_folder(const Secrets *secrets, const char *folder, const Strings *programs) {
  if (is_common_place(folder) || secrets_cover(secrets, folder, programs))
    return false;
  Strings found = {0};
  secrets_under(secrets, folder, programs, &found);
  bool spared = !found.count && path_walk(folder, inspect, &(size_t){0});
  strings_free(&found);
  return spared;
}
