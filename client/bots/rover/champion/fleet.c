#include "client/bots/rover/champion/fleet.h"

#include "client/bots/rover/champion/hazards.h"

static const float ORBIT_BRAKING = 2; /* seconds lost for each second of braking out of an orbit */
/* Bounds within which the arithmetic of a step stays sound. */
static const double LEAST_RATE = 0.01, MOST_TURN = 1000, MOST_SPEED = 1e4, MOST_THRUST = 1e5;
enum { LASTING_STEPS = 3 };
static const float TICK_S = (float)ROVER_STEP_S;

Handling fleet_handling(const RoverVehicle *vehicle) {
  double max_speed = clamp(vehicle->max_speed, LEAST_RATE, MOST_SPEED);
  double accel = clamp(vehicle->accel, LEAST_RATE, MOST_THRUST);
  return (Handling){
      .max_speed = (float)max_speed,
      .accel = (float)accel,
      .brake = (float)clamp(vehicle->brake, LEAST_RATE, MOST_THRUST),
      .drag = (float)(accel / (max_speed * max_speed)),
      .turn = (float)to_radians(clamp(vehicle->turn, LEAST_RATE, MOST_TURN)),
      .hard_turn = (float)to_radians(clamp(vehicle->hard_turn, LEAST_RATE, MOST_TURN)),
      .rot_accel = (float)to_radians(clamp(vehicle->rot_accel, LEAST_RATE, MOST_TURN / TICK_S)),
      .sight = (float)greater(vehicle->front_view, 1)};
}

void fleet_place(Fleet *fleet, const Course *course, const Pose *pose) {
  fleet->x = lanes_of(pose->x);
  fleet->y = lanes_of(pose->y);
  fleet->cosine = lanes_of(pose->cosine);
  fleet->sine = lanes_of(pose->sine);
  fleet->heading = lanes_of(pose->heading);
  fleet->turn_rate = lanes_of(pose->turn_rate);
  fleet->speed = lanes_of(pose->speed);
  fleet->approach_speed = lanes_of(pose->approach_speed);
  fleet->cost = lanes_of(pose->cost);
  fleet->capture = lanes_of(pose->capture);
  fleet->ended = lanes_of(pose->ended) > 0;
  for (int i = 0; i < course->forecast->hunter_count; i++)
    fleet->hunters[i] = chasers_at(&pose->hunters[i]);
}

void fleet_read(const Fleet *fleet, const Course *course, int lane, Pose *pose) {
  pose->x = fleet->x[lane];
  pose->y = fleet->y[lane];
  pose->cosine = fleet->cosine[lane];
  pose->sine = fleet->sine[lane];
  pose->heading = fleet->heading[lane];
  pose->turn_rate = fleet->turn_rate[lane];
  pose->speed = fleet->speed[lane];
  pose->approach_speed = fleet->approach_speed[lane];
  pose->cost = fleet->cost[lane];
  pose->capture = fleet->capture[lane];
  pose->ended = fleet->ended[lane];
  for (int i = 0; i < course->forecast->hunter_count; i++)
    pose->hunters[i] = chasers_pose(&fleet->hunters[i], lane);
}

/* The steady turn rate to steer for during a slot: the one that comes nearest to leaving the rover
 * just able to stop turning at the heading wanted. */
__attribute__((always_inline)) static inline Lanes helm(const Handling *handling, Lanes error,
                                                        Lanes rate) {
  float change = handling->rot_accel * PLAN_SLOT_S;
  float ramp_s = (float)lesser(PLAN_SLOT_S, handling->turn / handling->rot_accel);
  float held = handling->rot_accel * (PLAN_SLOT_S - ramp_s / 2);
  Lanes left = error - rate * ((ramp_s - TICK_S) / 2);
  Lanes ideal = lanes_sqrt(held * held + 2 * handling->rot_accel * lanes_abs(left)) - held;
  /* From here on the side to turn to is the positive one. */
  Lanes side = lanes_signed(lanes_of(1), left);
  Lanes low = rate * side - change;
  Lanes high = rate * side + change;
  Lanes centred = lanes_min(lanes_positive(low), high);
  Lanes soft = lanes_min(lanes_max(lanes_of(handling->turn), low), high);
  Lanes hard = lanes_min(lanes_max(lanes_of(handling->hard_turn), low), high);
  Lanes steady = lanes_where(ideal + ideal > centred + soft, lanes_of(handling->turn));
  return side * lanes_pick(ideal + ideal > soft + hard, lanes_of(handling->hard_turn), steady);
}

