#include "server/games/lander/world.h"

#include "common/base/alloc.h"
#include "common/base/random.h"
#include "common/games/lander/messages.h"

/* Streams of the trial's seed. Each gust takes its own, from FIRST_GUST on. */
enum { ROCKET_STREAM, FIRST_GUST_STREAM };

static LanderPhysics vary_rocket(const LanderMap *map, uint64_t seed) {
  LanderPhysics physics = map->mission.physics;
  Random random = random_seeded(seed, ROCKET_STREAM);
  double *varied[] = {&physics.thrust, &physics.fuel_flow, &physics.turn_rate, &physics.turn_lag,
                      &physics.drag};
  for (size_t i = 0; i < COUNT_OF(varied); i++)
    *varied[i] *= 1 + random_uniform(&random, -map->spread, map->spread);
  return physics;
}

static double gust_strength(const LanderFlight *flight, double index) {
  Random random = random_seeded(flight->seed, FIRST_GUST_STREAM + (uint64_t)index);
  return random_uniform(&random, -flight->map->gust, flight->map->gust);
}

static double wind_at(const LanderFlight *flight, int64_t time_ms) {
  double index, part = modf((double)time_ms / 1000 / flight->map->gust_period, &index);
  double eased = part * part * (3 - 2 * part);
  return flight->map->mission.physics.wind + gust_strength(flight, index) * (1 - eased) +
         gust_strength(flight, index + 1) * eased;
}

void *lander_flight_open(const void *map, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules;
  LanderFlight *flight = NEW(LanderFlight, 1);
  *flight = (LanderFlight){.map = map, .table = table, .seed = seed};
  LanderMission told = flight->map->mission;
  told.physics = flight->physics = vary_rocket(map, seed);
  flight->state = told.start;
  Text *message = table_message(table, 0);
  text_put_word(message, "I");
  lander_put_mission(message, &told);
  table_send(table, 0);
  return flight;
}

void lander_flight_start(void *world, int run) {
  (void)run;
  LanderFlight *flight = world;
  flight->helm.asked = flight->state.controls;
}

static bool take_commands(LanderFlight *flight, int64_t step) {
  for (Span command; table_next_command(flight->table, 0, &command);) {
    const char *cause =
        lander_helm_command(&flight->helm, &flight->map->mission, &flight->state, step, command);
    if (cause) {
      table_reject(flight->table, 0, command, cause);
      return false;
    }
  }
  lander_helm_settle(&flight->helm, &flight->map->mission, step);
  return true;
}

static void fly(LanderFlight *flight, int64_t now) {
  const LanderMission *mission = &flight->map->mission;
  LanderState *state = &flight->state;
  Vec from = state->position;
  flight->physics.wind = wind_at(flight, now);
  lander_step(&flight->physics, state, flight->helm.asked, lander_step_seconds(mission));
  flight->outcome = lander_judge(mission, from, state);
  flight->distance += fabs(state->position.x - from.x);
  double lap = lander_lap(&flight->physics);
  if (lap > 0 && flight->outcome != LANDER_LOST) {
    double laps = floor(state->position.x / lap);
    state->position.x -= laps * lap;
    flight->laps += (int64_t)laps;
  }
  if (flight->outcome == LANDER_FLYING && now >= mission->time_limit_ms)
    flight->outcome = LANDER_TIMEOUT;
}

static double score(const LanderFlight *flight) {
  const LanderMission *mission = &flight->map->mission;
  double failure = lander_failure_score(mission);
  if (flight->outcome != LANDER_LANDED)
    return failure;
  return mission->goal == LANDER_SOONEST ? lesser(flight->distance, failure - 1)
                                         : mission->start.fuel - flight->state.fuel;
}

static void end_flight(const LanderFlight *flight) {
  bool landed = flight->outcome == LANDER_LANDED;
  const LanderState *state = &flight->state;
  Text *message = table_message(flight->table, 0);
  text_put_word(message, landed ? "L" : "F");
  text_put_integer(message, table_now(flight->table));
  lander_put_state(message, state, flight->map->mission.whole_numbers);
  text_put_word(message, lander_outcome_names[flight->outcome]);
  table_send(flight->table, 0);
  RunResult result = {.outcome = lander_outcome_names[flight->outcome],
                      .success = landed,
                      .score = score(flight),
                      .details = {{"fuel_left", state->fuel},
                                  {"distance", flight->distance},
                                  {"horizontal_speed", state->velocity.x},
                                  {"vertical_speed", state->velocity.y}}};
  table_end_run(flight->table, &result);
}

static void send_telemetry(const LanderFlight *flight) {
  LanderTelemetry telemetry = {table_now(flight->table), flight->state, flight->helm.asked,
                               flight->helm.late_steps};
  Text *message = table_message(flight->table, 0);
  text_put_word(message, "T");
  lander_put_telemetry(message, &telemetry, flight->map->mission.whole_numbers);
  table_prompt(flight->table, 0);
}

int64_t lander_flight_step(void *world) {
  LanderFlight *flight = world;
  int64_t now = table_now(flight->table), step_ms = flight->map->mission.step_ms;
  if (now > 0) {
    if (!take_commands(flight, now / step_ms - 1))
      return now;
    fly(flight, now);
  }
  if (flight->outcome == LANDER_FLYING)
    send_telemetry(flight);
  else
    end_flight(flight);
  lander_helm_release(&flight->helm, &flight->state);
  return now + step_ms;
}
