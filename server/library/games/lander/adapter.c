#include "server/games/lander/world.h"
#include "server/library/features.h"
#include "server/library/games/lander/senses.h"

typedef struct Flight {
  LanderWorld world;
  Vec velocity_before;
} Flight;

static const char *const columns[] = {"result", "time_ms", "x",    "y",    "vx",
                                      "vy",     "fuel",    "tilt", "power"};
static const char *const constants[] = {"push",     "fuel_share", "fuel_flow", "turn_rate",
                                        "turn_lag", "power_rate", "drag",      "wind"};

static void prepare(PreparedMap *prepared) {
  const LanderMap *map = prepared->map;
  Text told = {0};
  lander_put_mission(&told, &map->mission);
  prepared->tables = NEW(LanderChart, 1);
  prepared->state_size = sizeof(Flight);
  lander_chart_read(prepared->tables, text_span(&told), &(Error){0});
  text_free(&told);
}

static void release(void *tables) {
  lander_mission_free(&((LanderChart *)tables)->mission);
  free(tables);
}

static void reset(const PreparedMap *prepared, void *state, uint64_t seed, int run) {
  (void)run;
  Flight *flight = state;
  lander_world_reset(&flight->world, prepared->map, seed);
  flight->velocity_before = flight->world.state.velocity;
}

static bool step(const PreparedMap *prepared, void *state, const double *actions,
                 SyrtisStatus *status) {
  const LanderChart *chart = prepared->tables;
  Flight *flight = state;
  LanderWorld *world = &flight->world;
  flight->velocity_before = world->state.velocity;
  bool flies =
      lander_world_step(world, prepared->map, lander_controls_for(&chart->mission, actions));
  status->time_ms = world->time_ms;
  if (flies)
    return true;
  status->outcome = (int32_t)world->outcome;
  status->scores[0] = lander_world_score(world, prepared->map);
  status->success = world->outcome == LANDER_LANDED;
  status->truncated = world->outcome == LANDER_TIMEOUT;
  return false;
}

/* It rises as the rocket nears a pad, slows and turns upright, so a near miss beats a wild one. */
static double value(const PreparedMap *prepared, const void *state) {
  const LanderMap *map = prepared->map;
  const LanderWorld *world = &((const Flight *)state)->world;
  const LanderPad *pad;
  Vec way = lander_chart_to_pad(prepared->tables, world->state.position, &pad);
  way.x = greater(fabs(way.x) - (pad->right - pad->left) / 4, 0);
  double worth = -0.15 * sqrt(vec_length(way)) - 0.5 * sqrt(vec_length(world->state.velocity)) -
                 fabs(world->state.controls.tilt) * (1.0 / 90);
  if (world->outcome != LANDER_LANDED)
    return worth;
  double score = lander_world_score(world, map);
  double scale = map->mission.goal == LANDER_SOONEST ? score + 1000 : map->mission.start.fuel;
  return worth + 4 - score / scale;
}

static Vec vec_as_printed(Vec value, int decimals) {
  return (Vec){as_printed(value.x, decimals), as_printed(value.y, decimals)};
}

static void round_vec(Vec *value) {
  *value = (Vec){round(value->x), round(value->y)};
}

static void observe(const PreparedMap *prepared, const void *state, int seat, void *scratch,
                    float *observation) {
  (void)seat;
  (void)scratch;
  const LanderChart *chart = prepared->tables;
  const Flight *flight = state;
  LanderState seen = flight->world.state;
  Vec before = flight->velocity_before;
  if (chart->mission.whole_numbers) {
    round_vec(&seen.position);
    round_vec(&seen.velocity);
    round_vec(&before);
    seen.fuel = round(seen.fuel);
  }
  const int decimals = LANDER_STATE_DECIMALS;
  seen = (LanderState){
      vec_as_printed(seen.position, decimals),
      vec_as_printed(seen.velocity, decimals),
      as_printed(seen.fuel, decimals),
      {as_printed(seen.controls.tilt, decimals), as_printed(seen.controls.power, decimals)}};
  lander_sense(chart, flight->world.time_ms, &seen, vec_as_printed(before, decimals), observation);
}

const Adapter lander_adapter = {
    .game = {.name = "lander",
             .seats = 1,
             .observation_size = LANDER_OBSERVATION_SIZE,
             .action_size = 2,
             .outcomes = {lander_outcome_names, LANDER_TIMEOUT + 1},
             .columns = NAMES(columns),
             .constants = NAMES(constants)},
    .steps_per_map = 4000,
    .prepare = prepare,
    .release = release,
    .reset = reset,
    .step = step,
    .value = value,
    .observe = observe,
    .model = &lander_model,
};
