#include "server/games/rally/map.h"
#include "server/games/rally/world.h"
#include "server/library/games/rally/senses.h"

#define ROVER_COLUMNS(n)                                                                           \
  "x" #n, "y" #n, "heading" #n, "speed" #n, "next" #n, "passed" #n, "frozen_ms" #n

static const char *const outcomes[] = {"racing", "win", "draw", "loss"};
static const char *const columns[] = {"result",         "time_ms",        "lead",
                                      ROVER_COLUMNS(0), ROVER_COLUMNS(1), ROVER_COLUMNS(2),
                                      ROVER_COLUMNS(3)};

static const RallyCourse *course_of(const PreparedMap *prepared) {
  return &((const RallyMap *)prepared->map)->course;
}

/* The tables are `I`, as a bot reads it. */
static void prepare(PreparedMap *prepared) {
  Text told = {0};
  rally_put_init(&told, course_of(prepared));
  prepared->tables = NEW(RallyMessage, 1);
  prepared->state_size = sizeof(RallyWorld);
  rally_message_parse(prepared->tables, text_span(&told), &(Error){0});
  text_free(&told);
}

static void reset(const PreparedMap *prepared, void *state, uint64_t seed, int run) {
  (void)run;
  rally_world_reset(state, course_of(prepared), seed);
}

static bool step(const PreparedMap *prepared, void *state, const double *actions,
                 SyrtisStatus *status) {
  const RallyCourse *course = course_of(prepared);
  RallyWorld *world = state;
  RoverControls controls[RALLY_ROVERS];
  for (int i = 0; i < RALLY_ROVERS; i++)
    controls[i] = rover_controls_for(actions + 2 * i);
  bool goes_on = rally_world_step(world, course, controls);
  status->time_ms = world->time_ms;
  if (goes_on)
    return true;
  status->truncated = true;
  for (int seat = 0; seat < RALLY_SEATS; seat++) {
    status->scores[seat] = rally_verdict(world, course, seat);
    status->truncated &= !rally_has_finished(rally_leader(world, course, seat), course);
  }
  RallyVerdict verdict = rally_verdict(world, course, 0);
  status->outcome = 1 + (int32_t)verdict;
  status->success = verdict != RALLY_LOSS;
  return false;
}

static double value(const PreparedMap *prepared, const void *state) {
  const RallyCourse *course = course_of(prepared);
  double worth = rally_lead(state, course, 0) * (0.5 / ROVER_FAR);
  if (rally_race_is_over(state, course))
    worth += 3 * (RALLY_DRAW - (double)rally_verdict(state, course, 0));
  return worth;
}

static void observe(const PreparedMap *prepared, const void *state, int seat, void *scratch,
                    float *observation) {
  (void)scratch;
  RallyRace seen = rally_world_observe(state, seat);
  for (int i = 0; i < RALLY_ROVERS; i++)
    seen.rovers[i].body = rover_printed_body(&seen.rovers[i].body);
  rally_sense(&((const RallyMessage *)prepared->tables)->course, &seen, observation);
}

static void drive(const PreparedMap *prepared, const void *state, int seat, double *action) {
  rally_drive_simply(course_of(prepared), state, seat, action);
}

const Adapter rally_adapter = {
    .game = {.name = "rally",
             .seats = RALLY_SEATS,
             .observation_size = RALLY_OBSERVATION_SIZE,
             .action_size = RALLY_ACTION_SIZE,
             .action_choices = {ROVER_PEDALS, ROVER_STEERINGS, ROVER_PEDALS, ROVER_STEERINGS},
             .outcomes = NAMES(outcomes),
             .columns = NAMES(columns),
             .constants = NAMES(rover_constant_names)},
    .steps_per_map = 500,
    .prepare = prepare,
    .release = free,
    .reset = reset,
    .step = step,
    .value = value,
    .observe = observe,
    .drive = drive,
    .model = &rally_model,
};
