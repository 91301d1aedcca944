/* The keys for each frame of a stretch of a run. {0} is an empty Route. */
#pragma once

#include "common/games/platformer/motion.h"

typedef struct Route {
  int start; /* the frame of keys[0] */
  int count;
  Keys *keys; /* release with free() */
  size_t capacity;
} Route;

static inline int route_end(const Route *route) {
  return route->start + route->count;
}

/* No keys are held outside the route. */
static inline Keys route_keys(const Route *route, int frame) {
  return frame >= route->start && frame < route_end(route) ? route->keys[frame - route->start] : 0;
}

static inline void route_restart(Route *route, int start) {
  route->start = start;
  route->count = 0;
}

void platformer_route_add(Route *route, Keys keys, int frames);
void platformer_route_reverse(Route *route);
void platformer_route_copy(Route *route, const Route *source);

/* Replaces all that `route` has from the start of `change` on. */
void platformer_route_splice(Route *route, const Route *change);

/* Plays the route's keys until frame `until`. False if the run is over by then. */
bool platformer_follow(const Level *level, Attempt *attempt, const Route *route, int until);

/* Whether the route wins the run from `attempt`. */
bool platformer_route_wins(const Level *level, Attempt attempt, const Route *route);

/* Whether a body that follows the route from `frame` on gets up to the top sideways speed. */
bool platformer_reaches_top_speed(const Level *level, Body body, int frame, const Route *route);
