#include "server/contest/season/plan.h"

#include "common/base/alloc.h"
#include "server/contest/entry_rules.h"
#include "server/contest/season/versions.h"
#include "server/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static bool check_one_game(const MapList *list, const Map *first, Error *error) {
  for (size_t i = 0; i < list->count; i++)
    if (list->maps[i]->game != first->game || list->maps[i]->facts.seats != first->facts.seats)
      return FAIL(error, "a season is of one game and one number of seats, but %s differs from %s",
                  list->operands[i], first->name);
  return true;
}

bool season_plan_open_maps(SeasonPlan *plan, const StringList *daily, const StringList *final,
                           Error *error) {
  const MapList *maps = &plan->daily_maps.samples;
  return map_pool_open(&plan->daily_maps, daily, error) &&
         (final->count ? map_pool_open(&plan->final_maps, final, error)
                       : map_pool_open_unseen(&plan->final_maps, &plan->daily_maps, error)) &&
         check_one_game(maps, maps->maps[0], error) &&
         check_one_game(&plan->final_maps.samples, maps->maps[0], error) &&
         play_options_settle(plan->play, maps->maps, maps->count, error);
}

static bool take_folder(SeasonPlan *plan, const char *store_path, Error *error) {
  if (!file_make_folder(plan->folder, error))
    return false;
  plan->lock = open(plan->folder, O_RDONLY | O_CLOEXEC);
  if (plan->lock < 0 || fchmod(plan->lock, S_IRWXU))
    return FAIL(error, "%s: %s", plan->folder, strerror(errno));
  return !flock(plan->lock, LOCK_EX | LOCK_NB) ||
         FAIL(error,
              "%s: this season is being served already; to change its teams or its deadline, leave "
              "out the maps",
              store_path);
}

static bool install_rungs(SeasonPlan *plan, EventLoop *loop, Error *error) {
  EntryList *rungs = &plan->rungs;
  bool ok = entry_list_init(rungs, &plan->rung_bots, error) &&
            entry_list_advance(rungs, loop, ENTRY_READY, NULL, error);
  for (const Bot *bot = plan->rung_bots.bots; ok && bot < plan->rung_bots.bots + rungs->count;
       bot++)
    ok = !bot->refusal ||
         FAIL(error, "%s cannot play: %s", span_quote(span_of(bot->label)).text, bot->refusal);
  return ok;
}

bool season_plan_prepare_folder(SeasonPlan *plan, EventLoop *loop, const char *store_path,
                                Error *error) {
  char *store = path_resolve(store_path);
  plan->folder = alloc_format("%s.season", store);
  plan->rungs.options.folder = plan->rung_folder = alloc_format("%s/rungs", plan->folder);
  plan->build_folder = alloc_format("%s/builds", plan->folder);
  plan->recording_folder = alloc_format("%s/recordings", plan->folder);
  plan->uploads.folder = alloc_format("%s/uploads", plan->folder);
  Secrets *secrets = &plan->rungs.secrets;
  secrets_add_store(secrets, store);
  secrets_add(secrets, plan->folder);
  entry_rules_hide_maps(secrets, &plan->daily_maps.samples);
  entry_rules_hide_maps(secrets, &plan->final_maps.samples);
  free(store);
  if (!take_folder(plan, store_path, error) || !file_make_folder(plan->uploads.folder, error) ||
      !install_rungs(plan, loop, error))
    return false;
  uploads_tidy(&plan->uploads);
  plan->builds = plan->rungs.options;
  plan->builds.folder = plan->build_folder;
  plan->builds.jobs = BUILDS_AT_ONCE;
  return true;
}

static bool enrol_rungs(SeasonPlan *plan, Store *store, Error *error) {
  plan->rung_entries = NEW(int64_t, plan->rungs.count);
  bool ok = true;
  for (size_t i = 0; ok && i < plan->rungs.count; i++) {
    const Entry *rung = &plan->rungs.entries[i];
    ok = season_enrol_bot(store, rung->bot->label, rung->fingerprint.hex, &plan->rung_entries[i],
                          error);
  }
  return ok && season_set_rungs(store, plan->rung_entries, plan->rungs.count, error);
}

bool season_plan_enrol(SeasonPlan *plan, Store *store, Error *error) {
  const MapList *maps = &plan->daily_maps.samples;
  plan->uploads.store = store;
  plan->uploads.terms = &plan->results.terms;
  SeasonTerms terms;
  /* A finished season is only shown, whatever has become of its rules and bots. */
  return season_terms_read(store, &terms, error) &&
         (terms.finished ||
          (store_agree(store, "game", maps->maps[0]->game->name, error) &&
           play_options_agree(plan->play, maps->maps, maps->count, store, error) &&
           store_agree_number(store, "trial-time", plan->play->pace.total_think_s, error) &&
           entry_rules_agree(plan->job, true, maps, store, error) &&
           map_pool_enrol(&plan->daily_maps, store, STAGE_RATED, error) &&
           map_pool_enrol(&plan->daily_maps, store, STAGE_UNRATED, error) &&
           enrol_rungs(plan, store, error))) &&
         season_results_read(&plan->results, store, error);
}

void season_plan_free(SeasonPlan *plan) {
  season_results_free(&plan->results);
  entry_list_free(&plan->rungs);
  bot_list_free(&plan->rung_bots);
  map_pool_free(&plan->daily_maps);
  map_pool_free(&plan->final_maps);
  char *owned[] = {plan->folder, plan->rung_folder, plan->build_folder, plan->recording_folder,
                   plan->uploads.folder};
  for (size_t i = 0; i < COUNT_OF(owned); i++)
    free(owned[i]);
  free(plan->rung_entries);
  if (plan->lock > 0)
    close(plan->lock);
}