/* The server's five ticks of a slot, summed. */
static inline void turn_for_slot(Fleet *fleet, const Handling *handling, Lanes steady) {
  float most = handling->rot_accel * PLAN_SLOT_S;
  Lanes change = lanes_clamp(steady - fleet->turn_rate, -most, most);
  Lanes lag_s = lanes_positive(lanes_abs(change) * (0.5F / handling->rot_accel) - TICK_S / 2);
  fleet->turn_rate += change;
  Lanes angle = fleet->turn_rate * PLAN_SLOT_S - change * lag_s;
  Lanes square = angle * angle;
  Lanes cosine = 1 + square * (-1.0F / 2 + square * (1.0F / 24));
  Lanes sine = angle * (1 + square * (-1.0F / 6 + square * (1.0F / 120)));
  Lanes turned = fleet->cosine * cosine - fleet->sine * sine;
  fleet->sine = fleet->cosine * sine + fleet->sine * cosine;
  fleet->cosine = turned;
  fleet->heading += angle;
}

/* While the turn rate winds up, several settings do the same. Of those this takes the nearest to
 * `lasting_rate`, which does the least harm if the next reply is late and the setting stays. */
static int8_t safest_steer(const Handling *handling, float rate, float steady, float lasting_rate) {
  const float rates[] = {-handling->hard_turn, -handling->turn, 0, handling->turn,
                         handling->hard_turn};
  float change = handling->rot_accel * PLAN_SLOT_S;
  double wanted = clamp(steady, rate - change, rate + change);
  int best = STEER_STRAIGHT;
  float least = INFINITY;
  for (int steer = STEER_HARD_RIGHT; steer <= STEER_HARD_LEFT; steer++) {
    float own = rates[steer - STEER_HARD_RIGHT];
    if (clamp(own, rate - change, rate + change) == wanted && fabsf(own - lasting_rate) < least) {
      least = fabsf(own - lasting_rate);
      best = steer;
    }
  }
  return (int8_t)best;
}

void fleet_steering(const Course *course, const Plan *plan, int step, int8_t steers[PLAN_SLOTS]) {
  const Handling *handling = &course->handling;
  const Pose *pose = &plan->poses[step];
  float lasting_rate =
      (pose[1 + LASTING_STEPS].heading - pose[1].heading) / (LASTING_STEPS * PLAN_STEP_S);
  Fleet fleet;
  fleet_place(&fleet, course, pose);
  for (int slot = 0; slot < PLAN_SLOTS; slot++) {
    Lanes steady = helm(handling, plan->moves[step].heading - fleet.heading, fleet.turn_rate);
    steers[slot] = safest_steer(handling, fleet.turn_rate[0], steady[0], lasting_rate);
    turn_for_slot(&fleet, handling, steady);
  }
}

static inline Stride drive(Fleet *fleet, const Handling *handling, Moves moves) {
  Lanes velocity_x = fleet->cosine * fleet->speed;
  Lanes velocity_y = fleet->sine * fleet->speed;
  /* Simpson's rule over the directions at the start, the middle and the end. */
  Lanes way_x = fleet->cosine;
  Lanes way_y = fleet->sine;
  turn_for_slot(fleet, handling, helm(handling, moves.heading - fleet->heading, fleet->turn_rate));
  way_x += 4 * fleet->cosine;
  way_y += 4 * fleet->sine;
  turn_for_slot(fleet, handling, helm(handling, moves.heading - fleet->heading, fleet->turn_rate));
  Lanes speed = fleet->speed;
  Lanes midway =
      speed + (PLAN_STEP_S - TICK_S) / 2 * (moves.thrust - handling->drag * speed * speed);
  midway = lanes_clamp(midway, 0, handling->max_speed);
  fleet->speed =
      lanes_clamp(speed + PLAN_STEP_S * (moves.thrust - handling->drag * midway * midway), 0,
                  handling->max_speed);
  Lanes length = lanes_where(~fleet->ended, (speed + fleet->speed) * (PLAN_STEP_S / 2));
  Stride stride = {fleet->x,
                   fleet->y,
                   (way_x + fleet->cosine) * length * (1.0F / 6),
                   (way_y + fleet->sine) * length * (1.0F / 6),
                   length,
                   velocity_x,
                   velocity_y};
  fleet->x += stride.move_x;
  fleet->y += stride.move_y;
  return stride;
}

void fleet_advance(Fleet *fleets, const Moves *moves, int count, const Course *course, int step) {
  /* A step is one long chain of dependent arithmetic: the processor overlaps those of a batch. */
  Stride strides[FLEET_BATCH];
  for (int i = 0; i < count; i++)
    strides[i] = drive(&fleets[i], &course->handling, moves[i]);
  for (int i = 0; i < count; i++)
    hazards_meet(&fleets[i], &strides[i], course, step);
}

/* At full throttle in a straight line. With u = speed / top speed and T = top speed / accel it is
 * distance / top speed + T ln((1 + sqrt(1 - (1 - u^2) exp(-2 drag distance))) / (1 + u)). */
