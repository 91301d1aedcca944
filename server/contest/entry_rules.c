#include "server/contest/entry_rules.h"

#include "common/base/alloc.h"

#include <unistd.h>

static bool agree_on_cpu_limit(const JobOptions *options, const MapList *maps, Store *store,
                               Error *error) {
  double limit_s = job_launch_options(options, maps->maps[0]).limits.cpu_s;
  for (size_t i = 1; i < maps->count; i++)
    if (job_launch_options(options, maps->maps[i]).limits.cpu_s != limit_s)
      return store_agree(store, "cpu-limit", "as each map says", error);
  return store_agree_number(store, "cpu-limit", limit_s, error);
}

bool entry_rules_agree(const JobOptions *options, bool confined, const MapList *maps, Store *store,
                       Error *error) {
  const ProcessLimits *limits = &options->launch.limits;
  return store_agree(store, "confined", confined ? "yes" : "no", error) &&
         store_agree(store, "stdio", options->launch.stdio ? options->launch.stdio : "no", error) &&
         agree_on_cpu_limit(options, maps, store, error) &&
         store_agree_number(store, "memory-limit", (double)limits->memory_mb, error) &&
         store_agree_number(store, "process-limit", (double)limits->processes, error) &&
         store_agree_number(store, "output-limit", (double)limits->output_mb, error);
}

void entry_rules_hide_maps(Secrets *secrets, const MapList *maps) {
  for (size_t i = 0; i < maps->count; i++) {
    const MapFiles *files = &maps->maps[i]->files;
    if (!access(maps->operands[i], F_OK))
      secrets_add(secrets, maps->operands[i]);
    for (size_t k = 0; files->folder && k < files->count; k++) {
      char *path = alloc_format("%s/%s", files->folder, files->attachments[k].path);
      secrets_add(secrets, path);
      free(path);
    }
  }
}
