#include "common/models/rover/obstacles.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

enum { FIRST_SLOT_COUNT = 256, MILLIMETRES = 1000 };

/* An obstacle is printed the same way each time, so its numbers compare exactly. */
static bool same(const RoverObstacle *a, const RoverObstacle *b) {
  return a->centre.x == b->centre.x && a->centre.y == b->centre.y && a->radius == b->radius &&
         a->crater == b->crater;
}

static uint64_t mixed(uint64_t hash, double metres) {
  return random_next(&(Random){hash + (uint64_t)(int64_t)(metres * MILLIMETRES)});
}

/* The obstacle's slot, or the empty one where it belongs. */
static uint32_t *slot_of(const RoverObstacles *obstacles, const RoverObstacle *obstacle) {
  uint64_t hash = mixed(mixed(mixed(0, obstacle->centre.x), obstacle->centre.y), obstacle->radius);
  for (;; hash++) {
    uint32_t *slot = &obstacles->slots[hash & (obstacles->slot_count - 1)];
    if (!*slot || same(&obstacles->items[*slot - 1], obstacle))
      return slot;
  }
}

static void grow_table(RoverObstacles *obstacles) {
  free(obstacles->slots);
  obstacles->slot_count = obstacles->slot_count ? 2 * obstacles->slot_count : FIRST_SLOT_COUNT;
  obstacles->slots = NEW(uint32_t, obstacles->slot_count);
  for (size_t i = 0; i < obstacles->count; i++)
    *slot_of(obstacles, &obstacles->items[i]) = (uint32_t)i + 1;
}

static void remember(RoverObstacles *obstacles, RoverObstacle obstacle) {
  if (2 * obstacles->count >= obstacles->slot_count)
    grow_table(obstacles);
  uint32_t *slot = slot_of(obstacles, &obstacle);
  if (*slot)
    return;
  RESERVE(obstacles->items, obstacles->capacity, obstacles->count + 1);
  obstacles->items[obstacles->count++] = obstacle;
  *slot = (uint32_t)obstacles->count;
}

void rover_obstacles_learn(RoverObstacles *obstacles, const RoverMessage *telemetry) {
  for (size_t i = 0; i < telemetry->object_count && obstacles->count < ROVER_OBSTACLE_LIMIT; i++) {
    const RoverObject *object = &telemetry->objects[i];
    if (object->kind == ROVER_BOULDER || object->kind == ROVER_CRATER)
      remember(obstacles,
               (RoverObstacle){object->centre, object->radius, object->kind == ROVER_CRATER});
  }
}

void rover_obstacles_free(RoverObstacles *obstacles) {
  free(obstacles->items);
  free(obstacles->slots);
  *obstacles = (RoverObstacles){0};
}
