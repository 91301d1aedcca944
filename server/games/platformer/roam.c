#include "server/games/platformer/roam.h"

#include "common/base/alloc.h"
#include "common/games/platformer/search_problem.h"
#include "server/games/platformer/import.h"

enum { STATE_LIMIT = 1000000, HUNT_PROOF_WORK = 600000 };

typedef struct RoamState {
  Body body;
  int first_move;                  /* its moves end where the next state's begin */
  int next_move;                   /* the first that the depth-first walk has not taken */
  int visit, lowest_visit, region; /* as in Tarjan's algorithm; 0 until they are known */
} RoamState;

/* Every state that the body can get to while nothing moves, and the moves between them. */
typedef struct Roam {
  const Level *level;
  RoamState *states;
  size_t count, capacity;
  int *moves;
  size_t move_count, move_capacity;
} Roam;

static int state_number(Roam *roam, HashMap *numbers, const SearchProblem *problem, Body body) {
  uint64_t *number = hash_map_at(numbers, state_code(problem, &(SearchState){body, 0}));
  if (!*number) {
    RESERVE(roam->states, roam->capacity, roam->count + 1);
    roam->states[roam->count] = (RoamState){.body = body};
    *number = ++roam->count;
  }
  return (int)*number - 1;
}

static void explore(Roam *roam, Body start) {
  const SearchProblem problem = {.level = roam->level};
  HashMap numbers = {0};
  state_number(roam, &numbers, &problem, start);
  for (size_t i = 0; i < roam->count; i++) {
    roam->states[i].first_move = roam->states[i].next_move = (int)roam->move_count;
    Keys keys[SEARCH_MOVE_LIMIT];
    int count = roam->count < STATE_LIMIT
                    ? platformer_problem_moves(&problem, &roam->states[i].body, keys)
                    : 0;
    RESERVE(roam->moves, roam->move_capacity, roam->move_count + SEARCH_MOVE_LIMIT);
    for (int move = 0; move < count; move++) {
      Body body = roam->states[i].body;
      if (platformer_step(roam->level, &body, keys[move], 0) == FATE_ALIVE)
        roam->moves[roam->move_count++] = state_number(roam, &numbers, &problem, body);
    }
  }
  RESERVE(roam->states, roam->capacity, roam->count + 1);
  roam->states[roam->count].first_move = (int)roam->move_count;
  free(numbers.entries);
}

/* What a region has to offer. */
typedef struct Region {
  int number;
  Purse coins;
  Spot top; /* its highest empty tile to stand in; y is 0 for none */
} Region;

static void add_to_region(Region *region, const Level *level, const Level *drawn,
                          const Body *body) {
  platformer_collect(level, body, &region->coins);
  Spot tile = {body->x / TILE, body->y / TILE};
  if (body->stance == STANCE_GROUND && body->x % TILE == 0 && tile.y > region->top.y &&
      platformer_tile(drawn, tile.x, tile.y) == TILE_EMPTY)
    region->top = tile;
}

/* Tarjan's strongly connected components, with a stack of its own: the paths are very long. */
static Region richest_region(Roam *roam, const Level *drawn) {
  RoamState *states = roam->states;
  int *path = NEW(int, roam->count), *waiting = NEW(int, roam->count);
  int depth = 1, waiting_count = 0, visits = 0, regions = 0;
  Region best = {0};
  while (depth) {
    RoamState *state = &states[path[depth - 1]];
    if (!state->visit) {
      state->visit = state->lowest_visit = ++visits;
      waiting[waiting_count++] = path[depth - 1];
    }
    if (state->next_move < state[1].first_move) {
      int next = roam->moves[state->next_move];
      if (!states[next].visit) {
        path[depth++] = next;
        continue;
      }
      if (!states[next].region)
        state->lowest_visit = least_of(state->lowest_visit, states[next].lowest_visit);
      state->next_move++;
      continue;
    }
    depth--;
    if (state->lowest_visit < state->visit)
      continue;
    Region region = {.number = ++regions};
    while (!state->region) {
      RoamState *member = &states[waiting[--waiting_count]];
      member->region = region.number;
      add_to_region(&region, roam->level, drawn, &member->body);
    }
    if (region.top.y && (!best.top.y || region.coins.count > best.coins.count))
      best = region;
  }
  free(path);
  free(waiting);
  return best;
}

static bool is_solved(const Draft *draft, Error *error) {
  PlatformerMap *map = platformer_build_map(draft, error);
  if (!map)
    return false;
  bool solved = platformer_prove(map, HUNT_PROOF_WORK);
  platformer_free_map(map);
  return solved;
}

/* The map without enemies and with a stand-in for the exit. The draft gets only its start. */
static PlatformerMap *build_quiet_map(Draft *draft, Error *error) {
  Draft quiet = *draft;
  quiet.enemy_speed = 0;
  quiet.level.tiles = alloc_string(draft->level.tiles);
  PlatformerMap *map = NULL;
  if (platformer_supply_ends(&quiet.level, NULL, error)) {
    draft->level.tiles[strchr(quiet.level.tiles, MARK_START) - quiet.level.tiles] = MARK_START;
    map = platformer_build_map(&quiet, error);
  }
  free(quiet.level.tiles);
  return map;
}

/* Keeps the exit there if all the coins can then be had. */
static bool try_exit(Draft *draft, Spot tile, Error *error) {
  if (platformer_tile(&draft->level, tile.x, tile.y) != TILE_EMPTY)
    return false;
  platformer_set_tile(&draft->level, tile.x, tile.y, TILE_EXIT);
  if (is_solved(draft, error))
    return true;
  platformer_set_tile(&draft->level, tile.x, tile.y, TILE_EMPTY);
  return false;
}

/* A coin outside the region may lie on the way into it, or in a trap that can end the run. */
static int settle(Draft *draft, const Level *level, const Region *region, Error *error) {
  int outside = level->coin_count - region->coins.count;
  if (outside && try_exit(draft, region->top, error))
    return 0;
  for (int coin = 0; outside == 1 && coin < level->coin_count; coin++) {
    Spot above = {level->coins[coin].x / TILE, level->coins[coin].y / TILE + 1};
    if (!region->coins.taken[coin] && try_exit(draft, above, error))
      return 0;
  }
  platformer_set_tile(&draft->level, region->top.x, region->top.y, TILE_EXIT);
  for (int coin = 0; coin < level->coin_count; coin++)
    if (!region->coins.taken[coin])
      platformer_set_tile(&draft->level, level->coins[coin].x / TILE, level->coins[coin].y / TILE,
                          TILE_EMPTY);
  return outside;
}

bool platformer_settle_hunt(Draft *draft, int *dropped, Error *error) {
  PlatformerMap *map = build_quiet_map(draft, error);
  if (!map)
    return false;
  Roam roam = {.level = &map->level};
  explore(&roam, first_attempt(map).body);
  Region region = richest_region(&roam, &draft->level);
  if (region.top.y)
    *dropped = settle(draft, &map->level, &region, error);
  free(roam.states);
  free(roam.moves);
  platformer_free_map(map);
  return region.top.y || FAIL(error, "the body cannot get anywhere from the start without digging");
}
