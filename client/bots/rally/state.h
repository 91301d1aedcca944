/* The state of a rollout: one simulated race in each lane. */
#pragma once

#include "client/bots/lanes.h"
#include "client/bots/rally/rollout.h"

/* A vector that crosses a call goes through memory, which costs more than its arithmetic. */
#define LANES_INLINE __attribute__((always_inline)) static inline

typedef struct LaneVec {
  Lanes x, y;
} LaneVec;

typedef struct RoverLanes {
  LaneVec at, facing;
  Lanes speed, turn_rate;
  LaneVec move;   /* of the step that is being made */
  Lanes frozen_s; /* the time until which it cannot move or be hit */
  Lanes leg;      /* counts from the scene's next beacon */
  LaneVec beacon, out;
  Lanes beacon_cell, station_cell; /* where their grids start in the routes */
  Lanes rest_s;
  Lanes finish_s;    /* NEVER_S until it finishes */
  LaneVec station;   /* where it would wait to block */
  LaneVec front;     /* from the station towards where the racer will come from */
  LaneMask waypoint; /* as in the routes */
} RoverLanes;

#define NEVER_S 1e6F

/* A blocker waits this far in front of its station, and faces a point this far beyond that. */
static const float POST_OFFSET = 1.5F, POST_OUTLOOK = 5;

LANES_INLINE LaneVec lane_vec_of(float x, float y) {
  return (LaneVec){lanes_of(x), lanes_of(y)};
}

LANES_INLINE LaneVec lane_vec_sub(LaneVec a, LaneVec b) {
  return (LaneVec){a.x - b.x, a.y - b.y};
}

LANES_INLINE LaneVec lane_vec_scale(LaneVec a, Lanes factor) {
  return (LaneVec){a.x * factor, a.y * factor};
}

LANES_INLINE LaneVec lane_vec_along(LaneVec from, LaneVec direction, Lanes amount) {
  return (LaneVec){from.x + direction.x * amount, from.y + direction.y * amount};
}

LANES_INLINE Lanes lane_vec_dot(LaneVec a, LaneVec b) {
  return a.x * b.x + a.y * b.y;
}

LANES_INLINE Lanes lane_vec_cross(LaneVec a, LaneVec b) {
  return a.x * b.y - a.y * b.x;
}

/* Never 0, so that it can be divided by. */
LANES_INLINE Lanes lane_vec_length(LaneVec a) {
  return lanes_sqrt(lane_vec_dot(a, a) + 1e-8F);
}

LANES_INLINE LaneVec lane_vec_unit(LaneVec a) {
  return lane_vec_scale(a, 1 / lane_vec_length(a));
}

LANES_INLINE LaneVec lane_vec_pick(LaneMask mask, LaneVec yes, LaneVec no) {
  return (LaneVec){lanes_pick(mask, yes.x, no.x), lanes_pick(mask, yes.y, no.y)};
}

LANES_INLINE void runner_place(RoverLanes *runner, const SceneRover *rover) {
  runner->at = lane_vec_of(rover->x, rover->y);
  runner->facing = lane_vec_of(rover->cosine, rover->sine);
  runner->speed = lanes_of(rover->speed);
  runner->turn_rate = lanes_of(rover->turn_rate);
  runner->frozen_s = lanes_of(rover->frozen_s);
  runner->leg = lanes_of(0);
  runner->finish_s = lanes_of(NEVER_S);
  runner->station = lane_vec_of(rover->station.x, rover->station.y);
  runner->front = lane_vec_of(rover->station.out_x, rover->station.out_y);
  runner->station_cell = lanes_of(rover->station.first_cell);
  runner->beacon = lane_vec_of(rover->legs->x, rover->legs->y);
  runner->out = lane_vec_of(rover->legs->out_x, rover->legs->out_y);
  runner->beacon_cell = lanes_of(rover->legs->first_cell);
  runner->rest_s = lanes_of(rover->legs->rest_s);
}

/* The place in the routes' tables for a rover at `at`, in the grid that starts at `first_cell`. */
LANES_INLINE LaneMask route_cell(const Routes *routes, LaneVec at, Lanes first_cell) {
  Lanes column = lanes_clamp(at.x * routes->cells_per_metre + ROUTE_SIDE / 2.0F, 0, ROUTE_SIDE - 1);
  Lanes row = lanes_clamp(at.y * routes->cells_per_metre + ROUTE_SIDE / 2.0F, 0, ROUTE_SIDE - 1);
  return __builtin_convertvector(row, LaneMask) * ROUTE_SIDE +
         __builtin_convertvector(first_cell + column, LaneMask);
}

/* Reads a table for each lane. Going through memory leaves the vector units free. */
LANES_INLINE void route_read(const int32_t *table, LaneMask cells, LaneMask *values) {
  volatile LaneMask places = cells;
#pragma GCC unroll 16
  for (int lane = 0; lane < LANE_COUNT; lane++)
    ((volatile int32_t *)values)[lane] = table[((const volatile int32_t *)&places)[lane]];
}

typedef struct Waypoint {
  LaneMask exists; /* false where the beacon is in sight */
  LaneVec at;
} Waypoint;

LANES_INLINE Waypoint route_waypoint(const Routes *routes, LaneMask packed, LaneVec beacon) {
  LaneVec offset = {__builtin_convertvector(packed >> 16, Lanes),
                    __builtin_convertvector(((packed & 0xffff) ^ 0x8000) - 0x8000, Lanes)};
  return (Waypoint){packed != 0, lane_vec_along(beacon, offset, lanes_of(routes->waypoint_unit))};
}
