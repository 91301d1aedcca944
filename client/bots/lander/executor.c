#include "client/bots/lander/executor.h"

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

static SentPlan *sent_at(LanderExecutor *executor, int64_t step) {
  return &executor->sent[step % SCHEDULE_LENGTH];
}

/* Sends as many of the schedule's first `length` steps as a plan holds: the last ones. */
static void send_schedule(LanderExecutor *executor, int length, Link *link) {
  int first = length > LANDER_PLAN_LIMIT ? length - LANDER_PLAN_LIMIT : 0;
  text_put_word(&link->out, "plan");
  text_add_integer(&link->out, (executor->step + first) * executor->mission.step_ms);
  for (int i = first; i < length; i++) {
    text_add_char(&link->out, ' ');
    text_add_decimal(&link->out, executor->schedule[i].tilt, DECIMALS);
    text_add_char(&link->out, ' ');
    text_add_decimal(&link->out, executor->schedule[i].power, DECIMALS);
  }
  text_add_char(&link->out, ';');
  LanderControls last = executor->schedule[length - 1];
  *sent_at(executor, executor->step) =
      (SentPlan){executor->step + first, executor->step + length, last};
  /* The server holds a plan's last step. */
  for (int i = length; i < SCHEDULE_LENGTH; i++)
    executor->schedule[i] = last;
}

static bool take_mission(LanderExecutor *executor, Span tokens, Error *error) {
  lander_executor_free(executor);
  if (!lander_read_mission(tokens, &executor->mission, error))
    return false;
  executor->has_mission = true;
  executor->state = executor->mission.start;
  lander_estimator_start(&executor->estimator, &executor->mission);
  for (int i = 0; i < SCHEDULE_LENGTH; i++)
    executor->schedule[i] = executor->state.controls;
  executor->sent[0].last = executor->state.controls;
  return true;
}

/* Telemetry says how late the newest plan was for its own start, which may have lain ahead when it
 * was sent. Gives the steps that it took from then on. */
static int measure_delay(LanderExecutor *executor, int64_t late_steps) {
  int64_t arrival = executor->step - 1;
  int delay = late_steps < MOST_LEAD ? (int)late_steps : MOST_LEAD;
  while (delay && delay < MOST_LEAD && delay < arrival &&
         sent_at(executor, arrival - delay)->start > arrival - late_steps)
    delay++;
  return delay;
}

/* A plan on its way that will be over when it arrives leaves only its last step. */
static void lengthen_lead(LanderExecutor *executor, int lead) {
  executor->lead = lead;
  for (int i = 0; i < lead; i++) {
    int64_t sending = executor->step + i - lead;
    if (sending >= 0 && sent_at(executor, sending)->end <= executor->step + i)
      executor->schedule[i] = sent_at(executor, sending)->last;
  }
}

static void take_step(LanderExecutor *executor, const LanderTelemetry *telemetry) {
  lander_estimator_follow(&executor->estimator, &executor->mission, &executor->state, telemetry);
  executor->step++;
  *sent_at(executor, executor->step) = *sent_at(executor, executor->step - 1);
  memmove(executor->schedule, executor->schedule + 1,
          sizeof executor->schedule - sizeof *executor->schedule);
  executor->was_heard |= telemetry->late_steps ||
                         fabs(telemetry->asked.tilt - executor->mission.start.controls.tilt) > 1e-3;
  int delay = measure_delay(executor, telemetry->late_steps);
  if (delay > executor->lead)
    lengthen_lead(executor, delay);
  else if (delay < executor->lead && executor->step % LEAD_MEMORY == 0)
    executor->lead--;
}

static bool take_telemetry(LanderExecutor *executor, Span tokens, Error *error) {
  LanderTelemetry telemetry;
  if (!executor->has_mission)
    return FAIL(error, "a `T` message came before `I`");
  if (!lander_read_telemetry(tokens, &telemetry, error))
    return false;
  if (telemetry.time_ms == (executor->step + 1) * executor->mission.step_ms)
    take_step(executor, &telemetry);
  else if (telemetry.time_ms || executor->step)
    return FAIL(error, "the `T` message for %lld ms is out of turn", (long long)telemetry.time_ms);
  return true;
}

