#include "server/games/rover/sight.h"

#define FULL_CIRCLE 4.0

/* Shadows never outnumber their boulders, but that one may be cut in two where bearings wrap. */
size_t rover_sight_size(size_t limit) {
  return limit * (sizeof(RoverSighting) + sizeof(HeapEntry)) + (limit + 1) * sizeof(RoverShadow);
}

RoverSight rover_sight_in(void *memory, size_t limit) {
  RoverSighting *items = memory;
  HeapEntry *entries = (HeapEntry *)(items + limit);
  return (RoverSight){.items = items,
                      .queue = {.entries = entries, .capacity = limit},
                      .shadows = (RoverShadow *)(entries + limit)};
}

/* The most entries in any square of cells that a view can meet. */
size_t rover_sight_limit(const RoverTerrain *terrain, const RoverVehicle *vehicle) {
  double width = vehicle->front_view + vehicle->rear_view + 2 * ROVER_RADIUS;
  int side = (int)lesser(width * terrain->cells_per_metre + 3, terrain->columns + terrain->rows);
  size_t most = 0;
  for (int left = 0; left < terrain->columns; left++) {
    int end = left + side < terrain->columns ? left + side : terrain->columns;
    size_t entries = 0;
    for (int top = 0; top < terrain->rows; top++) {
      const uint32_t *row = terrain->cell_starts + top * terrain->columns;
      entries += row[end] - row[left];
      if (top >= side) {
        row -= side * terrain->columns;
        entries -= row[end] - row[left];
      }
      most = entries > most ? entries : most;
    }
  }
  return most;
}

void rover_sight_add(RoverSight *sight, const RoverDisc *disc) {
  sight->items[sight->count++] = (RoverSighting){*disc, false};
}

void rover_sight_add_terrain(RoverSight *sight, const RoverTerrain *terrain,
                             const RoverVision *vision) {
  Vec major = vec_scale(vision->axis, vision->half_axes.x);
  Vec minor = vec_scale(vision->axis, vision->half_axes.y);
  Vec half_box = {vec_length((Vec){major.x, minor.y}), vec_length((Vec){major.y, minor.x})};
  RoverNearby near = rover_nearby(terrain, vec_sub(vision->centre, half_box),
                                  vec_add(vision->centre, half_box), ROVER_RADIUS);
  while (rover_nearby_next(&near))
    if (rover_vision_reaches(vision, near.disc->centre, near.disc->radius))
      heap_push(&sight->queue, near.disc->index, (uint32_t)(near.disc - terrain->entries));
  for (uint32_t previous = UINT32_MAX; sight->queue.count;) {
    const RoverDisc *disc = &terrain->entries[heap_pop(&sight->queue).index];
    if (disc->index != previous)
      rover_sight_add(sight, disc);
    previous = disc->index;
  }
}

/* Grows with the angle from 0 to FULL_CIRCLE, and costs one division. */
static double bearing(Vec direction) {
  double cosine = direction.x / (fabs(direction.x) + fabs(direction.y));
  return FULL_CIRCLE / 2 + copysign(1 - cosine, direction.y);
}

/* Whether those bearings were all dark already. A `solid` thing leaves them dark. */
static bool pass_through(RoverSight *sight, RoverShadow range, bool solid) {
  size_t first = 0;
  for (size_t beyond = sight->shadow_count; first < beyond;) {
    size_t middle = (first + beyond) / 2;
    bool before = sight->shadows[middle].to < range.from;
    first = before ? middle + 1 : first;
    beyond = before ? beyond : middle;
  }
  size_t end = first;
  for (; end < sight->shadow_count && sight->shadows[end].from <= range.to; end++) {
    RoverShadow met = sight->shadows[end];
    if (met.from <= range.from && range.to <= met.to)
      return true;
    range = (RoverShadow){lesser(range.from, met.from), greater(range.to, met.to)};
  }
  if (solid) {

    memmove(sight->shadows + first + 1, sight->shadows + end,
            (sight->shadow_count - end) * sizeof range);
    sight->shadows[first] = range;
    sight->shadow_count += first + 1 - end;
  }
  return false;
}

/* Of two discs in one direction, the one with the shorter tangent from the eye is in front. So
 * discs are taken in that order, and each is tested against the shadows gathered so far. */
void rover_sight_cast_shadows(RoverSight *sight, Vec eye) {
  sight->shadow_count = 0;
  for (size_t i = 0; i < sight->count; i++) {
    const RoverDisc *disc = &sight->items[i].disc;
    double tangent_squared = vec_distance_squared(eye, disc->centre) - disc->radius * disc->radius;
    if (tangent_squared > 1e-12)
      heap_push(&sight->queue, tangent_squared, (uint32_t)i);
  }
  while (sight->queue.count) {
    HeapEntry nearest = heap_pop(&sight->queue);
    RoverSighting *item = &sight->items[nearest.index];
    Vec offset = vec_sub(item->disc.centre, eye);
    double tangent = sqrt(nearest.key);
    double right = bearing(vec_rotate(offset, (Vec){tangent, -item->disc.radius}));
    double left = bearing(vec_rotate(offset, (Vec){tangent, item->disc.radius}));
    bool solid = item->disc.kind == ROVER_BOULDER;
    bool wraps = right - left > FULL_CIRCLE / 4;
    item->hidden = pass_through(sight, (RoverShadow){right, wraps ? FULL_CIRCLE : left}, solid);
    if (wraps)
      item->hidden &= pass_through(sight, (RoverShadow){0, left}, solid);
  }
}
