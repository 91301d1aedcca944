/* The Martians of a run. Moving them is most of a tick, so their numbers lie side by side in
 * packs, which the compiler steps with vector instructions. */
#pragma once

#include "server/games/rover/terrain.h"

enum { ROVER_PACK_SIZE = 4 };
typedef double RoverLanes[ROVER_PACK_SIZE];

typedef struct RoverPack {
  RoverLanes x, y, east, north, heading, speed, turn_rate; /* of a RoverBody */
  RoverLanes from_x, from_y;                               /* before the last step */
  RoverLanes wanted_turn_rate, thrust;
  RoverLanes clearing_x, clearing_y, clearing_squared;
  RoverLanes wander; /* degrees to the left of its heading in which it likes to roam */
  bool present[ROVER_PACK_SIZE];
  bool reported[ROVER_PACK_SIZE]; /* in the last `T`; kept only where the rules ask */
} RoverPack;

static inline size_t rover_pack_count(size_t martians) {
  return (martians + ROVER_PACK_SIZE - 1) / ROVER_PACK_SIZE;
}

/* Empties the packs that hold `count` Martians. */
void rover_herd_clear(RoverPack *herd, size_t count);

/* One place in a herd. */
typedef struct RoverMartian {
  RoverPack *pack;
  size_t lane;
} RoverMartian;

static inline RoverMartian rover_martian(const RoverPack *herd, size_t index) {
  return (RoverMartian){(RoverPack *)&herd[index / ROVER_PACK_SIZE], index % ROVER_PACK_SIZE};
}

static inline bool rover_martian_is_present(RoverMartian martian) {
  return martian.pack->present[martian.lane];
}

static inline Vec rover_martian_position(RoverMartian martian) {
  return (Vec){martian.pack->x[martian.lane], martian.pack->y[martian.lane]};
}

static inline Vec rover_martian_last_position(RoverMartian martian) {
  return (Vec){martian.pack->from_x[martian.lane], martian.pack->from_y[martian.lane]};
}

/* The heading is not wrapped. */
static inline RoverBody rover_martian_body(RoverMartian martian) {
  const RoverPack *pack = martian.pack;
  size_t lane = martian.lane;
  return (RoverBody){rover_martian_position(martian),
                     {pack->east[lane], pack->north[lane]},
                     pack->heading[lane],
                     pack->speed[lane],
                     pack->turn_rate[lane]};
}

static inline RoverClearing rover_martian_clearing(RoverMartian martian) {
  const RoverPack *pack = martian.pack;
  size_t lane = martian.lane;
  return (RoverClearing){{pack->clearing_x[lane], pack->clearing_y[lane]},
                         pack->clearing_squared[lane]};
}

void rover_martian_place(RoverMartian martian, const RoverBody *body, RoverClearing clearing);
void rover_martian_remove(RoverMartian martian);
void rover_martian_control(RoverMartian martian, const RoverVehicle *vehicle,
                           RoverControls controls);

enum { HERD_NEAR_ROVER = 1, HERD_STRAYED = 2 };

/* Makes one step. Gives HERD_STRAYED if a Martian is outside its clearing, and HERD_NEAR_ROVER if
 * one may have come within `reach` of `rover`. */
int rover_herd_step(RoverPack *herd, size_t count, const RoverVehicle *vehicle, Vec rover,
                    double reach);
