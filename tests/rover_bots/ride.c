#include "tests/rover_bots/ride.h"

#include "client/runtime/player.h"
#include "common/base/random.h"
#include "server/games/games.h"

enum { IN_FLIGHT_LIMIT = 64 };

typedef struct Parcel {
  Text bytes;
  int64_t due_ms;
} Parcel;

const Map *ride_map(const char *members, ...) {
  va_list arguments;
  va_start(arguments, members);
  const char *text = formatted_list(members, arguments);
  va_end(arguments);
  return play_map_json(formatted("{'game': 'rover', %s}", text));
}

const Rules *ride_rules(const Map *map, const char *name) {
  Error error;
  return game_rules(map->game, name, &error);
}

int ride_runs_home(const Trial *trial) {
  const SeatResult *result = trial_result(trial, 0);
  ck_assert_msg(!result->fault, "%s", result->fault ? result->fault->reason : "");
  int home = 0;
  for (int i = 0; i < trial_setup(trial)->map->facts.runs; i++)
    home += result->runs[i].success;
  return home;
}

int ride_with(const Ride *ride, Rider *rider, void *context) {
  Trial *trial =
      trial_create(&(TrialSetup){ride->map, ride_rules(ride->map, ride->rules), ride->seed,
                                 .latency_ms = ride->latency_ms, .labels = {"rider"}});
  Random random = random_seeded(ride->seed, 1);
  Parcel parcels[IN_FLIGHT_LIMIT] = {0};
  size_t sent = 0;
  size_t delivered = 0;
  trial_start(trial);
  for (int64_t clock_ms = 0; !trial_ended(trial); clock_ms += ROVER_STEP_MS) {
    for (; delivered < sent && parcels[delivered % IN_FLIGHT_LIMIT].due_ms < clock_ms;
         delivered++) {
      trial_receive(trial, 0, text_span(&parcels[delivered % IN_FLIGHT_LIMIT].bytes));
      text_free(&parcels[delivered % IN_FLIGHT_LIMIT].bytes);
    }
    trial_advance(trial, clock_ms);
    Text *output = trial_output(trial, 0);
    if (!output->length)
      continue;
    Parcel *parcel = &parcels[sent++ % IN_FLIGHT_LIMIT];
    rider(context, text_span(output), &parcel->bytes);
    text_truncate(output, 0);
    bool late = random_between(&random, 1, 100) <= ride->late_percent;
    parcel->due_ms = clock_ms + (late ? random_between(&random, ROVER_STEP_MS, LATE_MS) : 0);
  }
  for (size_t i = 0; i < IN_FLIGHT_LIMIT; i++)
    text_free(&parcels[i].bytes);
  int home = ride_runs_home(trial);
  trial_free(trial);
  return home;
}

static void ask_player(void *context, Span received, Text *commands) {
  Player *player = context;
  Error error;
  if (!player_receive(player, received, &error))
    ck_abort_msg("%s", error.message);
  text_add_span(commands, text_span(&player->link.out));
  text_truncate(&player->link.out, 0);
}

int ride_champion(const Ride *ride) {
  Player player = {.strategy_name = "champion", .link = {.seed = ride->seed}};
  int home = ride_with(ride, ask_player, &player);
  player_free(&player);
  return home;
}
