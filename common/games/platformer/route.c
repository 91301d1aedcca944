#include "common/games/platformer/route.h"

#include "common/base/alloc.h"

#include <string.h>

void platformer_route_add(Route *route, Keys keys, int frames) {
  if (frames <= 0)
    return;
  RESERVE(route->keys, route->capacity, (size_t)(route->count + frames));
  memset(route->keys + route->count, keys, (size_t)frames);
  route->count += frames;
}

void platformer_route_reverse(Route *route) {
  for (int low = 0, high = route->count - 1; low < high; low++, high--) {
    Keys keys = route->keys[low];
    route->keys[low] = route->keys[high];
    route->keys[high] = keys;
  }
}

void platformer_route_copy(Route *route, const Route *source) {
  route_restart(route, source->start);
  platformer_route_splice(route, source);
}

void platformer_route_splice(Route *route, const Route *change) {
  if (change->start < route->start)
    route_restart(route, change->start);
  platformer_route_add(route, 0, change->start - route_end(route));
  route->count = change->start - route->start;
  platformer_route_add(route, 0, change->count);
  if (change->count)
    memcpy(route->keys + route->count - change->count, change->keys, (size_t)change->count);
}

bool platformer_follow(const Level *level, Attempt *attempt, const Route *route, int until) {
  while (attempt->frame < until)
    if (!platformer_play_frame(level, attempt, route_keys(route, attempt->frame)))
      return false;
  return true;
}

bool platformer_route_wins(const Level *level, Attempt attempt, const Route *route) {
  platformer_follow(level, &attempt, route, route_end(route));
  return attempt.won;
}

bool platformer_reaches_top_speed(const Level *level, Body body, int frame, const Route *route) {
  for (; frame < route_end(route); frame++) {
    if (platformer_step(level, &body, route_keys(route, frame), frame) != FATE_ALIVE)
      return false;
    if (abs(body.vx) == top_speed(&level->movement))
      return true;
  }
  return false;
}
