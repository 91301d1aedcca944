/* Each own rover has a rover's estimator, which is told of its commands in the rover's notches.
 * Replaying the last interval by the rules shows which rovers were hit, and how all now turn. */
#include "common/models/rally/tracker.h"

/* A person may have taken the first rover's controls, so the second is the one to trust. */
enum { TRUSTED = 1 };
static const double AGREEMENT = 0.02;

static void start(RallyTracker *tracker, const RallyCourse *course) {
  tracker->course = *course;
  tracker->has_race = false;
  for (int i = 0; i < RALLY_TEAM_SIZE; i++)
    rover_estimator_start_known(&tracker->estimators[i], &course->vehicle, &RALLY_USUAL_VEHICLE);
}

/* The replay can miss a graze, or a shove without a blow, since it guesses when the other team's
 * commands landed. */
static bool may_have_touched(const RallyRace *race, const RallyCourse *course, int rover) {
  /* Teammates start further apart than this, and the start is where most is learnt. */
  double reach = 2.5 * course->rover_radius;
  for (int other = 0; other < RALLY_ROVERS; other++)
    if (other != rover &&
        vec_distance(race->rovers[other].body.position, race->rovers[rover].body.position) < reach)
      return true;
  return false;
}

/* Sets the turn rates in `seen`, and gives the mask of the rovers that did not drive freely. */
static unsigned replay(const RallyTracker *tracker, RallyRace *seen) {
  RallyRace race = tracker->race;
  int delay_ms = tracker->estimators[TRUSTED].delivery.delay_ms;
  int change_ms =
      (delay_ms + ROVER_STEP_MS - 1) / ROVER_STEP_MS * ROVER_STEP_MS % ROVER_TELEMETRY_MS;
  unsigned jolted = 0;
  for (int ms = 0; ms < ROVER_TELEMETRY_MS; ms += ROVER_STEP_MS) {
    for (int i = 0; i < RALLY_ROVERS && ms == change_ms; i++)
      race.rovers[i].controls = seen->rovers[i].controls;
    RallyEvents events = rally_race_step(&race, &tracker->course);
    jolted |= events.collided | events.bounced | events.fell;
  }
  for (int i = 0; i < RALLY_ROVERS; i++) {
    RallyRover *rover = &seen->rovers[i];
    bool frozen = rover->frozen_ms || tracker->race.rovers[i].frozen_ms;
    jolted |= (unsigned)(frozen || may_have_touched(seen, &tracker->course, i)) << i;
    rover->body.turn_rate = rover->frozen_ms ? 0 : race.rovers[i].body.turn_rate;
  }
  return jolted;
}

static void observe(RallyTracker *tracker, RallyRace seen) {
  bool follows = tracker->has_race && seen.time_ms == tracker->race.time_ms + ROVER_TELEMETRY_MS;
  unsigned jolted = follows ? replay(tracker, &seen) : 0;
  for (int i = 0; i < RALLY_TEAM_SIZE; i++) {
    const RallyRover *rover = &seen.rovers[i];
    if (jolted >> i & 1)
      rover_estimator_jolt(&tracker->estimators[i]);
    rover_estimator_receive(&tracker->estimators[i], &(RoverMessage){.kind = ROVER_TELEMETRY,
                                                                     .time_ms = seen.time_ms,
                                                                     .controls = rover->controls,
                                                                     .body = rover->body});
  }
  tracker->race = seen;
  tracker->has_race = true;
  const RoverEstimator *trusted = &tracker->estimators[TRUSTED];
  tracker->course.vehicle = trusted->vehicle;
  /* The trusted rover may not have braked yet. The other's estimate of the brake is taken if it
   * agrees on the acceleration, which an estimator that has been misled gets wrong too. */
  const RoverVehicle *other = &tracker->estimators[!TRUSTED].vehicle;
  if (!trusted->knows_brake && fabs(other->accel / trusted->vehicle.accel - 1) < AGREEMENT)
    tracker->course.vehicle.brake = other->brake;
}

void rally_tracker_receive(RallyTracker *tracker, const RallyMessage *message) {
  if (message->kind == ROVER_INIT)
    start(tracker, &message->course);
  else if (message->kind == ROVER_TELEMETRY)
    observe(tracker, message->race);
}

RallyRace rally_tracker_outlook(const RallyTracker *tracker) {
  RallyRace race = tracker->race;
  const RoverEstimator *estimators = tracker->estimators;
  RoverDelivery deliveries[RALLY_TEAM_SIZE] = {estimators[0].delivery, estimators[1].delivery};
  int64_t due_ms = rover_delivery_due_ms(&deliveries[TRUSTED], race.time_ms);
  for (int ms = 0; race.time_ms < due_ms && ms < ROVER_LONGEST_DELAY_MS; ms += ROVER_STEP_MS) {
    for (int i = 0; i < RALLY_TEAM_SIZE; i++) {
      rover_delivery_poll_as_due(&deliveries[i], &estimators[i].outbox, race.time_ms);
      race.rovers[i].controls = deliveries[i].controls;
    }
    rally_race_step(&race, &tracker->course);
  }
  /* Earlier replies will all have been read by the time that this one is. */
  for (int i = 0; i < RALLY_TEAM_SIZE; i++) {
    rover_delivery_poll_as_due(&deliveries[i], &estimators[i].outbox, INT64_MAX);
    race.rovers[i].controls = deliveries[i].controls;
  }
  return race;
}

void rally_tracker_drive(RallyTracker *tracker, const RallyRace *outlook,
                         const RoverControls *controls, Text *out) {
  Text notches = {0};
  for (int i = 0; i < RALLY_TEAM_SIZE; i++) {
    text_truncate(&notches, 0);
    rover_controls_request(&notches, outlook->rovers[i].controls, controls[i]);
    rover_estimator_sent(&tracker->estimators[i], text_span(&notches));
  }
  text_free(&notches);
  rally_put_drive(out, controls);
}
