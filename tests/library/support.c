#include "tests/library/support.h"

void hear(Trial *trial, int seat, SyrtisModel *model) {
  SyrtisError error;
  Span rest = span_of(play_read(trial, seat));
  for (Span message; wire_next(&rest, &message);)
    if (!syrtis_model_feed(model, message.data, message.length, &error))
      ck_abort_msg("%s", error.message);
}

static void listen(Twins *twins) {
  for (int seat = 0; seat < twins->game->seats; seat++)
    hear(twins->trial, seat, twins->models[seat]);
}

void twins_start(Twins *twins, const char *map, const char *rules, uint64_t seed) {
  SyrtisError error;
  SyrtisMap *shared = syrtis_map_open(map, rules, &error);
  ck_assert_msg(shared, "%s", error.message);
  *twins = (Twins){.game = syrtis_map_game(shared), .map = *play_map(map)};
  twins->world = syrtis_world_new(shared, twins->game->seats, NULL);
  syrtis_map_free(shared);
  ck_assert(syrtis_world_reset(twins->world, seed, 0, NULL));
  ck_assert(map_keep_run(&twins->map, syrtis_world_status(twins->world)->run, &(Error){0}));
  twins->trial = play_start(&twins->map, rules, seed);
  for (int seat = 0; seat < twins->game->seats; seat++)
    twins->models[seat] = syrtis_model_new(NULL);
  listen(twins);
}

bool twins_step(Twins *twins, const double *actions) {
  for (int seat = 0; seat < twins->game->seats; seat++)
    play_send(
        twins->trial, seat,
        syrtis_model_reply(twins->models[seat], actions + seat * twins->game->action_size, NULL));
  listen(twins);
  const SyrtisStatus *status = syrtis_world_status(twins->world);
  if (!syrtis_world_step(twins->world, actions, NULL) ||
      trial_ended(twins->trial) != (status->terminated || status->truncated))
    ck_abort_msg("only one of the twins ended at %lld ms", (long long)status->time_ms);
  return !trial_ended(twins->trial);
}

void twins_free(Twins *twins) {
  play_free(twins->trial);
  syrtis_world_free(twins->world);
  for (int seat = 0; seat < SYRTIS_SEAT_LIMIT; seat++)
    syrtis_model_free(twins->models[seat]);
}

void vary_actions(const SyrtisGame *game, Random *random, double *actions, int count) {
  for (int i = 0; i < count * game->action_size; i++) {
    int choices = game->action_choices[i % game->action_size];
    if (!random_between(random, 0, 3))
      actions[i] =
          choices ? random_between(random, 0, choices - 1) : random_uniform(random, -1.2, 1.2);
  }
}

size_t name_index(SyrtisNames names, const char *name) {
  for (size_t i = 0; i < names.count; i++)
    if (!strcmp(names.names[i], name))
      return i;
  give_up("no name is %s", name);
}
