/* The shortest way to a goal, round the boulders and craters. */
#pragma once

#include "server/games/rover/map.h"

typedef struct RoverPathQuery {
  const RoverTerrain *terrain; /* indexed, or empty */
  double map_size;
  Vec goal;
  double goal_radius;
  double radius; /* the rover's */
  double berth;  /* more room to keep than it needs */
} RoverPathQuery;

/* In metres. INFINITY if there is no way, and NAN if the search gave up. `work` is the effort that
 * it may still spend, and is counted down. */
double rover_path_find(const RoverPathQuery *query, Vec start, int64_t *work);
/* The same for the way home. */
double rover_path_length(const RoverMap *map, Vec start, double berth, int64_t *work);

/* About a second's worth. */
enum { ROVER_PATH_WORK = 200000000 };

/* The time to cover `length` from rest at full throttle, in whole steps. Passes on what is not
 * finite, and is INFINITY past ROVER_TIME_LIMIT. */
double rover_path_time_ms(const RoverVehicle *vehicle, double length);

/* That time for the shortest way home of a run, counted from 0. */
double rover_path_run_ms(const RoverMap *map, size_t run, int64_t *work);

/* The "Path" time of a map: the sum of its three shortest runs' times, with no turning, Martians
 * or command delay. `map` is a loaded Map's `data`. */
double rover_path_score(const RoverMap *map);
