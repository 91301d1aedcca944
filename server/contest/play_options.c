#include "server/contest/play_options.h"

#include "server/games/games.h"
#include "server/support/fingerprint.h"

#include <stdio.h>

enum { RULE_SIZE = 64 };

bool play_options_settle(PlayOptions *options, Map *const *maps, size_t count, Error *error) {
  if (options->lockstep && options->pace.speed > 0)
    return FAIL(error, "choose --lockstep or --speed, not both");
  if (options->pace.speed <= 0)
    options->pace.speed = 1;
  if (!options->seeds)
    options->seeds = 1;
  /* Among several games, the name need mean nothing to those that have one rule set. */
  bool rules_known = !options->rules || !count;
  for (size_t i = 0; i < count && !rules_known; i++)
    rules_known = game_rules(maps[i]->game, options->rules, error) != NULL;
  for (size_t i = 0; i < count && rules_known; i++)
    if (maps[i]->game->rules && !game_rules(maps[i]->game, options->rules, error))
      return false;
  return rules_known;
}

uint64_t seed_from_secret(uint64_t secret, const char *name, uint64_t number) {
  Text numbers = {0};
  text_put_integer(&numbers, (int64_t)secret);
  text_put_integer(&numbers, (int64_t)number);
  Digest digest = digest_start();
  digest_add(&digest, text_span(&numbers));
  if (name)
    digest_add(&digest, span_of(name));
  text_free(&numbers);
  return fingerprint_number(digest_finish(&digest));
}

static uint64_t trial_seed(const PlayOptions *options, const Map *map, uint64_t index) {
  if (options->seed_is_secret)
    return seed_from_secret(options->seed.value, map->name, index);
  Seed first = options->seed.given ? options->seed : map->recorded_seed;
  return (first.given ? first.value : 1) + index;
}

TrialSetup play_options_setup(const PlayOptions *options, const Map *map, uint64_t index) {
  Error ignored;
  const Rules *rules = game_rules(map->game, map->game->rules ? options->rules : NULL, &ignored);
  return (TrialSetup){.map = map,
                      .rules = !options->rules && map->recorded_rules ? map->recorded_rules : rules,
                      .seed = trial_seed(options, map, index),
                      .lockstep = options->lockstep || game_is_turn_based(map->game),
                      .latency_ms = options->latency_ms};
}

bool play_options_agree(const PlayOptions *options, Map *const *maps, size_t count, Store *store,
                        Error *error) {
  char clock[RULE_SIZE] = "lockstep";
  if (!options->lockstep)
    snprintf(clock, sizeof clock, "speed %.15g", options->pace.speed);
  char think_time[RULE_SIZE] = "as each map says";
  if (options->pace.think_s > 0)
    snprintf(think_time, sizeof think_time, "%.15g", options->pace.think_s);
  bool any_timed = false;
  for (size_t i = 0; i < count; i++)
    any_timed |= !game_is_turn_based(maps[i]->game);
  bool ok = (!any_timed || store_agree(store, "clock", clock, error)) &&
            store_agree_number(store, "latency", (double)options->latency_ms, error) &&
            store_agree(store, "think-time", think_time, error);
  for (size_t i = 0; ok && i < count; i++) {
    const Game *game = maps[i]->game;
    const Rules *rules = play_options_setup(options, maps[i], 0).rules;
    if (i && game == maps[i - 1]->game &&
        rules == play_options_setup(options, maps[i - 1], 0).rules)
      continue;
    char name[RULE_SIZE];
    snprintf(name, sizeof name, "%s" RULE_SET_SUFFIX, game->name);
    ok = !game->rules || store_agree(store, name, rules->name, error);
    snprintf(name, sizeof name, "%s" RULES_VERSION_SUFFIX, game->name);
    ok = ok && store_agree_number(store, name, game_rules_version(game), error);
  }
  return ok;
}

bool play_options_enrol_map(const PlayOptions *options, const Map *map, size_t position,
                            Store *store, Enrolled *enrolled, Error *error) {
  bool ok = store_enrol_map(store, map, position, enrolled, error);
  for (int64_t i = 0; ok && i < options->seeds; i++)
    ok = store_enrol_seed(store, map, trial_seed(options, map, (uint64_t)i), error);
  return ok;
}
