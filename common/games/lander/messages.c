#include "common/games/lander/messages.h"

#include "common/base/alloc.h"

enum { MISSION_DECIMALS = 9 };

/* Beyond anything that a map can hold, and small enough to square safely. */
static const double NUMBER_LIMIT = 1e12;

static void put_numbers(Text *out, const char *label, const double *numbers, size_t count,
                        int decimals) {
  if (label)
    text_put_word(out, label);
  for (size_t i = 0; i < count; i++) {
    /* Adding 0 clears the sign of a value that rounds to zero. */
    text_add_decimal(out, decimals ? numbers[i] : round(numbers[i]) + 0.0, decimals);
    text_add_char(out, ' ');
  }
}

#define PUT(out, label, decimals, ...)                                                             \
  put_numbers(out, label, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})), decimals)

static void put_state(Text *out, const char *label, const LanderState *state, int decimals) {
  PUT(out, label, decimals, state->position.x, state->position.y, state->velocity.x,
      state->velocity.y, state->fuel, state->controls.tilt, state->controls.power);
}

void lander_put_state(Text *out, const LanderState *state, bool whole_numbers) {
  put_state(out, NULL, state, whole_numbers ? 0 : LANDER_STATE_DECIMALS);
}

void lander_put_telemetry(Text *out, const LanderTelemetry *telemetry, bool whole_numbers) {
  text_put_integer(out, telemetry->time_ms);
  lander_put_state(out, &telemetry->state, whole_numbers);
  PUT(out, NULL, LANDER_STATE_DECIMALS, telemetry->asked.tilt, telemetry->asked.power);
  text_put_integer(out, telemetry->late_steps);
}

void lander_put_mission(Text *out, const LanderMission *mission) {
  const LanderPhysics *physics = &mission->physics;
  const LanderLimits *limits = &mission->limits;
  const int decimals = MISSION_DECIMALS;
  text_put_word(out, lander_goal_names[mission->goal]);
  PUT(out, "clock", 0, mission->step_ms, mission->time_limit_ms);
  PUT(out, "planet", decimals, physics->gravity, physics->radius);
  PUT(out, "bounds", decimals, mission->left, mission->right, mission->ceiling);
  PUT(out, "landing", decimals, limits->horizontal_speed, limits->vertical_speed, limits->tilt);
  PUT(out, "controls", decimals, physics->most_tilt, physics->least_power, physics->most_power,
      mission->whole_numbers);
  put_state(out, "start", &mission->start, decimals);
  PUT(out, "ground", 0, mission->outline_count);
  for (size_t i = 0; i < mission->outline_count; i++)
    PUT(out, NULL, decimals, mission->outline[i].x, mission->outline[i].y);
  PUT(out, "pads", 0, mission->pad_count);
  for (size_t i = 0; i < mission->pad_count; i++)
    PUT(out, NULL, decimals, mission->pads[i].left, mission->pads[i].right, mission->pads[i].y);
  if (mission->disclosed)
    PUT(out, "physics", decimals, physics->thrust, physics->dry_mass, physics->fuel_mass,
        physics->fuel_flow, physics->turn_rate, physics->turn_lag, physics->power_rate,
        physics->drag, physics->wind);
}

/* The first failure sticks; later reads give the least of their range. */
typedef struct Reader {
  Span rest;
  const char *section;
  bool failed;
} Reader;

static void read_label(Reader *reader, const char *label) {
  if (reader->failed)
    return;
  reader->section = label;
  reader->failed = !span_is(span_word(&reader->rest), label);
}

static double read_within(Reader *reader, double least, double most) {
  double value = least;
  reader->failed |= !span_number(&reader->rest, &value) || value < least || value > most;
  return reader->failed ? least : value;
}

static double read_number(Reader *reader) {
  return read_within(reader, -NUMBER_LIMIT, NUMBER_LIMIT);
}

static double read_size(Reader *reader) {
  return read_within(reader, 0, NUMBER_LIMIT);
}

static double read_positive(Reader *reader) {
  return read_within(reader, 1 / NUMBER_LIMIT, NUMBER_LIMIT);
}

static Vec read_vec(Reader *reader) {
  double x = read_number(reader);
  return (Vec){x, read_number(reader)};
}

static LanderControls read_controls(Reader *reader) {
  double tilt = read_within(reader, -180, 180);
  return (LanderControls){tilt, read_size(reader)};
}

