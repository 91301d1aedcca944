/* A short way round the ground's corners, whatever it takes to fly it. */
#pragma once

#include "common/games/lander/mission.h"

enum { ROUTE_LIMIT = 90 };

typedef struct Route {
  Vec points[ROUTE_LIMIT];
  int count;
} Route;

/* From `from` to the point `to` on a pad, which it reaches from straight above. False if no way
 * is found. Takes what it does from `work_left`, but may overdraw it by a bounded amount. */
bool lander_route_find(const LanderMission *mission, Vec from, Vec to, Route *route,
                       int64_t *work_left);
