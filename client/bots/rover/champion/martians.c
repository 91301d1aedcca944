#include "client/bots/rover/champion/martians.h"

#include "common/base/alloc.h"

static const float CRUISING_TURN_KEPT = 0.9F; /* from step to step */
static const double PUSH_LEARNING_RATE = 0.4;
/* Misfits are in degrees a second. Carrying on as before always fits for a moment, so it gets a
 * handicap. */
static const double CRUISING_MISFIT = 2, MISFIT_PER_ACCEL = 0.5, MOST_MISFIT = 40;
static const double MISFIT_LEARNING_RATE = 0.2;
/* A chaser that rounds an obstacle fits no habit, so one step can prove only so much. */
static const double DISTRACTED_CHANCE = 0.1, USUAL_MISFIT = 2, MOST_ODDS = 7;
/* A way of chasing that fits this well, after this many sightings, shows a chaser. */
static const double CHASING_MISFIT = 3;
enum { PROVING_STEPS = 10 };
static const double SURE_VIEW = 50; /* within which a chaser would have sensed the rover */
static const double STEERING_TOLERANCE = 2.5, UNKNOWN_WINDING = 0.5;
enum { FORGET_AFTER_MS = 1500 };
/* A sighting belongs to a track if it is this near to its forecast, in metres and m/s. */
static const double MATCH_DISTANCE = 1, MATCH_DRIFT = 0.5;
/* Of several such, it takes the nearest, counting these metres for a degree and for 1 m/s. */
static const double MATCH_PER_DEGREE = 0.02, MATCH_PER_SPEED = 0.1;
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

void martian_move(const Martian *martian, Habit habit, Chasers *chasers,
                  const MartianLimits *limits, const Target *target, float seconds) {
  if (habit != HABIT_CRUISE) {
    chasers_chase(chasers, limits, habit, target, seconds);
    return;
  }
  double thrust = martian->push + limits->drag * martian->body.speed * martian->body.speed;
  ChaserControls controls = {chasers->turn_rate * CRUISING_TURN_KEPT,
                             lanes_of((float)clamp(thrust, -limits->brake, limits->accel))};
  chasers_move(chasers, limits, controls, seconds);
}

/* `motion` is what it has done since the track's body. */
static void judge_habits(const Martians *martians, Martian *track, MeanMotion motion) {
  ChaserPose from = martian_pose(track);
  double fits[HABIT_COUNT];
  for (Habit habit = 0; habit < HABIT_COUNT; habit++) {
    Chasers to = chasers_at(&from);
    martian_move(track, habit, &to, &martians->limits, &martians->rover, (float)TELEMETRY_S);
    double rate = to_degrees(from.cosine * to.sine[0] - from.sine * to.cosine[0]) / TELEMETRY_S;
    double accel = (to.speed[0] - from.speed) / TELEMETRY_S;
    double misfit = lesser(
        fabs(motion.turn_rate - rate) + MISFIT_PER_ACCEL * fabs(motion.accel - accel), MOST_MISFIT);
    fits[habit] = DISTRACTED_CHANCE + exp(-misfit / USUAL_MISFIT);
    if (habit == HABIT_CRUISE)
      misfit += CRUISING_MISFIT;
    track->misfits[habit] += MISFIT_LEARNING_RATE * (misfit - track->misfits[habit]);
  }
  const double *misfits = track->misfits;
  double chase_misfit =
      lesser(lesser(misfits[HABIT_SEEK], misfits[HABIT_INTERCEPT]), misfits[HABIT_CHARGE]);
  track->has_chased |= track->sightings > PROVING_STEPS && chase_misfit < CHASING_MISFIT &&
                       misfits[HABIT_CRUISE] > 2 * CHASING_MISFIT;
  track->idle_steps +=
      misfits[HABIT_CRUISE] < chase_misfit / 2 &&
      hypotf(from.x - martians->rover.x[0], from.y - martians->rover.y[0]) < SURE_VIEW;
  track->leading =
      clamp(track->leading + log(fits[HABIT_INTERCEPT] / fits[HABIT_SEEK]), -MOST_ODDS, MOST_ODDS);
}

/* The turn rate at the end of a step that began at `first`, under the steering that explains its
 * mean best. If none does, the vehicle is not yet known, and a steady change is supposed. */
static double last_rate(const MartianLimits *limits, double first, double mean) {
  double most = to_degrees(limits->rot_accel) * TELEMETRY_S;
  double fastest = greater(to_degrees(limits->hard_turn), fabs(mean));
  double last =
      clamp(mean + clamp(UNKNOWN_WINDING * (mean - first), -most / 2, most / 2), -fastest, fastest);
  double least = STEERING_TOLERANCE;
  const float settings[] = {-limits->hard_turn, -limits->turn, 0, limits->turn, limits->hard_turn};
  for (size_t i = 0; i < COUNT_OF(settings); i++) {
    double change = clamp(to_degrees(settings[i]) - first, -most, most);
    double lag_s = chasers_lag_s(limits, lanes_of((float)to_radians(change)))[0];
    double miss = mean - (first + change * (1 - lag_s / TELEMETRY_S));
    if (fabs(miss) < least) {
      least = fabs(miss);
      last = first + change + (fabs(change) < most ? 0 : miss);
    }
  }
  return last;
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
    MeanMotion motion = {(now.speed + track->body.speed) / 2,
                         (now.speed - track->body.speed) / TELEMETRY_S,
                         wrap_degrees(now.heading - track->body.heading) / TELEMETRY_S};
    now.turn_rate = motion.turn_rate;
    if (track->sightings > 2) {
      judge_habits(martians, track, motion);
      martian_vehicle_learn(&martians->martian_vehicle, track->motion, motion);
      now.turn_rate = last_rate(&martians->limits, track->body.turn_rate, motion.turn_rate);
    }
    track->push += (track->sightings > 2 ? PUSH_LEARNING_RATE : 1) * (motion.accel - track->push);
    track->motion = motion;
  }
  track->body = now;
  track->seen_ms = time_ms;
}

static Martian *matching_track(Martians *martians, const RoverObject *object, int64_t time_ms) {
  Martian *best = NULL;
  double least = INFINITY;
  for (Martian *track = martians->tracks; track < martians->tracks + martians->count; track++) {
    double seconds = (double)(time_ms - track->seen_ms) / 1000;
    double travel = track->body.speed * seconds;
    /* Chasers bunch up, so the heading and the speed must tell them apart too. */
    double turned = track->body.turn_rate * lesser(seconds, TELEMETRY_S);
    Vec expected =
        vec_along(track->body.position,
                  vec_rotate(track->body.direction, rover_small_turn(turned / 2)), travel);
    double miss = vec_distance(expected, object->centre);
    if (miss > MATCH_DISTANCE + MATCH_DRIFT * travel)
      continue;
    double misfit =
        miss +
        MATCH_PER_DEGREE * fabs(wrap_degrees(object->heading - track->body.heading - turned)) +
        MATCH_PER_SPEED * fabs(object->speed - track->body.speed) + seconds;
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
  martians->limits = martian_vehicle_limits(&martians->martian_vehicle);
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
  martians->rover = (Target){lanes_of((float)rover->position.x), lanes_of((float)rover->position.y),
                             lanes_of((float)velocity.x), lanes_of((float)velocity.y)};
}
