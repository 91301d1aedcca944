#include "server/results/merge.h"
#include "server/support/paths.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct Settings {
  const char *store;
} Settings;

static const Option options[] = {
    {"store", 0, OPTION_STRING, offsetof(Settings, store), "OUT",
     "the store to add to; it is created if it is missing", 0, 0},
    {0},
};

/* A pattern such as *.db takes in the target too. */
static StringList without_target(const StringList *operands, const char *target) {
  StringList sources = {0};
  char *real_target = path_resolve(target);
  for (size_t i = 0; i < operands->count; i++) {
    char *real = path_resolve(operands->items[i]);
    if (strcmp(real, real_target) != 0 || access(real, F_OK))
      string_list_add(&sources, operands->items[i]);
    free(real);
  }
  free(real_target);
  return sources;
}

static int run(void *given, const StringList *operands, Error *error) {
  const Settings *settings = given;
  if (!settings->store || !operands->count)
    return USAGE(error, "give --store OUT and at least one store to add to it");
  StringList sources = without_target(operands, settings->store);
  bool is_new = access(settings->store, F_OK) != 0;
  Store *target = store_open(settings->store, STORE_WRITE, error);
  int64_t added = 0;
  bool ok = target && store_merge(target, &sources, &added, error);
  store_close(target);
  free((void *)sources.items);
  if (ok)
    fprintf(stderr, "%s: added %" PRId64 " results\n", settings->store, added);
  else if (is_new)
    unlink(settings->store);
  return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command merge_command = {
    .name = "merge",
    .operands = "--store OUT IN...",
    .summary = "Join the stores of a tournament's shards.",
    .details = "Merging a store again changes nothing. Stores with other rules, another secret "
               "seed, or another\n"
               "entry or map under the same name are refused, and OUT is left as it was. A hosted "
               "round can\n"
               "only be copied, into a new store.",
    .examples = "syrtis merge --store league.db shard-*.db",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .run = run,
};
