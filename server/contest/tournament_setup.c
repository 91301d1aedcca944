#include "common/base/alloc.h"
#include "server/contest/pairings.h"
#include "server/contest/tournament.h"

#include <unistd.h>

bool tournament_count_trials(TournamentPlan *plan, Error *error) {
  const MapList *maps = &plan->maps;
  double trials = 0;
  for (size_t i = 0; i < maps->count; i++) {
    uint64_t pairings = pairing_count(plan->bots.count, maps->maps[i]);
    if (!pairings)
      return FAIL(error, "%s has two seats, and so needs two entries", maps->operands[i]);
    trials += (double)pairings * (double)plan->play->seeds;
  }
  plan->trial_count = trials <= TOURNAMENT_TRIAL_LIMIT ? (uint64_t)trials : 0;
  return trials <= TOURNAMENT_TRIAL_LIMIT ||
         FAIL(error, "that makes %.0f trials, more than the limit of %d", trials,
              TOURNAMENT_TRIAL_LIMIT);
}

static void list_secrets(TournamentPlan *plan) {
  Secrets *secrets = &plan->entries.secrets;
  for (size_t i = 0; i < plan->maps.count; i++) {
    const MapFiles *files = &plan->maps.maps[i]->files;
    if (!access(plan->maps.operands[i], F_OK))
      strings_take(&secrets->files, path_resolve(plan->maps.operands[i]));
    for (size_t k = 0; files->folder && k < files->count; k++) {
      char *path = alloc_format("%s/%s", files->folder, files->attachments[k].path);
      strings_take(&secrets->files, path_resolve(path));
      free(path);
    }
  }
  char *store = path_resolve(plan->store);
  static const char *const endings[] = {"", "-wal", "-shm", "-journal"};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    strings_take(&secrets->files, alloc_format("%s%s", store, endings[i]));
  plan->install_folder = strings_take(&secrets->claims, alloc_format("%s.entries", store));
  free(store);
  if (plan->record)
    strings_take(&secrets->claims, path_resolve(plan->record));
}

static int by_label(const void *a, const void *b) {
  return strcmp(((const Bot *)a)->label, ((const Bot *)b)->label);
}

bool tournament_examine_entries(TournamentPlan *plan, Error *error) {
  EntryList *entries = &plan->entries;
  qsort(plan->bots.bots, plan->bots.count, sizeof(Bot), by_label);
  bool has_strangers = false;
  for (size_t i = 0; i < plan->bots.count; i++)
    has_strangers |= !plan->bots.bots[i].built_in;

  list_secrets(plan);
  return (!has_strangers || (sandbox_init(&entries->sandbox, plan->shared,
                                          plan->options->launch.limits.output_mb, error) &&
                             (!entries->confined || sandbox_check(&entries->sandbox, error)))) &&
         entry_list_examine(entries, &plan->bots, error);
}
