/* Predictions are the server's own worlds, on a map of estimated constants and a steady wind. */
#include "common/models/lander/estimator.h"
#include "server/games/lander/world.h"
#include "server/library/games/lander/senses.h"
#include "server/library/reply_delay.h"

typedef struct Knowledge {
  LanderChart chart;
  LanderEstimator estimator;
  LanderTelemetry telemetry;
  LanderState state; /* unrounded, also where telemetry is not */
  Vec velocity_before;
  ReplyDelay delay;
  LanderMap believed; /* borrows from the chart */
} Knowledge;

static bool take_telemetry(Knowledge *knowledge, Span tokens, Error *error) {
  const LanderMission *mission = &knowledge->chart.mission;
  LanderTelemetry before = knowledge->telemetry, *now = &knowledge->telemetry;
  if (!lander_read_telemetry(tokens, now, error))
    return false;
  bool follows = now->time_ms == before.time_ms + mission->step_ms;
  if (!follows && (now->time_ms || before.time_ms))
    return FAIL(error, "the `T` message for %lld ms is out of turn", (long long)now->time_ms);
  if (follows)
    lander_estimator_follow(&knowledge->estimator, mission, &knowledge->state, now);
  knowledge->velocity_before = (follows ? &before : now)->state.velocity;
  reply_delay_observe(&knowledge->delay, !follows, (Reply){{now->asked.tilt, now->asked.power}});
  return true;
}

static bool receive(void *context, Span message, Error *error) {
  Knowledge *knowledge = context;
  Span kind = span_word(&message);
  if (!span_is(kind, "I"))
    return !span_is(kind, "T") || take_telemetry(knowledge, message, error);
  if (!lander_chart_read(&knowledge->chart, message, error))
    return false;
  lander_estimator_start(&knowledge->estimator, &knowledge->chart.mission);
  knowledge->state = knowledge->chart.mission.start;
  return true;
}

static void release(void *knowledge) {
  lander_mission_free(&((Knowledge *)knowledge)->chart.mission);
}

static void observe(const void *context, float *observation) {
  const Knowledge *knowledge = context;
  lander_sense(&knowledge->chart, knowledge->telemetry.time_ms, &knowledge->telemetry.state,
               knowledge->velocity_before, observation);
}

static void command(void *context, const double *action, Text *commands) {
  Knowledge *knowledge = context;
  LanderControls controls = lander_controls_for(&knowledge->chart.mission, action);
  reply_delay_send(&knowledge->delay, (Reply){{controls.tilt, controls.power}});
  text_put_word(commands, "set");
  text_add_decimal(commands, controls.tilt, LANDER_ACTION_DECIMALS);
  text_add_char(commands, ' ');
  text_add_decimal(commands, controls.power, LANDER_ACTION_DECIMALS);
  text_add_char(commands, ';');
}

/* Telemetry cannot tell the mass, so forces are given for each kg at the start. */
static void constants(const void *context, double *values) {
  const Knowledge *knowledge = context;
  const LanderPhysics *physics = &knowledge->estimator.physics;
  double mass = lander_mass(physics, knowledge->chart.mission.start.fuel);
  const double known[] = {physics->thrust / mass, 1 - physics->dry_mass / mass,
                          physics->fuel_flow,     physics->turn_rate,
                          physics->turn_lag,      physics->power_rate,
                          physics->drag / mass,   physics->wind};
  memcpy(values, known, sizeof known);
}

static void ground(const void *context, Things *things) {
  const LanderMission *mission = &((const Knowledge *)context)->chart.mission;
  for (size_t i = 0; i < mission->outline_count; i++)
    things_add(things, 'g', mission->outline[i], 0);
  for (const LanderPad *pad = mission->pads; pad < mission->pads + mission->pad_count; pad++)
    things_add(things, 'p', lander_pad_middle(pad), (pad->right - pad->left) / 2);
}

static void begin(void *context, size_t steps, void *prediction) {
  (void)steps;
  Knowledge *knowledge = context;
  knowledge->believed = (LanderMap){.mission = knowledge->chart.mission, .gust_period = 1};
  knowledge->believed.mission.physics = knowledge->estimator.physics;
  *(LanderWorld *)prediction = (LanderWorld){.time_ms = knowledge->telemetry.time_ms,
                                             .physics = knowledge->estimator.physics,
                                             .state = knowledge->state};
  for (int step = 0; step < knowledge->delay.steps; step++) {
    Reply reply = reply_delay_pending(&knowledge->delay, step);
    lander_world_step(prediction, &knowledge->believed,
                      (LanderControls){reply.values[0], reply.values[1]});
  }
}

static bool advance(const void *context, void *prediction, const double *action) {
  const LanderMap *map = &((const Knowledge *)context)->believed;
  return lander_world_step(prediction, map, lander_controls_for(&map->mission, action));
}

static void report(const void *knowledge, const void *prediction, double *row) {
  (void)knowledge;
  const LanderWorld *world = prediction;
  const LanderState *state = &world->state;
  const double values[] = {world->outcome == LANDER_FLYING   ? RESULT_OPEN
                           : world->outcome == LANDER_LANDED ? RESULT_SUCCEEDED
                                                             : RESULT_FAILED,
                           (double)world->time_ms,
                           state->position.x,
                           state->position.y,
                           state->velocity.x,
                           state->velocity.y,
                           state->fuel,
                           state->controls.tilt,
                           state->controls.power};
  memcpy(row, values, sizeof values);
}

const ModelAdapter lander_model = {
    .size = sizeof(Knowledge),
    .receive = receive,
    .release = release,
    .observe = observe,
    .command = command,
    .constants = constants,
    .ground = ground,
    .prediction_size = sizeof(LanderWorld),
    .begin = begin,
    .advance = advance,
    .report = report,
};
