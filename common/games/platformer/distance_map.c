#include "common/games/platformer/distance_map.h"

#include <math.h>

enum { POINT_OPEN = 1, POINT_FLOOR = 2, POINT_LEDGE = 4, POINT_LADDER = 8, POINT_BUSY = 16 };
enum { HOVER_LIMIT = 8, RISE_LIMIT = 15, UNLIKELY_COST = 60 * DISTANCE_PER_FRAME, BUSY_TILES = 5 };
enum { FLOOD_STEP_WORK = 2 }; /* a step takes about as long as this many frames of physics */

static int point_index(const Level *level, int column, int row) {
  return row * level->columns + column;
}

static void mark_box(Terrain *terrain, Spot low, Spot high, uint8_t flag) {
  const Level *level = terrain->level;
  for (int row = most_of(low.y, 0); row <= least_of(high.y, level->rows - 1); row++)
    for (int column = most_of(low.x, 0); column <= least_of(high.x, level->columns - 1); column++)
      terrain->points[point_index(level, column, row)] |= flag;
}

/* A platform counts as a floor wherever it goes. */
static void mark_part(Terrain *terrain, const MovingPart *part) {
  Spot low = {least_of(part->from.x, part->to.x), least_of(part->from.y, part->to.y)};
  Spot high = {most_of(part->from.x, part->to.x) + part->width, most_of(part->from.y, part->to.y)};
  mark_box(terrain, (Spot){low.x / TILE - BUSY_TILES, low.y / TILE - BUSY_TILES},
           (Spot){high.x / TILE + BUSY_TILES, high.y / TILE + BUSY_TILES}, POINT_BUSY);
  if (part->deadly)
    return;
  Spot marked = {-1, -1};
  for (int frame = 0; frame <= part->leg; frame++) {
    Spot spot = part_at(part, frame);
    Spot tile = {spot.x / TILE, spot.y / TILE};
    if (!same_spot(tile, marked))
      mark_box(terrain, tile, (Spot){(spot.x + part->width - 1) / TILE, tile.y}, POINT_LEDGE);
    marked = tile;
  }
}

static int tile_cost(int speed) {
  return most_of(1, TILE * DISTANCE_PER_FRAME / most_of(speed, 1));
}

void platformer_terrain_init(Terrain *terrain, const Level *level) {
  const Movement *movement = &level->movement;
  int jumps = 1 + movement->double_jump;
  int height = rise_from(movement, movement->jump);
  double frames_near_top = 2 * sqrt(2.0 * least_of(height, TILE) / movement->gravity);
  int hover = within((int)(frames_near_top * jumps * top_speed(movement) / TILE), 1, HOVER_LIMIT);
  *terrain = (Terrain){
      .level = level,
      .points = NEW(uint8_t, (size_t)level->columns * level->rows),
      .hover = hover,
      .lifts = hover + least_of(jumps * height / TILE, RISE_LIMIT) + 1,
      .jump_height = height,
      .across_cost = tile_cost(top_speed(movement)),
      .rise_cost = tile_cost(movement->jump / 2),
      .fall_cost = tile_cost(movement->jump * 2 / 3),
      .climb_cost = tile_cost(RUNG),
  };
  for (int row = 0; row < level->rows; row++) {
    for (int column = 0; column < level->columns; column++) {
      unsigned here = contacts_at(level, column * TILE, row * TILE);
      unsigned below = contacts_at(level, column * TILE, row * TILE - 1);
      terrain->points[point_index(level, column, row)] =
          (here & (CONTACT_BLOCK | CONTACT_HAZARD) ? 0 : POINT_OPEN) |
          (here & CONTACT_LADDER ? POINT_LADDER : 0) | (below & CONTACT_BLOCK ? POINT_FLOOR : 0) |
          (below & CONTACT_LEDGE ? POINT_LEDGE : 0);
    }
  }
  for (int i = 0; i < level->part_count; i++)
    mark_part(terrain, &level->parts[i]);
}

void platformer_terrain_free(Terrain *terrain) {
  free(terrain->points);
}

bool platformer_terrain_is_like(const Terrain *a, const Terrain *b) {
  bool like = a->level == b->level && a->hover == b->hover && a->lifts == b->lifts &&
              a->across_cost == b->across_cost && a->rise_cost == b->rise_cost &&
              a->fall_cost == b->fall_cost;
  for (int i = 0; like && i < a->level->columns * a->level->rows; i++)
    like = !((a->points[i] ^ b->points[i]) & ~POINT_BUSY);
  return like;
}

bool platformer_terrain_is_busy(const Terrain *terrain, const Body *body) {
  return terrain->points[point_index(terrain->level, body->x / TILE, body->y / TILE)] & POINT_BUSY;
}

static Flood flood_start(const Terrain *terrain) {
  size_t size = (size_t)terrain->level->columns * terrain->level->rows * terrain->lifts;
  Flood flood = {terrain, NEW(DistanceMap, size), {0}};
  for (size_t i = 0; i < size; i++)
    flood.distance_map[i] = DISTANCE_FAR;
  return flood;
}

static void offer(Flood *flood, int point, int need, int distance) {
  const Terrain *terrain = flood->terrain;
  if (terrain->points[point] & (POINT_FLOOR | POINT_LEDGE))
    need = 0;
  DistanceMap *distances = flood->distance_map + point * terrain->lifts;
  if (distance >= distances[need])
    return;
  heap_push(&flood->open, distance, (uint32_t)(point * terrain->lifts + need));
  for (; need < terrain->lifts && distance < distances[need]; need++)
    distances[need] = distance;
}

