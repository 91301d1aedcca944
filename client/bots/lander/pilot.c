#include "client/bots/lander/pilot.h"

enum {
  LEAD_MEMORY = 25,     /* steps after which one step of lead is given back */
  LOCKSTEP_SPARE = 2,   /* steps sent beyond the lead */
  REAL_TIME_SPARE = 10, /* enough to ride out a stall */
  DECIMALS = 5,         /* as in telemetry */
};

static const double RESCUE_DEGREES = 15;
/* A trial of a landing looks this far ahead, and allows this share of each limit. */
static const double TRIAL_SECONDS = 2, SAFE_SHARE = 0.9;

/* The nearest controls that are still within the limits once printed. */
static LanderControls printable(const LanderMission *mission, LanderControls wanted) {
  const LanderPhysics *physics = &mission->physics;
  double grain = mission->whole_numbers ? 1 : pow(10, DECIMALS);
  double most_tilt = floor(physics->most_tilt * grain), most = floor(physics->most_power * grain);
  double least = lesser(ceil(physics->least_power * grain), most);
  return (LanderControls){clamp(round(wanted.tilt * grain), -most_tilt, most_tilt) / grain + 0.0,
                          clamp(round(wanted.power * grain), least, most) / grain + 0.0};
}

static SentPlan *sent_at(LanderPilot *pilot, int64_t step) {
  return &pilot->sent[step % SCHEDULE_LENGTH];
}

/* Sends as many of the schedule's first `length` steps as a plan holds: the last ones. */
static void send_schedule(LanderPilot *pilot, int length, Link *link) {
  int first = length > LANDER_PLAN_LIMIT ? length - LANDER_PLAN_LIMIT : 0;
  text_put_word(&link->out, "plan");
  text_add_integer(&link->out, (pilot->step + first) * pilot->mission.step_ms);
  for (int i = first; i < length; i++) {
    text_add_char(&link->out, ' ');
    text_add_decimal(&link->out, pilot->schedule[i].tilt, DECIMALS);
    text_add_char(&link->out, ' ');
    text_add_decimal(&link->out, pilot->schedule[i].power, DECIMALS);
  }
  text_add_char(&link->out, ';');
  LanderControls last = pilot->schedule[length - 1];
  *sent_at(pilot, pilot->step) = (SentPlan){pilot->step + first, pilot->step + length, last};
  /* The server holds a plan's last step. */
  for (int i = length; i < SCHEDULE_LENGTH; i++)
    pilot->schedule[i] = last;
}

static bool take_mission(LanderPilot *pilot, Span tokens, Error *error) {
  lander_pilot_free(pilot);
  if (!lander_read_mission(tokens, &pilot->mission, error))
    return false;
  pilot->briefed = true;
  pilot->state = pilot->mission.start;
  lander_estimator_start(&pilot->estimator, &pilot->mission);
  for (int i = 0; i < SCHEDULE_LENGTH; i++)
    pilot->schedule[i] = pilot->state.controls;
  pilot->sent[0].last = pilot->state.controls;
  return true;
}

/* Telemetry says how late the newest plan was for its own start, which may have lain ahead when it
 * was sent. Gives the steps that it took from then on. */
static int measure_delay(LanderPilot *pilot, int64_t late_steps) {
  int64_t arrival = pilot->step - 1;
  int delay = late_steps < MOST_LEAD ? (int)late_steps : MOST_LEAD;
  while (delay && delay < MOST_LEAD && delay < arrival &&
         sent_at(pilot, arrival - delay)->start > arrival - late_steps)
    delay++;
  return delay;
}

/* A plan on its way that will be over when it arrives leaves only its last step. */
static void lengthen_lead(LanderPilot *pilot, int lead) {
  pilot->lead = lead;
  for (int i = 0; i < lead; i++) {
    int64_t sending = pilot->step + i - lead;
    if (sending >= 0 && sent_at(pilot, sending)->end <= pilot->step + i)
      pilot->schedule[i] = sent_at(pilot, sending)->last;
  }
}

static void take_step(LanderPilot *pilot, const LanderTelemetry *telemetry) {
  lander_estimator_follow(&pilot->estimator, &pilot->mission, &pilot->state, telemetry);
  pilot->step++;
  *sent_at(pilot, pilot->step) = *sent_at(pilot, pilot->step - 1);
  memmove(pilot->schedule, pilot->schedule + 1, sizeof pilot->schedule - sizeof *pilot->schedule);
  pilot->was_heard |= telemetry->late_steps ||
                      fabs(telemetry->asked.tilt - pilot->mission.start.controls.tilt) > 1e-3;
  int delay = measure_delay(pilot, telemetry->late_steps);
  if (delay > pilot->lead)
    lengthen_lead(pilot, delay);
  else if (delay < pilot->lead && pilot->step % LEAD_MEMORY == 0)
    pilot->lead--;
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
  if (lander_probe_is_over(&pilot->estimator, &pilot->mission))
    return CUE_DECIDE;
  /* Plans of one step are flown in their order, whatever the delay turns out to be. */
  LanderControls wanted =
      lander_probe(&pilot->probe, &pilot->estimator, &pilot->mission, &pilot->state, pilot->step,
                   pilot->was_heard ? pilot->lead : -1);
  pilot->schedule[pilot->lead] = printable(&pilot->mission, wanted);
  send_schedule(pilot, pilot->lead + 1, link);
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
  if (length < LANDER_PLAN_LIMIT && pilot->mission.whole_numbers)
    length = LANDER_PLAN_LIMIT;
  LanderState state = lander_pilot_outlook(pilot, ahead);
  for (int i = ahead; i < length; i++) {
    pilot->schedule[i] = request(pilot, &state, law(context, &state, pilot->step + i));
    lander_step(&pilot->estimator.physics, &state, pilot->schedule[i],
                lander_step_seconds(&pilot->mission));
  }
  send_schedule(pilot, length, link);
}

bool lander_pilot_would_land(const LanderPilot *pilot, int ahead, LanderLaw *law, void *context) {
  LanderMission strict = pilot->mission;
  strict.limits.horizontal_speed *= SAFE_SHARE;
  strict.limits.vertical_speed *= SAFE_SHARE;
  strict.limits.tilt *= SAFE_SHARE;
  double seconds = lander_step_seconds(&strict);
  LanderState state = lander_pilot_outlook(pilot, ahead);
  LanderOutcome outcome = LANDER_FLYING;
  for (int i = 0; i * seconds < TRIAL_SECONDS && outcome == LANDER_FLYING; i++) {
    Vec from = state.position;
    LanderControls wanted = law(context, &state, pilot->step + ahead + i);
    lander_step(&pilot->estimator.physics, &state, request(pilot, &state, wanted), seconds);
    outcome = lander_judge(&strict, from, &state);
  }
  return outcome == LANDER_LANDED;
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
