/* How simulated rovers move during a step, in radians and floats. Their turn rate and speed can
 * take any value that the vehicle could reach, and `reply` finds the commands that come nearest. */
#pragma once

#include "client/bots/rover/champion/plan.h"
#include "common/games/rover/kinematics.h"

typedef struct Handling {
  float max_speed, accel, brake, drag;
  float turn, hard_turn, rot_accel;
  float sight;
  /* A change of the turn rate during a step acts on the heading after this lag, and on the step's
   * chord for this long. */
  float lag_s, chord_s;
} Handling;

typedef struct Motion {
  Lanes x, y, cosine, sine;
  Lanes heading, turn_rate, speed;
} Motion;

/* A step, taken as straight. */
typedef struct Stride {
  Lanes x, y, move_x, move_y;
  Lanes length;
  Lanes velocity_x, velocity_y; /* at its start */
} Stride;

typedef struct Moves {
  Lanes heading, speed;
} Moves;

typedef struct Range {
  Lanes low, high;
} Range;

Handling handling_of(const RoverVehicle *vehicle);

static inline Motion motion_at(const Pose *pose) {
  return (Motion){lanes_of(pose->x),    lanes_of(pose->y),       lanes_of(pose->cosine),
                  lanes_of(pose->sine), lanes_of(pose->heading), lanes_of(pose->turn_rate),
                  lanes_of(pose->speed)};
}

static inline Moves moves_of(Move move) {
  return (Moves){lanes_of(move.heading), lanes_of(move.speed)};
}

static inline Lanes range_clamp(Range range, Lanes values) {
  return lanes_min(lanes_max(values, range.low), range.high);
}

/* The turn rates that a step can end with. */
static inline Range handling_turn_rates(const Handling *handling, Lanes rate) {
  float change = handling->rot_accel * PLAN_STEP_S;
  return (Range){lanes_max(rate - change, lanes_of(-handling->hard_turn)),
                 lanes_min(rate + change, lanes_of(handling->hard_turn))};
}

static inline Lanes handling_next_speed(const Handling *handling, Lanes speed, float thrust) {
  const float half_s = (PLAN_STEP_S - (float)ROVER_STEP_S) / 2;
  Lanes midway = lanes_clamp(speed + half_s * (thrust - handling->drag * speed * speed), 0,
                             handling->max_speed);
  return lanes_clamp(speed + PLAN_STEP_S * (thrust - handling->drag * midway * midway), 0,
                     handling->max_speed);
}

/* The speeds that a step can end with. */
static inline Range handling_speeds(const Handling *handling, Lanes speed) {
  return (Range){handling_next_speed(handling, speed, -handling->brake),
                 handling_next_speed(handling, speed, handling->accel)};
}

/* Where a turn ends if the steering is centred now. */
static inline Lanes handling_settled(const Handling *handling, Lanes heading, Lanes rate) {
  return heading + rate * (lanes_abs(rate) * (0.5F / handling->rot_accel) + handling->lag_s);
}

/* The turn rate to end a step with, so that the turn would then settle at `heading`. */
static inline Lanes handling_rate_towards(const Handling *handling, const Motion *motion,
                                          Lanes heading) {
  float change = handling->rot_accel * PLAN_STEP_S;
  Lanes left = heading - motion->heading - motion->turn_rate * handling->lag_s;
  Lanes rate = lanes_sqrt(change * change + 2 * handling->rot_accel * lanes_abs(left)) - change;
  return lanes_signed(lanes_positive(rate), left);
}

static inline void motion_turn(Motion *motion, Lanes angle) {
  Lanes square = angle * angle;
  Lanes cosine = 1 + square * (-1.0F / 2 + square * (1.0F / 24));
  Lanes sine = angle * (1 + square * (-1.0F / 6 + square * (1.0F / 120)));
  Lanes turned = motion->cosine * cosine - motion->sine * sine;
  motion->sine = motion->cosine * sine + motion->sine * cosine;
  motion->cosine = turned;
}

/* Moves for `seconds`, in which the turn rate and the speed go to the ones given. Lanes that are
 * `halted` stay where they are. */
__attribute__((always_inline)) static inline Stride motion_glide(Motion *motion,
                                                                 const Handling *handling,
                                                                 Lanes rate, Lanes speed,
                                                                 Lanes seconds, LaneMask halted) {
  Stride stride = {motion->x, motion->y, .velocity_x = motion->cosine * motion->speed,
                   .velocity_y = motion->sine * motion->speed};
  Lanes change = rate - motion->turn_rate;
  Lanes angle = (rate - change * (handling->lag_s / PLAN_STEP_S)) * seconds;
  Lanes to_chord = (motion->turn_rate / 2 + change * (handling->chord_s / PLAN_STEP_S)) * seconds;
  stride.length = lanes_where(~halted, (motion->speed + speed) * (seconds / 2) *
                                           (1 - angle * angle * (1.0F / 24)));
  motion_turn(motion, to_chord);
  stride.move_x = motion->cosine * stride.length;
  stride.move_y = motion->sine * stride.length;
  motion_turn(motion, angle - to_chord);
  motion->x += stride.move_x;
  motion->y += stride.move_y;
  motion->heading += angle;
  motion->turn_rate = rate;
  motion->speed = speed;
  return stride;
}

/* Makes a step that comes as near to the moves as the vehicle can. */
__attribute__((always_inline)) static inline Stride
motion_step(Motion *motion, const Handling *handling, Moves moves, LaneMask halted) {
  return motion_glide(motion, handling,
                      range_clamp(handling_turn_rates(handling, motion->turn_rate),
                                  handling_rate_towards(handling, motion, moves.heading)),
                      range_clamp(handling_speeds(handling, motion->speed), moves.speed),
                      lanes_of(PLAN_STEP_S), halted);
}

/* The least time in which to cover `distance`, along a way that sets off in that direction. */
Lanes handling_time_home(const Handling *handling, const Motion *motion, Lanes distance,
                         Lanes way_x, Lanes way_y);