/* Offers `point`, from which a move of `rise` rows, and maybe a column, leads to a known way. */
static void offer_move(Flood *flood, int point, bool sideways, int rise, int need, int distance) {
  const Terrain *terrain = flood->terrain;
  int across = sideways ? terrain->across_cost : 0;
  int upright = rise > 0 ? terrain->rise_cost : rise < 0 ? terrain->fall_cost : 0;
  int flown = distance + most_of(across, upright);
  if (rise < 0) {
    if (!need)
      offer(flood, point, 0, flown);
    return;
  }
  int lift = rise ? most_of(need, terrain->hover) + 1 : need + 1;
  if (lift < terrain->lifts)
    offer(flood, point, lift, flown);
  if (need)
    return;
  if (terrain->points[point] & POINT_LADDER)
    offer(flood, point, 0, distance + most_of(across, rise * terrain->climb_cost));
  else if (!sideways || !rise)
    offer(flood, point, 0, flown + UNLIKELY_COST);
}

/* -1 where the body cannot be. */
static int open_point(const Terrain *terrain, int column, int row) {
  const Level *level = terrain->level;
  column = wrapped_x(level, column * TILE) / TILE;
  if (column < 0 || column >= level->columns || row < 0 || row >= level->rows)
    return -1;
  int point = point_index(level, column, row);
  return terrain->points[point] & POINT_OPEN ? point : -1;
}

static void offer_neighbours(Flood *flood, int point, int need, int distance) {
  const Terrain *terrain = flood->terrain;
  int column = point % terrain->level->columns;
  int row = point / terrain->level->columns;
  int around[3][3];
  for (int up = 0; up < 3; up++)
    for (int right = 0; right < 3; right++)
      around[up][right] = open_point(terrain, column + right - 1, row + up - 1);
  for (int up = 0; up < 3; up++) {
    for (int right = 0; right < 3; right++) {
      bool squeezed = around[up][1] < 0 && around[1][right] < 0;
      if (around[up][right] >= 0 && around[up][right] != point && !squeezed)
        offer_move(flood, around[up][right], right != 1, 1 - up, need, distance);
    }
  }
}

DistanceMap *platformer_flood_work(Flood *flood, int64_t *work_left) {
  int lifts = flood->terrain->lifts;
  for (; flood->open.count; *work_left -= FLOOD_STEP_WORK) {
    if (*work_left <= 0)
      return NULL;
    HeapEntry entry = heap_pop(&flood->open);
    int need = (int)entry.index % lifts;
    int distance = (int)entry.key;
    if (flood->distance_map[entry.index] == distance &&
        (!need || flood->distance_map[entry.index - 1] > distance))
      offer_neighbours(flood, (int)entry.index / lifts, need, distance);
  }
  free(flood->open.entries);
  DistanceMap *distance_map = flood->distance_map;
  *flood = (Flood){0};
  return distance_map;
}

Flood platformer_flood_from_exit(const Terrain *terrain) {
  const Level *level = terrain->level;
  Flood flood = flood_start(terrain);
  for (int row = 0; row < level->rows; row++)
    for (int column = 0; column < level->columns; column++)
      if (contacts_at(level, column * TILE, row * TILE) & CONTACT_EXIT &&
          open_point(terrain, column, row) >= 0)
        offer(&flood, point_index(level, column, row), 0, 0);
  return flood;
}

Flood platformer_flood_from_spot(const Terrain *terrain, Spot spot) {
  const Level *level = terrain->level;
  Flood flood = flood_start(terrain);
  for (int down = 0; down * TILE < level->body_height; down++) {
    for (int left = 0; left * TILE < level->body_width; left++) {
      int point = open_point(terrain, spot.x / TILE - left, spot.y / TILE - down);
      if (point >= 0)
        offer(&flood, point, 0, 0);
    }
  }
  return flood;
}

/* The best of the four points round the body, each with the lift that it would have there. */
int platformer_distance_at(const Terrain *terrain, const DistanceMap *distance_map,
                           const Body *body) {
  const Level *level = terrain->level;
  const Movement *movement = &level->movement;
  int jumps = (body->stance == STANCE_GROUND) +
              (movement->double_jump && !body->air_jump_spent && body->stance != STANCE_LADDER);
  int top_row = (body->y + rise_from(movement, body->vy) + jumps * terrain->jump_height +
                 (body->stance == STANCE_LADDER ? TILE - 1 : 0)) >>
                TILE_SHIFT;
  int hover = jumps || body->vy > 0            ? terrain->hover
              : body->vy > -movement->jump / 3 ? terrain->hover / 2
                                               : 0;
  int column = body->x >> TILE_SHIFT;
  int next_column = column + 1 < level->columns ? column + 1 : level->wraps ? 0 : column;
  int to_left = (body->x & (TILE - 1)) * terrain->across_cost >> TILE_SHIFT;
  int to_right = terrain->across_cost - to_left;
  int best = DISTANCE_FAR;
  int first_row = body->y >> TILE_SHIFT;
  for (int row = first_row; row <= first_row + 1 && row <= top_row && row < level->rows; row++) {
    int rise = row * TILE - body->y;
    int upright = (rise > 0 ? rise * terrain->rise_cost : -rise * terrain->fall_cost) >> TILE_SHIFT;
    const DistanceMap *line = distance_map + point_index(level, 0, row) * terrain->lifts +
                              least_of(hover + top_row - row, terrain->lifts - 1);
    best = least_of(best, line[column * terrain->lifts] + most_of(to_left, upright));
    best = least_of(best, line[next_column * terrain->lifts] + most_of(to_right, upright));
  }
  return best;
}
