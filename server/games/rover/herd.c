#include "server/games/rover/herd.h"

#define FAR_AWAY 1e30       /* empty places are stepped too, where they can meet nothing */
#define FASTEST_TURN 1440.0 /* degrees a second; beyond this rover_series_turn() goes wrong */

/* Both versions give the same numbers, because neither fuses a multiplication with an addition. */
#if defined(__x86_64__) && defined(__GLIBC__)
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif

void rover_herd_clear(RoverPack *herd, size_t count) {
  for (size_t i = 0; i < rover_pack_count(count) * ROVER_PACK_SIZE; i++)
    rover_martian_remove(rover_martian(herd, i));
}

static inline void store(RoverPack *pack, size_t lane, const RoverBody *body) {
  pack->x[lane] = body->position.x;
  pack->y[lane] = body->position.y;
  pack->east[lane] = body->direction.x;
  pack->north[lane] = body->direction.y;
  pack->heading[lane] = body->heading;
  pack->speed[lane] = body->speed;
  pack->turn_rate[lane] = body->turn_rate;
}

void rover_martian_place(RoverMartian martian, const RoverBody *body, RoverClearing clearing) {
  store(martian.pack, martian.lane, body);
  martian.pack->clearing_x[martian.lane] = clearing.centre.x;
  martian.pack->clearing_y[martian.lane] = clearing.centre.y;
  martian.pack->clearing_squared[martian.lane] = clearing.radius_squared;
  martian.pack->present[martian.lane] = true;
}

void rover_martian_remove(RoverMartian martian) {
  rover_martian_place(martian, &(RoverBody){.position = {FAR_AWAY, 0}},
                      (RoverClearing){.radius_squared = INFINITY});
  martian.pack->wanted_turn_rate[martian.lane] = martian.pack->thrust[martian.lane] = 0;
  martian.pack->wander[martian.lane] = 0;
  martian.pack->present[martian.lane] = false;
}

void rover_martian_control(RoverMartian martian, const RoverVehicle *vehicle,
                           RoverControls controls) {
  martian.pack->wanted_turn_rate[martian.lane] =
      clamp(rover_steady_turn_rate(vehicle, controls.steer), -FASTEST_TURN, FASTEST_TURN);
  martian.pack->thrust[martian.lane] = rover_thrust(vehicle, controls.pedal);
}

WITH_WIDE_VECTORS static int step_packs(RoverPack *packs, size_t count, RoverVehicle vehicle,
                                        double rover_x, double rover_y, double reach) {
  RoverLanes nearness = {0};
  RoverLanes straying = {0};
  for (RoverPack *pack = packs; count--; pack++) {
    for (size_t lane = 0; lane < ROVER_PACK_SIZE; lane++) {
      RoverBody body = rover_martian_body((RoverMartian){pack, lane});
      pack->from_x[lane] = body.position.x;
      pack->from_y[lane] = body.position.y;
      double range = reach + body.speed * ROVER_STEP_S;
      body.turn_rate = rover_turn_rate_towards(&vehicle, body.turn_rate,
                                               pack->wanted_turn_rate[lane], ROVER_STEP_S);
      double turned = body.turn_rate * ROVER_STEP_S;
      body.heading += turned;
      rover_travel(&body, vec_rotate(body.direction, rover_series_turn(turned)),
                   rover_speed_under(&vehicle, body.speed, pack->thrust[lane], ROVER_STEP_S),
                   ROVER_STEP_S);
      store(pack, lane, &body);

      RoverClearing clearing = rover_martian_clearing((RoverMartian){pack, lane});
      straying[lane] =
          greater(straying[lane],
                  vec_distance_squared(body.position, clearing.centre) - clearing.radius_squared);
      nearness[lane] =
          greater(nearness[lane],
                  range * range - vec_distance_squared(body.position, (Vec){rover_x, rover_y}));
    }
  }
  int alerts = 0;
  for (size_t lane = 0; lane < ROVER_PACK_SIZE; lane++)
    alerts |= (nearness[lane] > 0) * HERD_NEAR_ROVER | (straying[lane] > 0) * HERD_STRAYED;
  return alerts;
}

int rover_herd_step(RoverPack *herd, size_t count, const RoverVehicle *vehicle, Vec rover,
                    double reach) {
  return step_packs(herd, rover_pack_count(count), *vehicle, rover.x, rover.y,
                    reach + vehicle->accel * ROVER_STEP_S * ROVER_STEP_S);
}