static Lanes straight_time(const Handling *handling, Lanes distance, Lanes speed) {
  Lanes x = lanes_min(distance * (handling->drag / 4), lanes_of(4));
  Lanes growth = 1 + x * (1 + x * (1.0F / 2 + x * (1.0F / 6 + x * (1.0F / 24))));
  for (int i = 0; i < 3; i++)
    growth *= growth;
  Lanes start = speed * (1 / handling->max_speed);
  Lanes end = lanes_sqrt(lanes_positive(1 - (1 - start * start) / growth));
  Lanes z = (end - start) / (2 + end + start);
  Lanes logarithm = 2 * z * (1 + z * z * (1.0F / 3 + z * z * (1.0F / 5)));
  return distance * (1 / handling->max_speed) + handling->max_speed / handling->accel * logarithm;
}

/* Adds the time that turning onto the way home loses. */
static Lanes time_home(const Fleet *fleet, const Handling *handling, Lanes distance, Lanes way_x,
                       Lanes way_y) {
  Lanes scale = 1 / lanes_sqrt(way_x * way_x + way_y * way_y + 1e-9F);
  Lanes along = (fleet->cosine * way_x + fleet->sine * way_y) * scale;
  Lanes across = (fleet->cosine * way_y - fleet->sine * way_x) * scale;
  Lanes chord = lanes_sqrt(lanes_positive(2 - 2 * along));
  Lanes square = chord * chord;
  Lanes angle = chord * (1 + square * (1.0F / 24 + square * square * 0.0063F));
  /* Winding the turn rate up is as good as running straight on for a while. */
  Lanes peak = lanes_min(lanes_sqrt(handling->rot_accel * angle), lanes_of(handling->hard_turn));
  Lanes missing = lanes_positive(peak - fleet->turn_rate * lanes_signed(lanes_of(1), across));
  Lanes wait_s = missing * missing / (2 * handling->rot_accel * (peak + 0.1F));
  Lanes turn_s = angle * (1 / handling->hard_turn);
  Lanes speed = fleet->speed + (handling->accel - handling->drag * fleet->speed * fleet->speed) *
                                   lanes_min(turn_s * 0.3F, lanes_of(1));
  speed = lanes_min(speed, lanes_of(handling->max_speed));
  Lanes radius = speed * (1 / handling->hard_turn);
  Lanes sideways = radius * (1 - along);
  Lanes forwards = distance + (float)ROVER_HOME_RADIUS - radius * lanes_abs(across);
  Lanes detour = radius * (angle - lanes_abs(across)) + speed * wait_s * (1 - along) +
                 sideways * sideways / (2 * lanes_max(forwards, sideways) + 1);
  /* Home inside the turning circle cannot be reached without braking or going round. */
  Lanes inside = radius - (float)ROVER_HOME_RADIUS / 2 -
                 lanes_sqrt(forwards * forwards + radius * radius * along * along);
  Lanes orbit_s =
      lanes_min(lanes_positive(inside) * (ORBIT_BRAKING * handling->hard_turn / handling->brake),
                lanes_of(2 * (float)M_PI / handling->hard_turn));
  return straight_time(handling, lanes_positive(distance + detour), fleet->speed) + orbit_s;
}

Lanes fleet_value(const Fleet *fleet, const Course *course, int steps) {
  Lanes distance = {0};
  Lanes way_x = {0};
  Lanes way_y = {0};
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    if (fleet->ended[lane])
      continue;
    Bearing bearing =
        homing_bearing(course->homing, course->ground, (Vec){fleet->x[lane], fleet->y[lane]});
    distance[lane] = bearing.distance;
    way_x[lane] = bearing.ahead_x;
    way_y[lane] = bearing.ahead_y;
  }
  Lanes time =
      (float)steps * PLAN_STEP_S + time_home(fleet, &course->handling, distance, way_x, way_y);
  return fleet->cost + lanes_where(~fleet->ended, time);
}

void fleet_make_move(Fleet *fleet, Plan *plan, const Course *course, int step) {
  Move move = plan->moves[step];
  Moves moves = {lanes_of(move.heading), lanes_of(fleet_thrust(&course->handling, move.pedal))};
  if (!fleet->ended[0])
    fleet_advance(fleet, &moves, 1, course, step);
  fleet_read(fleet, course, 0, &plan->poses[step + 1]);
}

void fleet_follow(Plan *plan, const Course *course, int first_step) {
  Fleet fleet;
  fleet_place(&fleet, course, &plan->poses[first_step]);
  for (int step = first_step; step < course->steps; step++)
    fleet_make_move(&fleet, plan, course, step);
  plan->value = fleet_value(&fleet, course, course->steps)[0];
}

float fleet_homeward(const Course *course, const Pose *pose) {
  Bearing way = homing_bearing(course->homing, course->ground, (Vec){pose->x, pose->y});
  return pose->heading + atan2f(pose->cosine * way.y - pose->sine * way.x,
                                pose->cosine * way.x + pose->sine * way.y);
}