LanderEvent lander_executor_receive(LanderExecutor *executor, Span message, Link *link,
                                    Error *error) {
  Span kind = span_word(&message);
  if (span_is(kind, "I"))
    return take_mission(executor, message, error) ? EVENT_MISSION : EVENT_ERROR;
  if (!span_is(kind, "T"))
    return EVENT_NONE;
  if (!take_telemetry(executor, message, error))
    return EVENT_ERROR;
  if (link->behind)
    return EVENT_NONE;
  if (lander_probe_is_over(&executor->estimator, &executor->mission))
    return EVENT_DECIDE;
  /* Plans of one step are flown in their order, whatever the delay turns out to be. */
  LanderControls wanted =
      lander_probe(&executor->probe, &executor->estimator, &executor->mission, &executor->state,
                   executor->step, executor->was_heard ? executor->lead : -1);
  executor->schedule[executor->lead] = printable(&executor->mission, wanted);
  send_schedule(executor, executor->lead + 1, link);
  return EVENT_NONE;
}

void lander_executor_free(LanderExecutor *executor) {
  lander_mission_free(&executor->mission);
  *executor = (LanderExecutor){0};
}

LanderState lander_executor_outlook(const LanderExecutor *executor, int ahead) {
  LanderState state = executor->state;
  for (int i = 0; i < ahead; i++)
    lander_step(&executor->estimator.physics, &state, executor->schedule[i],
                lander_step_seconds(&executor->mission));
  return state;
}

/* What to ask for to get `wanted`: overshooting makes up for the lag in turning. */
static LanderControls request(const LanderExecutor *executor, const LanderState *state,
                              LanderControls wanted) {
  const LanderPhysics *physics = &executor->estimator.physics;
  double gain = lander_turn_gain(physics, lander_step_seconds(&executor->mission));
  double tilt = state->controls.tilt + (wanted.tilt - state->controls.tilt) / gain;
  return printable(&executor->mission, (LanderControls){tilt, wanted.power});
}

void lander_executor_fly(LanderExecutor *executor, int ahead, LanderLaw *law, void *context,
                         Link *link) {
  int length = ahead + (link->lockstep ? LOCKSTEP_SPARE : REAL_TIME_SPARE);
  if (length < LANDER_PLAN_LIMIT && executor->mission.whole_numbers)
    length = LANDER_PLAN_LIMIT;
  LanderState state = lander_executor_outlook(executor, ahead);
  for (int i = ahead; i < length; i++) {
    executor->schedule[i] = request(executor, &state, law(context, &state, executor->step + i));
    lander_step(&executor->estimator.physics, &state, executor->schedule[i],
                lander_step_seconds(&executor->mission));
  }
  send_schedule(executor, length, link);
}

bool lander_executor_would_land(const LanderExecutor *executor, int ahead, LanderLaw *law,
                                void *context) {
  LanderMission strict = executor->mission;
  strict.limits.horizontal_speed *= SAFE_SHARE;
  strict.limits.vertical_speed *= SAFE_SHARE;
  strict.limits.tilt *= SAFE_SHARE;
  double seconds = lander_step_seconds(&strict);
  LanderState state = lander_executor_outlook(executor, ahead);
  LanderOutcome outcome = LANDER_FLYING;
  for (int i = 0; i * seconds < TRIAL_SECONDS && outcome == LANDER_FLYING; i++) {
    Vec from = state.position;
    LanderControls wanted = law(context, &state, executor->step + ahead + i);
    lander_step(&executor->estimator.physics, &state, request(executor, &state, wanted), seconds);
    outcome = lander_judge(&strict, from, &state);
  }
  return outcome == LANDER_LANDED;
}

LanderControls lander_executor_settle(const LanderExecutor *executor, const LanderState *state) {
  const LanderPhysics *physics = &executor->estimator.physics;
  const LanderLimits *limits = &executor->mission.limits;
  double seconds = lander_step_seconds(&executor->mission);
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
