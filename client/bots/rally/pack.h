/* The state of a rollout: one imagined race in each lane. */
#pragma once

#include "client/bots/rally/rollout.h"
#include "client/bots/rally/tuning.h"
#include "client/bots/rover/champion/lanes.h"

/* A vector that crosses a call goes through memory, which costs more than its arithmetic. */
#define LANES_INLINE __attribute__((always_inline)) static inline

typedef struct Pair {
  Lanes x, y;
} Pair;

typedef struct Runner {
  Pair at, facing;
  Lanes speed, turn_rate;
  Pair move;      /* of the step that is being made */
  Lanes frozen_s; /* the time until which it cannot move or be hit */
  Lanes leg;      /* counts from the scene's next beacon */
  Pair beacon, out;
  Lanes beacon_cell, station_cell; /* where their grids start in the routes */
  Lanes rest_s;
  Lanes finish_s; /* NEVER_S until it finishes */
  Pair station;   /* where it would wait to block */
  Pair front; /* from the station towards where the racer will come from */
  LaneMask waypoint; /* as in the routes */
} Runner;

#define NEVER_S 1e6F

LANES_INLINE Pair pair_of(float x, float y) {
  return (Pair){lanes_of(x), lanes_of(y)};
}

LANES_INLINE Pair pair_sub(Pair a, Pair b) {
  return (Pair){a.x - b.x, a.y - b.y};
}

LANES_INLINE Pair pair_scale(Pair a, Lanes factor) {
  return (Pair){a.x * factor, a.y * factor};
}

LANES_INLINE Pair pair_along(Pair from, Pair direction, Lanes amount) {
  return (Pair){from.x + direction.x * amount, from.y + direction.y * amount};
}

LANES_INLINE Lanes pair_dot(Pair a, Pair b) {
  return a.x * b.x + a.y * b.y;
}

LANES_INLINE Lanes pair_cross(Pair a, Pair b) {
  return a.x * b.y - a.y * b.x;
}

/* Never 0, so that it can be divided by. */
LANES_INLINE Lanes pair_length(Pair a) {
  return lanes_sqrt(pair_dot(a, a) + 1e-8F);
}

LANES_INLINE Pair pair_unit(Pair a) {
  return pair_scale(a, 1 / pair_length(a));
}

LANES_INLINE Pair pair_pick(LaneMask mask, Pair yes, Pair no) {
  return (Pair){lanes_pick(mask, yes.x, no.x), lanes_pick(mask, yes.y, no.y)};
}

LANES_INLINE void runner_place(Runner *runner, const SceneRover *rover) {
  runner->at = pair_of(rover->x, rover->y);
  runner->facing = pair_of(rover->cosine, rover->sine);
  runner->speed = lanes_of(rover->speed);
  runner->turn_rate = lanes_of(rover->turn_rate);
  runner->frozen_s = lanes_of(rover->frozen_s);
  runner->leg = lanes_of(0);
  runner->finish_s = lanes_of(NEVER_S);
  runner->station = pair_of(rover->station.x, rover->station.y);
  runner->front = pair_of(rover->station.out_x, rover->station.out_y);
  runner->station_cell = lanes_of(rover->station.first_cell);
  runner->beacon = pair_of(rover->legs->x, rover->legs->y);
  runner->out = pair_of(rover->legs->out_x, rover->legs->out_y);
  runner->beacon_cell = lanes_of(rover->legs->first_cell);
  runner->rest_s = lanes_of(rover->legs->rest_s);
}

/* The place in the routes' tables for a rover at `at`, in the grid that starts at `first_cell`. */
LANES_INLINE LaneMask route_cell(const Routes *routes, Pair at, Lanes first_cell) {
  Lanes column = lanes_clamp(at.x * routes->cells_per_metre + ROUTE_SIDE / 2.0F, 0, ROUTE_SIDE - 1);
  Lanes row = lanes_clamp(at.y * routes->cells_per_metre + ROUTE_SIDE / 2.0F, 0, ROUTE_SIDE - 1);
  return __builtin_convertvector(row, LaneMask) * ROUTE_SIDE +
         __builtin_convertvector(first_cell + column, LaneMask);
}

/* Reads 32 bits for each lane. Going through memory leaves the vector units free. */
LANES_INLINE void route_read(const void *table, LaneMask cells, void *values) {
  int32_t places[LANE_COUNT];
  memcpy(places, &cells, sizeof places);
  __asm__("" : "+m"(places));
#pragma GCC unroll 16
  for (int lane = 0; lane < LANE_COUNT; lane++)
    ((volatile int32_t *)values)[lane] = ((const int32_t *)table)[places[lane]];
}

typedef struct Waypoint {
  LaneMask exists; /* false where the beacon is in sight */
  Pair at;
} Waypoint;

LANES_INLINE Waypoint route_waypoint(const Routes *routes, LaneMask packed, Pair beacon) {
  Pair offset = {__builtin_convertvector(packed >> 16, Lanes),
                 __builtin_convertvector(((packed & 0xffff) ^ 0x8000) - 0x8000, Lanes)};
  return (Waypoint){packed != 0, pair_along(beacon, offset, lanes_of(routes->waypoint_unit))};
}
