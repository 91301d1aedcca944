#include "client/bots/lander/pilot.h"

enum {
  MOST_LEAD = 20,
  LEAD_MEMORY = 25,     /* steps after which one step of lead is given back */
  LOCKSTEP_SPARE = 2,   /* steps sent beyond the lead */
  REAL_TIME_SPARE = 10, /* enough to ride out a stall */
  DECIMALS = 4,
};

static const double RESCUE_DEGREES = 15;

/* The nearest controls that are still within the limits once printed. */
static LanderControls printable(const LanderMission *mission, LanderControls wanted) {
  const LanderPhysics *physics = &mission->physics;
  double grain = mission->whole_numbers ? 1 : pow(10, DECIMALS);
  double most_tilt = floor(physics->most_tilt * grain), most = floor(physics->most_power * grain);
  double least = lesser(ceil(physics->least_power * grain), most);
  return (LanderControls){clamp(round(wanted.tilt * grain), -most_tilt, most_tilt) / grain + 0.0,
                          clamp(round(wanted.power * grain), least, most) / grain + 0.0};
}

static void send_schedule(LanderPilot *pilot, int length, Link *link) {
  text_put_word(&link->out, "plan");
  text_add_integer(&link->out, pilot->step * pilot->mission.step_ms);
  for (int i = 0; i < length; i++) {
    text_add_char(&link->out, ' ');
    text_add_decimal(&link->out, pilot->schedule[i].tilt, DECIMALS);
    text_add_char(&link->out, ' ');
    text_add_decimal(&link->out, pilot->schedule[i].power, DECIMALS);
  }
  text_add_char(&link->out, ';');
  /* The server holds a plan's last step. */
  for (int i = length; i < LANDER_PLAN_LIMIT; i++)
    pilot->schedule[i] = pilot->schedule[length - 1];
}

static bool take_mission(LanderPilot *pilot, Span tokens, Error *error) {
  lander_pilot_free(pilot);
  if (!lander_read_mission(tokens, &pilot->mission, error))
    return false;
  pilot->briefed = true;
  pilot->state = pilot->mission.start;
  lander_estimator_start(&pilot->estimator, &pilot->mission);
  for (int i = 0; i < LANDER_PLAN_LIMIT; i++)
    pilot->schedule[i] = pilot->state.controls;
  return true;
}

static void take_step(LanderPilot *pilot, const LanderTelemetry *telemetry) {
  lander_estimator_follow(&pilot->estimator, &pilot->mission, &pilot->state, telemetry);
  pilot->step++;
  memmove(pilot->schedule, pilot->schedule + 1, sizeof pilot->schedule - sizeof *pilot->schedule);
  pilot->lead -= pilot->lead && pilot->step % LEAD_MEMORY == 0;
  if (telemetry->late_steps > pilot->lead)
    pilot->lead = telemetry->late_steps < MOST_LEAD ? (int)telemetry->late_steps : MOST_LEAD;
}

static bool take_telemetry(LanderPilot *pilot, Span tokens, Error *error) {
  LanderTelemetry telemetry;
  if (!pilot->briefed)
    return FAIL(error, "a `T` message came before `I`");
  if (!lander_read_telemetry(tokens, &telemetry, error))
    return false;
  if (telemetry.time_ms == (pilot->step + 1) * pilot->mission.step_ms)
    take_step(pilot, &telemetry);
  else if (telemetry.time_ms || pilot->step)
    return FAIL(error, "the `T` message for %lld ms is out of turn", (long long)telemetry.time_ms);
  return true;
}

LanderCue lander_pilot_receive(LanderPilot *pilot, Span message, Link *link, Error *error) {
  Span kind = span_word(&message);
  if (span_is(kind, "I"))
    return take_mission(pilot, message, error) ? CUE_BRIEFED : CUE_ERROR;
  if (!span_is(kind, "T"))
    return CUE_NOTHING;
  if (!take_telemetry(pilot, message, error))
    return CUE_ERROR;
  if (link->behind)
    return CUE_NOTHING;
  if (lander_estimator_ready(&pilot->estimator, &pilot->mission))
    return CUE_DECIDE;
  for (int i = 0; i < LANDER_PLAN_LIMIT; i++)
    pilot->schedule[i] =
        printable(&pilot->mission, lander_estimator_probe(&pilot->mission, pilot->step + i,
                                                          i ? NULL : &pilot->state));
  send_schedule(pilot, LANDER_PLAN_LIMIT, link);
  return CUE_NOTHING;
}

void lander_pilot_free(LanderPilot *pilot) {
  lander_mission_free(&pilot->mission);
  *pilot = (LanderPilot){0};
}

LanderState lander_pilot_outlook(const LanderPilot *pilot, int ahead) {
  LanderState state = pilot->state;
  for (int i = 0; i < ahead; i++)
    lander_step(&pilot->estimator.physics, &state, pilot->schedule[i],
                lander_step_seconds(&pilot->mission));
  return state;
}

/* What to ask for to get `wanted`: overshooting makes up for the lag in turning. */
static LanderControls request(const LanderPilot *pilot, const LanderState *state,
                              LanderControls wanted) {
  const LanderPhysics *physics = &pilot->estimator.physics;
  double gain = lander_turn_gain(physics, lander_step_seconds(&pilot->mission));
  double tilt = state->controls.tilt + (wanted.tilt - state->controls.tilt) / gain;
  return printable(&pilot->mission, (LanderControls){tilt, wanted.power});
}

void lander_pilot_fly(LanderPilot *pilot, int ahead, LanderLaw *law, void *context, Link *link) {
  int length = ahead + (link->lockstep ? LOCKSTEP_SPARE : REAL_TIME_SPARE);
  if (length > LANDER_PLAN_LIMIT || pilot->mission.whole_numbers)
    length = LANDER_PLAN_LIMIT;
  LanderState state = lander_pilot_outlook(pilot, ahead);
  for (int i = ahead; i < length; i++) {
    pilot->schedule[i] = request(pilot, &state, law(context, &state, pilot->step + i));
    lander_step(&pilot->estimator.physics, &state, pilot->schedule[i],
                lander_step_seconds(&pilot->mission));
  }
  send_schedule(pilot, length, link);
}

LanderControls lander_pilot_settle(const LanderPilot *pilot, const LanderState *state) {
  const LanderPhysics *physics = &pilot->estimator.physics;
  const LanderLimits *limits = &pilot->mission.limits;
  double seconds = lander_step_seconds(&pilot->mission);
  double response = 2 * seconds + physics->most_power / physics->power_rate / 2;
  Vec drift =
      lander_drift(physics, state->position.y, state->velocity, lander_mass(physics, state->fuel));
  bool sliding = fabs(state->velocity.x) > 0.8 * limits->horizontal_speed;
  bool unfit = sliding || fabs(state->controls.tilt) > limits->tilt + 1;
  double descent = unfit ? 0 : limits->vertical_speed / 2;
  Vec needed = {-state->velocity.x / (2 * response + physics->turn_lag) - drift.x,
                (-descent - state->velocity.y) / response - drift.y};
  double most_tilt = sliding ? greater(limits->tilt / 2, RESCUE_DEGREES) : limits->tilt / 2;
  double tilt = clamp(to_degrees(atan2(-needed.x, physics->gravity)), -most_tilt, most_tilt);
  double throttle = needed.y / cos(to_radians(tilt)) / lander_full_push(physics, state->fuel);
  return (LanderControls){tilt, physics->most_power * throttle};
}
