/* Predictions are races by the real rules, in which the simple driver has the other team. */
#include "common/models/rally/tracker.h"
#include "server/library/games/rally/senses.h"

typedef struct Knowledge {
  RallyMessage message;
  RallyTracker tracker;
} Knowledge;

static bool receive(void *context, Span text, Error *error) {
  Knowledge *knowledge = context;
  if (!rally_message_parse(&knowledge->message, text, error))
    return false;
  rally_tracker_receive(&knowledge->tracker, &knowledge->message);
  return true;
}

static void observe(const void *context, float *observation) {
  const Knowledge *knowledge = context;
  rally_sense(&knowledge->message.course, &knowledge->message.race, observation);
}

static void command(void *context, const double *action, Text *commands) {
  Knowledge *knowledge = context;
  RallyRace outlook = rally_tracker_outlook(&knowledge->tracker);
  const RoverControls controls[] = {rover_controls_for(action), rover_controls_for(action + 2)};
  rally_tracker_drive(&knowledge->tracker, &outlook, controls, commands);
}

static void constants(const void *knowledge, double *values) {
  rover_list_constants(&((const Knowledge *)knowledge)->tracker.course.vehicle, values);
}

static void ground(const void *knowledge, Things *things) {
  const RallyCourse *course = &((const Knowledge *)knowledge)->message.course;
  for (int i = 0; i < course->beacon_count; i++)
    things_add(things, 'p', course->beacons[i], course->beacon_radius);
  for (int i = 0; i < course->obstacle_count; i++)
    things_add(things, (char)course->obstacles[i].kind, course->obstacles[i].centre,
               course->obstacles[i].radius);
}

static void begin(void *knowledge, size_t steps, void *prediction) {
  (void)steps;
  *(RallyRace *)prediction = rally_tracker_outlook(&((Knowledge *)knowledge)->tracker);
}

static bool advance(const void *knowledge, void *prediction, const double *action) {
  const RallyCourse *course = &((const Knowledge *)knowledge)->tracker.course;
  RallyRace *race = prediction;
  double actions[RALLY_SEATS * RALLY_ACTION_SIZE];
  memcpy(actions, action, RALLY_ACTION_SIZE * sizeof *action);
  rally_drive_simply(course, race, 1, actions + RALLY_ACTION_SIZE);
  for (int i = 0; i < RALLY_ROVERS; i++)
    race->rovers[i].controls = rover_controls_for(actions + 2 * i);
  for (int ms = 0; ms < ROVER_TELEMETRY_MS && !rally_race_is_over(race, course);
       ms += ROVER_STEP_MS)
    rally_race_step(race, course);
  return !rally_race_is_over(race, course);
}

static void report(const void *knowledge, const void *prediction, double *row) {
  const RallyCourse *course = &((const Knowledge *)knowledge)->tracker.course;
  const RallyRace *race = prediction;
  *row++ = !rally_race_is_over(race, course)              ? RESULT_OPEN
           : rally_verdict(race, course, 0) == RALLY_LOSS ? RESULT_FAILED
                                                          : RESULT_SUCCEEDED;
  *row++ = (double)race->time_ms;
  *row++ = rally_lead(race, course, 0);
  for (const RallyRover *rover = race->rovers; rover < race->rovers + RALLY_ROVERS; rover++) {
    const RoverBody *body = &rover->body;
    const double values[] = {body->position.x, body->position.y, wrap_degrees(body->heading),
                             body->speed,      rover->next,      rover->passed,
                             rover->frozen_ms};
    memcpy(row, values, sizeof values);
    row += COUNT_OF(values);
  }
}

const ModelAdapter rally_model = {
    .size = sizeof(Knowledge),
    .receive = receive,
    .observe = observe,
    .command = command,
    .constants = constants,
    .ground = ground,
    .prediction_size = sizeof(RallyRace),
    .begin = begin,
    .advance = advance,
    .report = report,
};
