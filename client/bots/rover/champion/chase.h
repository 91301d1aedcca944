/* How a Martian is expected to move, in four lanes at once. The habits are modelled on the Martians
 * of the two rule sets. */
#pragma once

#include "client/bots/lanes.h"

/* What is known of all Martians, in radians. */
typedef struct MartianLimits {
  float max_speed, accel, brake, drag;
  float turn, hard_turn, rot_accel;
} MartianLimits;

typedef enum Habit {
  HABIT_CRUISE,    /* carries on as it was */
  HABIT_SEEK,      /* heads for the rover */
  HABIT_INTERCEPT, /* heads for where it could meet the rover */
  HABIT_CHARGE,    /* heads for the rover in the 2008 simulator's way, and overshoots */
  HABIT_COUNT
} Habit;

typedef struct ChaserPose {
  float x, y, cosine, sine, turn_rate, speed;
} ChaserPose;

typedef struct Chasers {
  Lanes x, y, cosine, sine, turn_rate, speed;
} Chasers;

/* The rover. */
typedef struct Target {
  Lanes x, y, velocity_x, velocity_y;
} Target;

/* A Martian's controls. */
typedef struct ChaserControls {
  Lanes turn_rate, thrust;
} ChaserControls;

/* A place, as a Martian sees it. */
typedef struct Aim {
  Lanes distance;
  Lanes angle; /* the chord, which is near enough; positive to the left */
} Aim;

static inline Chasers chasers_at(const ChaserPose *pose) {
  return (Chasers){lanes_of(pose->x),    lanes_of(pose->y),         lanes_of(pose->cosine),
                   lanes_of(pose->sine), lanes_of(pose->turn_rate), lanes_of(pose->speed)};
}

static inline ChaserPose chasers_pose(const Chasers *chasers, int lane) {
  return (ChaserPose){chasers->x[lane],    chasers->y[lane],         chasers->cosine[lane],
                      chasers->sine[lane], chasers->turn_rate[lane], chasers->speed[lane]};
}

/* A change of the turn rate winds up in ticks, and so acts on the heading this much later. */
static inline Lanes chasers_lag_s(const MartianLimits *limits, Lanes change) {
  const float half_tick_s = 0.005F;
  return lanes_positive(lanes_abs(change) * (0.5F / limits->rot_accel) - half_tick_s);
}

static inline void chasers_move(Chasers *chasers, const MartianLimits *limits,
                                ChaserControls controls, float seconds) {
  float most = limits->rot_accel * seconds;
  Lanes change = lanes_clamp(controls.turn_rate - chasers->turn_rate, -most, most);
  Lanes angle = (chasers->turn_rate + change) * seconds - change * chasers_lag_s(limits, change);
  Lanes cosine = 1 - angle * angle / 2;
  Lanes sine = angle * (1 - angle * angle * (1.0F / 6));
  Lanes next_cosine = chasers->cosine * cosine - chasers->sine * sine;
  Lanes next_sine = chasers->cosine * sine + chasers->sine * cosine;
  Lanes speed =
      lanes_positive(chasers->speed +
                     seconds * (controls.thrust - limits->drag * chasers->speed * chasers->speed));
  Lanes half_way = (chasers->speed + speed) * (seconds / 4);
  *chasers = (Chasers){chasers->x + (chasers->cosine + next_cosine) * half_way,
                       chasers->y + (chasers->sine + next_sine) * half_way,
                       next_cosine,
                       next_sine,
                       chasers->turn_rate + change,
                       speed};
}

/* `x` and `y` are counted from the Martian. */
static inline Aim chasers_aim(const Chasers *chasers, Lanes x, Lanes y) {
  Lanes distance = lanes_sqrt(x * x + y * y + 1e-6F);
  Lanes scale = 1 / distance;
  Lanes off_x = x * scale - chasers->cosine;
  Lanes off_y = y * scale - chasers->sine;
  return (Aim){distance, lanes_signed(lanes_sqrt(off_x * off_x + off_y * off_y),
                                      chasers->cosine * y - chasers->sine * x)};
}

/* It turns as fast as it can without overshooting, and brakes where the turn is too tight. */
static inline ChaserControls chasers_controls(const Chasers *chasers, const MartianLimits *limits,
                                              Aim aim, float seconds) {
  Lanes left = aim.angle - chasers->turn_rate * seconds;
  Lanes size = lanes_abs(left);
  Lanes squared = lanes_min(limits->rot_accel * size, size * size * (0.25F / seconds / seconds));
  float soft_from = limits->turn / 4;
  float hard_from = (limits->turn + limits->hard_turn) / 2;
  Lanes rate = lanes_pick(squared > hard_from * hard_from, lanes_of(limits->hard_turn),
                          lanes_where(squared > soft_from * soft_from, lanes_of(limits->turn)));
  LaneMask tight = chasers->speed * (2 * lanes_abs(aim.angle) + (float)(M_PI / 180)) >
                   limits->hard_turn * aim.distance;
  return (ChaserControls){lanes_signed(rate, left),
                          lanes_pick(tight, lanes_of(-limits->brake), lanes_of(limits->accel))};
}

/* It steers by the angle alone, and slows down only for left turns. */
static inline ChaserControls chasers_controls_2008(const Chasers *chasers,
                                                   const MartianLimits *limits, Aim aim) {
  const float rolling_share = 0.7F;
  Lanes hard = lanes_of(limits->hard_turn);
  Lanes soft = lanes_of(limits->turn);
  Lanes need = chasers->speed * aim.angle;
  Lanes able = lanes_pick(aim.angle > hard, hard, soft) * aim.distance;
  return (ChaserControls){
      lanes_signed(lanes_pick(lanes_abs(aim.angle) > soft, hard, soft), aim.angle),
      lanes_where(need <= rolling_share * able, lanes_of(limits->accel)) -
          lanes_where(need > able, lanes_of(limits->brake))};
}

/* Moves Martians of any habit but cruising from one `T` to the next, or for less. */
static inline void chasers_chase(Chasers *chasers, const MartianLimits *limits, Habit habit,
                                 const Target *target, float seconds) {
  const float longest_lead_s = 4, thinking_s = 0.1F;
  Lanes x = target->x - chasers->x;
  Lanes y = target->y - chasers->y;
  if (habit == HABIT_CHARGE) {
    chasers_move(chasers, limits,
                 chasers_controls_2008(chasers, limits, chasers_aim(chasers, x, y)), seconds / 2);
    x = target->x + target->velocity_x * (seconds / 2) - chasers->x;
    y = target->y + target->velocity_y * (seconds / 2) - chasers->y;
    chasers_move(chasers, limits,
                 chasers_controls_2008(chasers, limits, chasers_aim(chasers, x, y)), seconds / 2);
    return;
  }
  if (habit == HABIT_INTERCEPT) {
    Lanes squared = x * x + y * y + 1e-6F;
    Lanes pace = (chasers->speed + limits->max_speed) / 2 * lanes_sqrt(squared);
    Lanes closing = pace - x * target->velocity_x - y * target->velocity_y;
    Lanes lead_s = lanes_min(squared / lanes_max(closing, pace / 2), lanes_of(longest_lead_s));
    x += target->velocity_x * lead_s;
    y += target->velocity_y * lead_s;
  }
  chasers_move(chasers, limits,
               chasers_controls(chasers, limits, chasers_aim(chasers, x, y), thinking_s), seconds);
}
