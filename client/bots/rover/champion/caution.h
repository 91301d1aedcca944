/* The price of speed over unseen ground: how often, going by what the map has shown so far, an
 * obstacle will come into view too late to stop for or to swerve round. */
#pragma once

#include "common/models/rover/obstacles.h"

enum { CAUTION_SPEEDS = 33, CAUTION_SIZES = 24 };

/* Obstacles with no useful gap between them. */
typedef struct Clump {
  uint32_t parent; /* its own index for the one that stands for the whole */
  uint32_t members, craters;
  Vec low, high;
} Clump;

/* Start with {0}. */
typedef struct Caution {
  Clump *clumps; /* one for each obstacle */
  size_t count, capacity;
  /* How many clumps there are of each size, shared out by what they are made of. */
  double crater_clumps[CAUTION_SIZES], boulder_clumps[CAUTION_SIZES];
  double covered_area;
  /* Seconds lost for each metre, at speeds from 0 to the top speed, and one more. */
  float tolls[CAUTION_SPEEDS + 1];
  float free_speed; /* up to which there is no toll */
  double best_pace; /* seconds a metre at the wisest speed, toll included */
  /* Seconds for each radian turned on unseen ground, and each m/s. */
  float turning_toll;
} Caution;

typedef struct CautionSetting {
  double reaction_s;    /* from a `T` to its reply's effect */
  double death_s;       /* what a crater costs */
  double scatter_share; /* of that, for craters that form no wall */
  bool has_been_home;
} CautionSetting;

void caution_learn(Caution *caution, const RoverObstacles *obstacles);
void caution_assess(Caution *caution, const RoverVehicle *vehicle, double seen_area,
                    CautionSetting setting);

/* The whole clump that an obstacle belongs to. */
Clump *caution_clump(Caution *caution, size_t index);

/* Metres of clump, measured across, for each square metre seen: near 0 on open ground. */
double caution_wall_density(const Caution *caution, double seen_area);

void caution_free(Caution *caution);
