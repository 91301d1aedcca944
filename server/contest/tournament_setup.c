#include "common/base/alloc.h"
#include "server/contest/entry_rules.h"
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

void tournament_hide_outputs(TournamentPlan *plan) {
  Secrets *secrets = &plan->entries.secrets;
  if (plan->record)
    secrets_add(secrets, plan->record);
  if (!plan->store)
    return;
  char *store = path_resolve(plan->store);
  plan->install_folder = alloc_format("%s.entries", store);
  secrets_add_store(secrets, store);
  secrets_add(secrets, plan->install_folder);
  free(store);
}

static int by_label(const void *a, const void *b) {
  return strcmp(((const Bot *)a)->label, ((const Bot *)b)->label);
}

bool tournament_examine_entries(TournamentPlan *plan, bool dry_run, Error *error) {
  EntryList *entries = &plan->entries;
  qsort(plan->bots.bots, plan->bots.count, sizeof(Bot), by_label);
  entry_rules_hide_maps(&entries->secrets, &plan->maps);
  entries->options.folder = dry_run ? NULL : plan->install_folder;
  if (!entry_list_init(entries, &plan->bots, error))
    return false;
  plan->watch = program_watch_create(entries);
  EventLoop *loop = event_loop_create();
  bool ok = entry_list_advance(entries, loop, dry_run ? ENTRY_READY : ENTRY_FROZEN, NULL, error);
  event_loop_free(loop);
  return ok;
}
