/* The rally's observations and actions, for worlds and models alike. */
#pragma once

#include "common/games/rally/messages.h"
#include "server/library/games/rover/senses.h"

enum { RALLY_SEEN_OBSTACLES = 3, RALLY_ACTION_SIZE = 2 * RALLY_TEAM_SIZE };
enum {
  RALLY_OBSERVATION_SIZE =
      4 + 13 * RALLY_ROVERS +
      RALLY_TEAM_SIZE * (4 * (RALLY_ROVERS - 1) + ROVER_OBSTACLE_FEATURES * RALLY_SEEN_OBSTACLES)
};

/* From `I` and a `T`, for team 0. */
void rally_sense(const RallyCourse *course, const RallyRace *race, float *observation);

/* The simple driver: each of the team's rovers heads for its beacon, round what lies in the way. */
void rally_drive_simply(const RallyCourse *course, const RallyRace *race, int team, double *action);

extern const ModelAdapter rally_model;
