/* Courses and races for the rally's tests. */
#pragma once

#include "server/games/rally/map.h"
#include "server/games/rally/world.h"
#include "tests/support/play.h"
#include "tests/support/test.h"

/* Legs of 60 m; seat 0 starts in the south-west, facing east. */
#define SQUARE_BEACONS                                                                             \
  "'beacons': [{'x': -30, 'y': -30}, {'x': 30, 'y': -30}, {'x': 30, 'y': 30}, {'x': -30, 'y': "    \
  "30}]"

/* `keys` are more of the map's, each followed by a comma. */
static inline const char *square_json(const char *keys) {
  return formatted("{'game': 'rally', %s " SQUARE_BEACONS "}", keys);
}

static inline const RallyCourse *course_of(const Map *map) {
  return &((const RallyMap *)map->data)->course;
}

static inline const RallyCourse *square(const char *keys) {
  return course_of(play_map_json(square_json(keys)));
}

#define ASSERT_NEAR(a, b) ck_assert_double_eq_tol((a), (b), 1e-9)
