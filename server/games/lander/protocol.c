#include "server/games/lander/protocol.h"

#include "common/base/alloc.h"

void *lander_flight_open(const void *map, const Rules *rules, uint64_t seed, Table *table) {
  (void)rules;
  LanderFlight *flight = NEW(LanderFlight, 1);
  *flight = (LanderFlight){.map = map, .table = table};
  lander_world_reset(&flight->world, map, seed);
  LanderMission told = flight->map->mission;
  told.physics = flight->world.physics;
  Text *message = table_message(table, 0);
  text_put_word(message, "I");
  lander_put_mission(message, &told);
  table_send(table, 0);
  return flight;
}

void lander_flight_start(void *context, int run) {
  (void)run;
  LanderFlight *flight = context;
  flight->commands.asked = flight->world.asked;
}

static bool take_commands(LanderFlight *flight, int64_t step) {
  for (Span command; table_next_command(flight->table, 0, &command);) {
    const char *cause = lander_commands_take(&flight->commands, &flight->map->mission,
                                             &flight->world.state, step, command);
    if (cause) {
      table_reject(flight->table, 0, command, cause);
      return false;
    }
  }
  lander_commands_settle(&flight->commands, &flight->map->mission, step);
  return true;
}

static void end_flight(const LanderFlight *flight) {
  bool landed = flight->world.outcome == LANDER_LANDED;
  const LanderState *state = &flight->world.state;
  Text *message = table_message(flight->table, 0);
  text_put_word(message, landed ? "L" : "F");
  text_put_integer(message, table_now(flight->table));
  lander_put_state(message, state, flight->map->mission.whole_numbers);
  text_put_word(message, lander_outcome_names[flight->world.outcome]);
  table_send(flight->table, 0);
  RunResult result = {.outcome = lander_outcome_names[flight->world.outcome],
                      .success = landed,
                      .score = lander_world_score(&flight->world, flight->map),
                      .details = {{"fuel_left", state->fuel},
                                  {"distance", flight->world.distance},
                                  {"horizontal_speed", state->velocity.x},
                                  {"vertical_speed", state->velocity.y}}};
  table_end_run(flight->table, &result);
}

static void send_telemetry(const LanderFlight *flight) {
  LanderTelemetry telemetry = lander_world_observe(&flight->world);
  telemetry.late_steps = flight->commands.late_steps;
  Text *message = table_message(flight->table, 0);
  text_put_word(message, "T");
  lander_put_telemetry(message, &telemetry, flight->map->mission.whole_numbers);
  table_prompt(flight->table, 0);
}

int64_t lander_flight_step(void *context) {
  LanderFlight *flight = context;
  int64_t now = table_now(flight->table), step_ms = flight->map->mission.step_ms;
  if (now > 0 && !take_commands(flight, now / step_ms - 1))
    return now;
  if (!now || lander_world_step(&flight->world, flight->map, flight->commands.asked))
    send_telemetry(flight);
  else
    end_flight(flight);
  lander_commands_release(&flight->commands, &flight->world.state);
  return now + step_ms;
}
