#include "server/process/entries/secrets.h"

#include "common/base/alloc.h"
#include "server/maps/map_source.h"
#include "server/referee/recording/recording.h"
#include "server/support/file.h"
#include "server/support/signatures.h"

void secrets_add(Secrets *secrets, const char *path) {
  Strings *list = &secrets->paths;
  char *real = path_resolve(path);
  size_t place = strings_search(list, real);
  strings_take(list, real);
  memmove((void *)&list->items[place + 1], (void *)&list->items[place],
          (list->count - 1 - place) * sizeof(char *));
  list->items[place] = real;
}

void secrets_add_store(Secrets *secrets, const char *path) {
  static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
  char *store = path_resolve(path);
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    char *part = alloc_format("%s%s", store, endings[i]);
    secrets_add(secrets, part);
    free(part);
  }
  free(store);
}

void secrets_add_shipped(Secrets *secrets) {
  static const char *const beside[] = {"../share/syrtis/maps", "../maps", "../../maps"};
  for (size_t i = 0; i < COUNT_OF(beside); i++) {
    char *folder = file_beside_program(beside[i]);
    if (file_is_folder(folder))
      secrets_add(secrets, folder);
    free(folder);
  }
  secrets_add(secrets, "/usr/share/syrtis/maps");
  secrets_add(secrets, "/usr/local/share/syrtis/maps");
}

void secrets_free(Secrets *secrets) {
  strings_free(&secrets->paths);
}

static bool is_own(const char *secret, const char *own) {
  return own && path_is_within(own, secret);
}

bool secrets_cover(const Secrets *secrets, const char *path, const char *own) {
  bool covered = false;
  char *above = alloc_string(path);
  for (char *end = strchr(above, '\0'); !covered && end; end = strrchr(above, '/')) {
    *end = '\0';
    covered = strings_have_sorted(&secrets->paths, above) && !is_own(above, own);
  }
  free(above);
  return covered;
}

void secrets_under(const Secrets *secrets, const char *folder, const char *own, Strings *found) {
  const Strings *list = &secrets->paths;
  char *start = alloc_format("%s/", folder);
  for (size_t i = strings_search(list, start);
       i < list->count && path_is_within(list->items[i], folder); i++)
    if (!is_own(list->items[i], own))
      strings_add(found, list->items[i]);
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
