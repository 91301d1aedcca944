/* All that the champion knows of the map, kept for the whole trial. In the first run unseen ground
 * counts as free. Later it counts as longer where sight is short or walls are many, and where a
 * wall is likely to go on (walls.h). So later runs prefer a known route to another gamble. Start
 * with {0}. */
#pragma once

#include "client/bots/rover/champion/blind_risk.h"
#include "client/bots/rover/champion/distance_field.h"

typedef struct KnownMap {
  RoverObstacles obstacles;
  Ground ground;
  DistanceField distances;
  BlindRisk risk;
  bool distances_ready;
  bool busy; /* the last refresh took much of a reply's time, or did not finish */
  int64_t refreshed_ms;
} KnownMap;

void known_map_start_trial(KnownMap *known, const RoverInit *init);
void known_map_free(KnownMap *known);

void known_map_observe(KnownMap *known, const RoverMessage *telemetry, bool rules_2008);

/* Brings the distance field and the costs of unseen ground up to date, when they are due. */
void known_map_refresh(KnownMap *known, const RoverMessage *telemetry, const RoverVehicle *vehicle,
                       BlindRiskSettings settings);

/* `has_pause` says that there is time to spare before the next run. */
void known_map_end_run(KnownMap *known, const RoverVehicle *vehicle, int runs_played,
                       bool has_pause);
