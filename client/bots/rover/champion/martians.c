#include "client/bots/rover/champion/martians.h"

static const float CRUISING_TURN_KEPT = 0.9F; /* from step to step */
static const double PUSH_LEARNING_RATE = 0.4;
/* Misfits are in degrees a second. Carrying on as before always fits for a moment, so it gets a
 * handicap. */
static const double CRUISING_MISFIT = 2, MISFIT_PER_ACCEL = 0.5, MOST_MISFIT = 40;
static const double MISFIT_LEARNING_RATE = 0.2;
/* A chaser that rounds an obstacle fits no habit, so one step can prove only so much. */
static const double DISTRACTED_CHANCE = 0.1, USUAL_MISFIT = 2, MOST_ODDS = 7;
enum { FORGET_AFTER_MS = 1500 };
/* A sighting belongs to a track if it is this near to its forecast, in metres and m/s. */
static const double MATCH_DISTANCE = 1, MATCH_DRIFT = 0.5;
/* It has not bounced if it is this near to where its velocities lead, in metres and seconds. */
static const double SMOOTH_MISS = 0.02, SMOOTH_MISS_S = 0.002;
static const double MOST_TURN_RATE = 400, MOST_SPEED = 200;
static const double TELEMETRY_S = ROVER_TELEMETRY_MS / 1000.0;

ChaserPose martian_pose(const Martian *martian) {
  const RoverBody *body = &martian->body;
  return (ChaserPose){(float)body->position.x,
                      (float)body->position.y,
                      (float)body->direction.x,
                      (float)body->direction.y,
                      (float)to_radians(clamp(body->turn_rate, -MOST_TURN_RATE, MOST_TURN_RATE)),
                      (float)lesser(body->speed, MOST_SPEED)};
}

void martian_move(const Martian *martian, Habit habit, Chasers *chasers, const Agility *agility,
                  const Quarry *quarry, float seconds) {
  if (habit != HABIT_CRUISE) {
    chasers_chase(chasers, agility, habit, quarry, seconds);
    return;
  }
  double thrust = martian->push + agility->drag * martian->body.speed * martian->body.speed;
  Wish wish = {chasers->turn_rate * CRUISING_TURN_KEPT,
               lanes_of((float)clamp(thrust, -agility->brake, agility->accel))};
  chasers_move(chasers, agility, wish, seconds);
}

/* `gait` is what it has done since the track's body. */
static void judge_habits(const Martians *martians, Martian *track, Gait gait) {
  ChaserPose from = martian_pose(track);
  double fits[HABIT_COUNT];
  for (Habit habit = 0; habit < HABIT_COUNT; habit++) {
    Chasers to = chasers_at(&from);
    martian_move(track, habit, &to, &martians->agility, &martians->rover, (float)TELEMETRY_S);
    double rate = to_degrees(from.cosine * to.sine[0] - from.sine * to.cosine[0]) / TELEMETRY_S;
    double accel = (to.speed[0] - from.speed) / TELEMETRY_S;
    double misfit = lesser(
        fabs(gait.turn_rate - rate) + MISFIT_PER_ACCEL * fabs(gait.accel - accel), MOST_MISFIT);
    fits[habit] = DISTRACTED_CHANCE + exp(-misfit / USUAL_MISFIT);
    if (habit == HABIT_CRUISE)
      misfit += CRUISING_MISFIT;
    track->misfits[habit] += MISFIT_LEARNING_RATE * (misfit - track->misfits[habit]);
  }
  track->leading =
      clamp(track->leading + log(fits[HABIT_INTERCEPT] / fits[HABIT_SEEK]), -MOST_ODDS, MOST_ODDS);
}

/* The turn rate at the end of a step in which it wound from `first` to a setting and stayed there.
 * This undoes the lag in chasers_move(). */
static double last_rate(const Agility *agility, double first, double mean) {
  double most = to_degrees(agility->rot_accel) * TELEMETRY_S;
  double share = lesser(fabs(mean - first) / most, 1 - CHASE_LAG_SHARE);
  double wound = (1 - sqrt(1 - 4 * CHASE_LAG_SHARE * share)) / (2 * CHASE_LAG_SHARE);
  double fastest = greater(to_degrees(agility->hard_turn), fabs(mean));
  return clamp(mean + copysign(most * (wound - share), mean - first), -fastest, fastest);
}

