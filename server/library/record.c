/* An episode becomes a recording by being played again before the referee, as a bot would. */
#include "server/library/call.h"
#include "server/library/episode.h"
#include "server/referee/recording/recorder.h"

typedef struct Replay {
  SyrtisWorld world; /* in step with the trial, for the simple driver */
  Trial *trial;
  SyrtisModel *models[SYRTIS_SEAT_LIMIT];
  bool failed;
  Error *error;
} Replay;

static void on_failure(void *context, const Error *error) {
  Replay *replay = context;
  replay->failed = true;
  *replay->error = *error;
}

static bool answer(Replay *replay, int seat, const double *action) {
  SyrtisError error = {"out of memory"};
  SyrtisModel *model = replay->models[seat];
  Text *output = trial_output(replay->trial, seat);
  Span rest = text_span(output);
  bool fed = model != NULL;
  for (Span message; fed && wire_next(&rest, &message);)
    fed = syrtis_model_feed(model, message.data, message.length, &error) != SYRTIS_FAILED;
  text_truncate(output, 0);
  const char *reply = fed ? syrtis_model_reply(model, action, &error) : NULL;
  if (reply)
    trial_receive(replay->trial, seat, span_of(reply));
  return reply || FAIL(replay->error, "%s", error.message);
}

static bool play(Replay *replay, const double *actions, size_t steps) {
  const SyrtisGame *game = syrtis_map_game(replay->world.map);
  trial_start(replay->trial);
  for (size_t step = 0; step < steps && !trial_ended(replay->trial); step++) {
    const double *given = actions + step * (size_t)(replay->world.seats * game->action_size);
    double all[SYRTIS_SEAT_LIMIT * SYRTIS_ACTION_LIMIT];
    episode_complete_actions(&replay->world, given, all);
    episode_step(&replay->world, given);
    for (int seat = 0; seat < game->seats; seat++)
      if (!answer(replay, seat, all + seat * game->action_size))
        return false;
  }
  trial_fault(replay->trial, 0, FAULT_DISCONNECTED, "the episode was saved before its end");
  return true;
}

static bool record(const SyrtisWorld *world, const double *actions, size_t steps, const char *path,
                   Error *error) {
  const SyrtisMap *shared = world->map;
  Map map = *shared->map;
  if (!adapter_check_actions(shared->adapter, actions, steps * (size_t)world->seats, error) ||
      (map.facts.runs > 1 && !map_keep_run(&map, world->status.run, error)))
    return false;
  TrialSetup setup = {.map = &map,
                      .rules = shared->prepared.rules,
                      .seed = world->status.seed,
                      .lockstep = true,
                      .labels = {"policy", world->seats > 1 ? "policy" : "simple driver"}};
  Replay replay = {.world = {.seats = world->seats}, .trial = trial_create(&setup), .error = error};
  episode_start(&replay.world, shared, setup.seed, world->status.run, error);
  for (int seat = 0; seat < SYRTIS_SEAT_LIMIT; seat++)
    replay.models[seat] = syrtis_model_new(NULL);
  recorder_start(NULL, replay.trial, path, on_failure, &replay);
  bool played = play(&replay, actions, steps);
  trial_free(replay.trial);
  for (int seat = 0; seat < SYRTIS_SEAT_LIMIT; seat++)
    syrtis_model_free(replay.models[seat]);
  episode_release(&replay.world);
  return played && !replay.failed;
}

bool syrtis_world_record(const SyrtisWorld *world, const double *actions, size_t steps,
                         const char *path, SyrtisError *error) {
  BEGIN_CALL(error, false);
  return record(world, actions, steps, path, &call.error);
}
