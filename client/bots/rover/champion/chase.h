/* How a chasing Martian is expected to move, in four lanes at once. */
#pragma once

#include "client/bots/rover/champion/lanes.h"

/* What is known of all Martians, in radians. */
typedef struct Agility {
  float max_speed, accel, brake, drag;
  float turn, hard_turn, rot_accel;
} Agility;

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
typedef struct Quarry {
  Lanes x, y, velocity_x, velocity_y;
} Quarry;

/* A Martian's controls. */
typedef struct Wish {
  Lanes turn_rate, thrust;
} Wish;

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
static inline Lanes chasers_lag_s(const Agility *agility, Lanes change) {
  const float half_tick_s = 0.005F;
  return lanes_positive(lanes_abs(change) * (0.5F / agility->rot_accel) - half_tick_s);
}

static inline void chasers_move(Chasers *chasers, const Agility *agility, Wish wish,
                                float seconds) {
  float most = agility->rot_accel * seconds;
  Lanes change = lanes_clamp(wish.turn_rate - chasers->turn_rate, -most, most);
  Lanes angle = (chasers->turn_rate + change) * seconds - change * chasers_lag_s(agility, change);
  Lanes cosine = 1 - angle * angle / 2;
  Lanes sine = angle * (1 - angle * angle * (1.0F / 6));
  Lanes next_cosine = chasers->cosine * cosine - chasers->sine * sine;
  Lanes next_sine = chasers->cosine * sine + chasers->sine * cosine;
  Lanes speed = lanes_positive(
      chasers->speed + seconds * (wish.thrust - agility->drag * chasers->speed * chasers->speed));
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

/* It turns as fast as still lets it stop turning in time, and brakes where the turn is too tight.
 */
static inline Wish chasers_steady_wish(const Chasers *chasers, const Agility *agility, Aim aim,
                                       float seconds) {
  Lanes left = aim.angle - chasers->turn_rate * seconds;
  Lanes size = lanes_abs(left);
  Lanes squared = lanes_min(agility->rot_accel * size, size * size * (0.25F / seconds / seconds));
  float soft_from = agility->turn / 4;
  float hard_from = (agility->turn + agility->hard_turn) / 2;
  Lanes rate = lanes_pick(squared > hard_from * hard_from, lanes_of(agility->hard_turn),
                          lanes_where(squared > soft_from * soft_from, lanes_of(agility->turn)));
  LaneMask tight = chasers->speed * (2 * lanes_abs(aim.angle) + (float)(M_PI / 180)) >
                   agility->hard_turn * aim.distance;
  return (Wish){lanes_signed(rate, left),
                lanes_pick(tight, lanes_of(-agility->brake), lanes_of(agility->accel))};
}

/* It steers by the angle alone, and slows down only for left turns. */
static inline Wish chasers_rash_wish(const Chasers *chasers, const Agility *agility, Aim aim) {
  const float rolling_share = 0.7F;
  Lanes hard = lanes_of(agility->hard_turn);
  Lanes soft = lanes_of(agility->turn);
  Lanes need = chasers->speed * aim.angle;
  Lanes able = lanes_pick(aim.angle > hard, hard, soft) * aim.distance;
  return (Wish){lanes_signed(lanes_pick(lanes_abs(aim.angle) > soft, hard, soft), aim.angle),
                lanes_where(need <= rolling_share * able, lanes_of(agility->accel)) -
                    lanes_where(need > able, lanes_of(agility->brake))};
}

/* Moves Martians of any habit but cruising from one `T` to the next, or for less. */
static inline void chasers_chase(Chasers *chasers, const Agility *agility, Habit habit,
                                 const Quarry *quarry, float seconds) {
  const float longest_lead_s = 4, thinking_s = 0.1F;
  Lanes x = quarry->x - chasers->x;
  Lanes y = quarry->y - chasers->y;
  if (habit == HABIT_CHARGE) {
    chasers_move(chasers, agility, chasers_rash_wish(chasers, agility, chasers_aim(chasers, x, y)),
                 seconds / 2);
    x = quarry->x + quarry->velocity_x * (seconds / 2) - chasers->x;
    y = quarry->y + quarry->velocity_y * (seconds / 2) - chasers->y;
    chasers_move(chasers, agility, chasers_rash_wish(chasers, agility, chasers_aim(chasers, x, y)),
                 seconds / 2);
    return;
  }
  if (habit == HABIT_INTERCEPT) {
    Lanes squared = x * x + y * y + 1e-6F;
    Lanes pace = (chasers->speed + agility->max_speed) / 2 * lanes_sqrt(squared);
    Lanes closing = pace - x * quarry->velocity_x - y * quarry->velocity_y;
    Lanes lead_s = lanes_min(squared / lanes_max(closing, pace / 2), lanes_of(longest_lead_s));
    x += quarry->velocity_x * lead_s;
    y += quarry->velocity_y * lead_s;
  }
  chasers_move(chasers, agility,
               chasers_steady_wish(chasers, agility, chasers_aim(chasers, x, y), thinking_s),
               seconds);
}
