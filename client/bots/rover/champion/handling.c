#include "client/bots/rover/champion/handling.h"

static const float ORBIT_BRAKING = 2; /* seconds lost for each second of braking out of an orbit */
/* Bounds within which the arithmetic of a step stays sound. */
static const double LEAST_RATE = 0.01, MOST_TURN = 1000, MOST_SPEED = 1e4, MOST_THRUST = 1e5;
static const float TICK_S = (float)ROVER_STEP_S;

Handling handling_of(const RoverVehicle *vehicle) {
  double max_speed = clamp(vehicle->max_speed, LEAST_RATE, MOST_SPEED);
  double accel = clamp(vehicle->accel, LEAST_RATE, MOST_THRUST);
  Handling handling = {
      .max_speed = (float)max_speed,
      .accel = (float)accel,
      .brake = (float)clamp(vehicle->brake, LEAST_RATE, MOST_THRUST),
      .drag = (float)(accel / (max_speed * max_speed)),
      .turn = (float)to_radians(clamp(vehicle->turn, LEAST_RATE, MOST_TURN)),
      .hard_turn = (float)to_radians(clamp(vehicle->hard_turn, LEAST_RATE, MOST_TURN)),
      .rot_accel = (float)to_radians(clamp(vehicle->rot_accel, LEAST_RATE, MOST_TURN / TICK_S)),
      .sight = (float)greater(vehicle->front_view, 1)};
  float ramp_s = (float)clamp(handling.hard_turn / handling.rot_accel, TICK_S, PLAN_STEP_S);
  handling.lag_s = (ramp_s - TICK_S) / 2;
  handling.chord_s = (PLAN_STEP_S - ramp_s + TICK_S / 2) / 2 + ramp_s * ramp_s / (6 * PLAN_STEP_S);
  return handling;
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
Lanes handling_time_home(const Handling *handling, const Motion *motion, Lanes distance,
                         Lanes way_x, Lanes way_y) {
  Lanes scale = 1 / lanes_sqrt(way_x * way_x + way_y * way_y + 1e-9F);
  Lanes along = (motion->cosine * way_x + motion->sine * way_y) * scale;
  Lanes across = (motion->cosine * way_y - motion->sine * way_x) * scale;
  Lanes chord = lanes_sqrt(lanes_positive(2 - 2 * along));
  Lanes square = chord * chord;
  Lanes angle = chord * (1 + square * (1.0F / 24 + square * square * 0.0063F));
  /* Winding the turn rate up is as good as running straight on for a while. */
  Lanes peak = lanes_min(lanes_sqrt(handling->rot_accel * angle), lanes_of(handling->hard_turn));
  Lanes missing = lanes_positive(peak - motion->turn_rate * lanes_signed(lanes_of(1), across));
  Lanes wait_s = missing * missing / (2 * handling->rot_accel * (peak + 0.1F));
  Lanes turn_s = angle * (1 / handling->hard_turn);
  Lanes speed = motion->speed + (handling->accel - handling->drag * motion->speed * motion->speed) *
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
  return straight_time(handling, lanes_positive(distance + detour), motion->speed) + orbit_s;
}
