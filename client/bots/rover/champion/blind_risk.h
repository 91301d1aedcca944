/* The price of driving over unseen ground, judged from what the map has shown so far. Speed pays
 * for the chance that an obstacle comes into view too late to stop for or to swerve round. Where
 * obstacles have been dense, a turn also pays for the braking that it would take. */
#pragma once

#include "common/models/rover/obstacles.h"

enum { BLIND_RISK_SPEEDS = 33, BLIND_RISK_SIZES = 24 };

/* Obstacles with no useful gap between them. */
typedef struct Cluster {
  uint32_t parent; /* its own index for the one that stands for the whole */
  uint32_t members, craters;
  Vec low, high;
} Cluster;

/* Start with {0}. */
typedef struct BlindRisk {
  Cluster *clusters; /* one for each obstacle */
  size_t count, capacity;
  /* How many clusters there are of each size, shared out by what they are made of. */
  double crater_clusters[BLIND_RISK_SIZES], boulder_clusters[BLIND_RISK_SIZES];
  double covered_area;
  /* Seconds lost for each metre, at speeds from 0 to the top speed, and one more. */
  float costs[BLIND_RISK_SPEEDS + 1];
  float free_speed; /* up to which speed costs nothing */
  double best_pace; /* seconds a metre at the best speed, its cost included */
  /* Seconds for each radian turned on unseen ground, and each m/s. */
  float turning_cost;
} BlindRisk;

typedef struct BlindRiskSettings {
  double reaction_s;    /* from a `T` to its reply's effect */
  double death_s;       /* what a crater costs */
  double scatter_share; /* of that, for craters that form no wall */
  bool has_been_home;
} BlindRiskSettings;

void blind_risk_learn(BlindRisk *risk, const RoverObstacles *obstacles);
void blind_risk_assess(BlindRisk *risk, const RoverVehicle *vehicle, double seen_area,
                       BlindRiskSettings settings);

/* The whole cluster that an obstacle belongs to. */
Cluster *blind_risk_cluster(BlindRisk *risk, size_t index);

/* Metres of cluster, measured across, for each square metre seen: near 0 on open ground. */
double blind_risk_wall_density(const BlindRisk *risk, double seen_area);

void blind_risk_free(BlindRisk *risk);