static void learn_motion(Martians *martians, Martian *track, const RoverObject *object,
                         int64_t time_ms) {
  RoverBody now = rover_body(object->centre, object->heading, object->speed);
  Vec expected =
      vec_along(track->body.position, track->body.direction, track->body.speed * TELEMETRY_S / 2);
  expected = vec_along(expected, now.direction, now.speed * TELEMETRY_S / 2);
  bool smooth = time_ms - track->seen_ms == ROVER_TELEMETRY_MS &&
                vec_distance(expected, now.position) < SMOOTH_MISS + SMOOTH_MISS_S * now.speed;
  track->sightings = smooth ? track->sightings + 1 : 1;
  if (smooth) {
    Gait gait = {(now.speed + track->body.speed) / 2, (now.speed - track->body.speed) / TELEMETRY_S,
                 wrap_degrees(now.heading - track->body.heading) / TELEMETRY_S};
    now.turn_rate = gait.turn_rate;
    if (track->sightings > 2) {
      judge_habits(martians, track, gait);
      martian_vehicle_learn(&martians->martian_vehicle, track->gait, gait);
      now.turn_rate = last_rate(&martians->agility, track->body.turn_rate, gait.turn_rate);
    }
    track->push += (track->sightings > 2 ? PUSH_LEARNING_RATE : 1) * (gait.accel - track->push);
    track->gait = gait;
  }
  track->body = now;
  track->seen_ms = time_ms;
}

static Martian *matching_track(Martians *martians, const RoverObject *object, int64_t time_ms) {
  Martian *best = NULL;
  double least = 1;
  for (Martian *track = martians->tracks; track < martians->tracks + martians->count; track++) {
    double seconds = (double)(time_ms - track->seen_ms) / 1000;
    double travel = track->body.speed * seconds;
    Vec expected = vec_along(track->body.position, track->body.direction, travel);
    double misfit =
        vec_distance(expected, object->centre) / (MATCH_DISTANCE + MATCH_DRIFT * travel);
    if (seconds > 0 && misfit < least) {
      least = misfit;
      best = track;
    }
  }
  return best;
}

/* A free track, or else the one farthest from the rover if the newcomer is nearer. */
static Martian *spare_track(Martians *martians, Vec rover, Vec newcomer) {
  if (martians->count < MARTIAN_LIMIT)
    return &martians->tracks[martians->count++];
  Martian *spare = NULL;
  for (Martian *track = martians->tracks; track < martians->tracks + MARTIAN_LIMIT; track++)
    if (vec_distance_squared(track->body.position, rover) >
        vec_distance_squared(spare ? spare->body.position : newcomer, rover))
      spare = track;
  return spare;
}

void martians_observe(Martians *martians, const RoverMessage *telemetry) {
  martians->agility = martian_vehicle_agility(&martians->martian_vehicle);
  for (size_t i = 0; i < telemetry->object_count; i++) {
    const RoverObject *object = &telemetry->objects[i];
    if (object->kind != ROVER_MARTIAN)
      continue;
    Martian *track = matching_track(martians, object, telemetry->time_ms);
    if (track)
      learn_motion(martians, track, object, telemetry->time_ms);
    else if ((track = spare_track(martians, telemetry->body.position, object->centre)))
      *track = (Martian){.seen_ms = telemetry->time_ms,
                         .body = rover_body(object->centre, object->heading, object->speed),
                         .sightings = 1};
  }
  for (int i = martians->count - 1; i >= 0; i--) {
    int64_t age_ms = telemetry->time_ms - martians->tracks[i].seen_ms;
    if (age_ms < 0 || age_ms > FORGET_AFTER_MS)
      martians->tracks[i] = martians->tracks[--martians->count];
  }
  const RoverBody *rover = &telemetry->body;
  Vec velocity = vec_scale(rover->direction, rover->speed);
  martians->rover = (Quarry){lanes_of((float)rover->position.x), lanes_of((float)rover->position.y),
                             lanes_of((float)velocity.x), lanes_of((float)velocity.y)};
}
