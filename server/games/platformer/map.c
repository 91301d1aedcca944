/* Turns a draft into a level that can be played. */
#include "server/games/platformer/map.h"

#include "common/base/alloc.h"
#include "common/games/platformer/greedy_search.h"
#include "server/games/platformer/target.h"

enum { PATROL_REACH = 4, START_CLEARANCE = 3 }; /* tiles */

/* Finds the one tile with `mark`, in tiles. */
static bool find_mark(const Level *drawn, char mark, const char *name, Spot *tile, Error *error) {
  const char *first = strchr(drawn->tiles, mark);
  if (!first)
    return FAIL(error, "there is no %s; mark it with %c", name, mark);
  if (strchr(first + 1, mark))
    return FAIL(error, "there is more than one %s (%c)", name, mark);
  int index = (int)(first - drawn->tiles);
  *tile = (Spot){index % drawn->columns, drawn->rows - 1 - index / drawn->columns};
  return true;
}

/* The mark is the body's bottom left tile. */
static bool place_body(const Level *level, Spot tile, const char *name, Spot *spot, Error *error) {
  *spot = (Spot){tile.x * TILE, tile.y * TILE};
  return !(contacts_at(level, spot->x, spot->y) & (CONTACT_BLOCK | CONTACT_HAZARD)) ||
         FAIL(error, "at the %s, a body of %d by %d units overlaps a block, a hazard or the edge",
              name, level->body_width, level->body_height);
}

static bool bears(const Level *level, int column, int row) {
  char symbol = platformer_tile(level, column, row);
  return symbol == TILE_BLOCK || symbol == TILE_LEDGE || symbol == TILE_LADDER;
}

/* An enemy keeps to its floor, if it has one, and to where a body has room to get past it. */
static int patrol_length(const Level *level, Spot from, int direction, Spot start) {
  bool walks = bears(level, from.x, from.y - 1);
  int length = 0;
  for (int column = from.x + direction; length < PATROL_REACH; column += direction, length++) {
    if (column < 0 || column >= level->columns || (walks && !bears(level, column, from.y - 1)) ||
        contacts_at(level, column * TILE, from.y * TILE) & (CONTACT_BLOCK | CONTACT_HAZARD) ||
        contacts_at(level, column * TILE, (from.y + 1) * TILE) & CONTACT_BLOCK ||
        (abs(column - start.x) <= START_CLEARANCE && abs(from.y - start.y) <= START_CLEARANCE))
      break;
  }
  return length;
}

static bool add_part(Level *level, Patrol patrol, Error *error) {
  if (level->part_count == LEVEL_PART_LIMIT)
    return FAIL(error, "there are more than %d platforms and enemies", LEVEL_PART_LIMIT);
  Spot inset = patrol.deadly ? (Spot){(TILE - ENEMY_SIZE) / 2, 0} : (Spot){0, TILE};
  int length = most_of(abs(patrol.to.x - patrol.from.x), abs(patrol.to.y - patrol.from.y)) * TILE;
  level->parts[level->part_count++] = (MovingPart){
      .deadly = patrol.deadly,
      .width = patrol.deadly ? ENEMY_SIZE : patrol.width * TILE,
      .from = {patrol.from.x * TILE + inset.x, patrol.from.y * TILE + inset.y},
      .to = {patrol.to.x * TILE + inset.x, patrol.to.y * TILE + inset.y},
      .leg = most_of(1, (length + patrol.speed - 1) / patrol.speed),
  };
  return true;
}

static bool add_parts(Level *level, const Draft *draft, Spot start, Error *error) {
  for (int i = 0; i < draft->patrol_count; i++)
    add_part(level, draft->patrols[i], error);
  for (int column = 0; column < level->columns && draft->enemy_speed; column++) {
    for (int row = 0; row < level->rows; row++) {
      if (platformer_tile(&draft->level, column, row) != MARK_ENEMY)
        continue;
      Spot from = {column, row};
      int left = patrol_length(level, from, -1, start);
      int right = patrol_length(level, from, 1, start);
      Spot to = {column + (left >= right ? -left : right), row};
      if (!add_part(level, (Patrol){true, from, to, 1, draft->enemy_speed}, error))
        return false;
    }
  }
  platformer_index_parts(level);
  return true;
}

static bool set_goal(Level *level, const Draft *draft, Error *error) {
  if (level->goal != GOAL_CATCH) {
    if (strchr(draft->level.tiles, MARK_TARGET))
      return FAIL(error, "there is a target (%c), but the goal is not \"catch\"", MARK_TARGET);
    return strchr(level->tiles, TILE_EXIT) ||
           FAIL(error, "there is no exit; mark it with %c", TILE_EXIT);
  }
  Spot tile, spot;
  if (!find_mark(&draft->level, MARK_TARGET, "target", &tile, error) ||
      !place_body(level, tile, "target", &spot, error))
    return false;
  platformer_lay_track(level, spot, draft->target_speed, (uint64_t)draft->target_seed);
  return true;
}

bool platformer_check_movement(const Movement *movement, Error *error) {
  if (movement->sprint_speed && movement->sprint_speed < movement->speed)
    return FAIL(error, "sprint_speed, %d, is less than speed, %d", movement->sprint_speed,
                movement->speed);
  return movement->gravity <= movement->jump ||
         FAIL(error, "gravity, %d, is more than jump, %d, which is also the top speed of a fall",
              movement->gravity, movement->jump);
}

PlatformerMap *platformer_build_map(const Draft *draft, Error *error) {
  PlatformerMap *map = NEW(PlatformerMap, 1);
  Level *level = &map->level;
  *level = draft->level;
  level->tiles = alloc_string(draft->level.tiles);
  for (char *tile = level->tiles; *tile; tile++)
    if (*tile == MARK_START || *tile == MARK_TARGET || *tile == MARK_ENEMY)
      *tile = TILE_EMPTY;
  map->runs = draft->runs;
  Spot start;
  if (platformer_check_movement(&level->movement, error) && platformer_index_tiles(level, error) &&
      find_mark(&draft->level, MARK_START, "start", &start, error) &&
      place_body(level, start, "start", &map->start, error) && set_goal(level, draft, error) &&
      add_parts(level, draft, start, error))
    return map;
  platformer_free_map(map);
  return NULL;
}

void platformer_free_map(void *map) {
  platformer_level_free(&((PlatformerMap *)map)->level);
  free(map);
}

int platformer_prove(const PlatformerMap *map, int64_t work) {
  Attempt start = first_attempt(map);
  SearchProblem problem = {0};
  GreedySearch greedy = {0};
  Route route = {0};
  platformer_problem_start(&problem, &map->level, &start);
  platformer_problem_prepare(&problem, INT64_MAX);
  platformer_greedy_start(&greedy, &problem, work);
  if (platformer_greedy_work(&greedy, INT64_MAX, &route) == SEARCH_FOUND)
    platformer_follow(&map->level, &start, &route, route_end(&route));
  free(route.keys);
  platformer_greedy_free(&greedy);
  platformer_problem_free(&problem);
  return start.won ? start.frame : 0;
}