static void read_state(Reader *reader, LanderState *state) {
  state->position = read_vec(reader);
  state->velocity = read_vec(reader);
  state->fuel = read_size(reader);
  state->controls = read_controls(reader);
}

static void read_rules(Reader *reader, LanderMission *mission) {
  LanderPhysics *physics = &mission->physics;
  read_label(reader, "clock");
  mission->step_ms = (int64_t)read_within(reader, LANDER_LEAST_STEP_MS, LANDER_MOST_STEP_MS);
  mission->time_limit_ms =
      (int64_t)read_within(reader, 1, (double)mission->step_ms * LANDER_STEP_LIMIT);
  read_label(reader, "planet");
  physics->gravity = read_positive(reader);
  physics->radius = read_size(reader);
  read_label(reader, "bounds");
  mission->left = read_number(reader);
  mission->right = read_number(reader);
  mission->ceiling = read_number(reader);
  read_label(reader, "landing");
  mission->limits.horizontal_speed = read_positive(reader);
  mission->limits.vertical_speed = read_positive(reader);
  mission->limits.tilt = read_within(reader, 0, 180);
  read_label(reader, "controls");
  physics->most_tilt = read_within(reader, 1, 180);
  physics->least_power = read_size(reader);
  physics->most_power = read_positive(reader);
  reader->failed |= physics->least_power > physics->most_power;
  mission->whole_numbers = read_within(reader, 0, 1) > 0;
}

static void read_site(Reader *reader, LanderMission *mission) {
  read_label(reader, "ground");
  mission->outline_count = (size_t)read_within(reader, 2, LANDER_POINT_LIMIT);
  mission->outline = NEW(Vec, mission->outline_count);
  for (size_t i = 0; i < mission->outline_count; i++)
    mission->outline[i] = read_vec(reader);
  read_label(reader, "pads");
  mission->pad_count = (size_t)read_within(reader, 1, LANDER_POINT_LIMIT);
  mission->pads = NEW(LanderPad, mission->pad_count);
  for (LanderPad *pad = mission->pads; pad < mission->pads + mission->pad_count; pad++) {
    pad->left = read_number(reader);
    pad->right = read_within(reader, pad->left, NUMBER_LIMIT);
    pad->y = read_number(reader);
  }
}

static void read_physics(Reader *reader, LanderPhysics *physics) {
  read_label(reader, "physics");
  physics->thrust = read_positive(reader);
  physics->dry_mass = read_positive(reader);
  physics->fuel_mass = read_size(reader);
  physics->fuel_flow = read_positive(reader);
  physics->turn_rate = read_positive(reader);
  physics->turn_lag = read_size(reader);
  physics->power_rate = read_positive(reader);
  physics->drag = read_size(reader);
  physics->wind = read_number(reader);
}

bool lander_read_mission(Span tokens, LanderMission *mission, Error *error) {
  *mission = (LanderMission){0};
  Span goal = span_word(&tokens);
  if (span_is(goal, lander_goal_names[LANDER_SOONEST]))
    mission->goal = LANDER_SOONEST;
  else if (!span_is(goal, lander_goal_names[LANDER_LEAST_FUEL]))
    return FAIL(error, "the `I` message has the unknown goal %s", span_quote(goal).text);
  Reader reader = {.rest = tokens};
  read_rules(&reader, mission);
  read_label(&reader, "start");
  read_state(&reader, &mission->start);
  read_site(&reader, mission);
  mission->disclosed = mission->whole_numbers || span_trim(reader.rest).length;
  if (mission->disclosed)
    read_physics(&reader, &mission->physics);
  if (reader.failed)
    return FAIL(error, "the `I` message's \"%s\" part is missing or wrong", reader.section);
  lander_mission_prepare(mission);
  return true;
}

bool lander_read_telemetry(Span tokens, LanderTelemetry *telemetry, Error *error) {
  Reader reader = {.rest = tokens};
  telemetry->time_ms = (int64_t)read_size(&reader);
  read_state(&reader, &telemetry->state);
  telemetry->asked = read_controls(&reader);
  telemetry->late_steps = (int64_t)read_size(&reader);
  if (reader.failed)
    return FAIL(error, "cannot read the `T` message %s", span_quote(span_trim(tokens)).text);
  return true;
}
