#include "server/games/platformer/world.h"
#include "server/library/games/platformer/senses.h"

enum { EXIT = 1, CAUGHT, TIMEOUT, COIN_WORTH_TILES = 20 };

/* After TIMEOUT, in the order of Fate. */
static const char *const outcomes[] = {"running", "exit",   "caught", "timeout",
                                       "pit",     "hazard", "enemy"};
static const char *const columns[] = {"result", "time_ms", "x",     "y",       "vx",
                                      "vy",     "stance",  "coins", "distance"};
static const char *const constants[] = {"speed", "sprint_speed",  "acceleration", "gravity",
                                        "jump",  "variable_jump", "double_jump"};

static void prepare(PreparedMap *prepared) {
  prepared->tables = NEW(PlatformerChart, 1);
  prepared->state_size = sizeof(PlatformerWorld);
  platformer_chart_make(prepared->tables, &((const PlatformerMap *)prepared->map)->level);
}

static void release(void *tables) {
  platformer_chart_free(tables);
  free(tables);
}

static void reset(const PreparedMap *prepared, void *state, uint64_t seed, int run) {
  (void)seed;
  (void)run;
  platformer_world_reset(state, prepared->map);
}

static bool step(const PreparedMap *prepared, void *state, const double *actions,
                 SyrtisStatus *status) {
  const PlatformerMap *map = prepared->map;
  const Attempt *attempt = &((PlatformerWorld *)state)->attempt;
  bool goes_on = platformer_world_step(state, map, platformer_keys_for(actions));
  status->time_ms = (int64_t)attempt->frame * FRAME_MS;
  if (goes_on)
    return true;
  status->outcome = !attempt->won                   ? TIMEOUT + (int32_t)attempt->fate
                    : map->level.goal == GOAL_CATCH ? CAUGHT
                                                    : EXIT;
  status->scores[0] = platformer_world_score(state, map);
  status->success = attempt->won;
  status->truncated = status->outcome == TIMEOUT;
  return false;
}

/* The way to the next coin never costs more than the last one earned, and dying costs more than
 * all the time. */
static double value(const PreparedMap *prepared, const void *state) {
  const Level *level = &((const PlatformerMap *)prepared->map)->level;
  const Attempt *attempt = &((const PlatformerWorld *)state)->attempt;
  Spot target = level->goal == GOAL_CATCH ? target_at(level, attempt->frame) : (Spot){0};
  double tiles =
      platformer_objective(prepared->tables, &attempt->body, &attempt->purse, target).tiles;
  if (level->goal == GOAL_COLLECT)
    tiles = COIN_WORTH_TILES * (tiles / (tiles + COIN_WORTH_TILES) - attempt->purse.count);
  double spent = attempt->fate == FATE_ALIVE ? (double)attempt->frame / level->frame_limit : 2;
  return 3 * attempt->won - spent - 0.1 * tiles;
}

static void observe(const PreparedMap *prepared, const void *state, int seat, void *scratch,
                    float *observation) {
  (void)seat;
  (void)scratch;
  const PlatformerMap *map = prepared->map;
  Sighting sighting;
  Spot before[LEVEL_PART_LIMIT];
  platformer_world_observe(state, map, &sighting);
  for (int i = 0; i < sighting.part_count; i++)
    before[i] = part_at(&map->level.parts[i], most_of(sighting.frame - 1, 0));
  platformer_sense(prepared->tables, &sighting, before,
                   &((const PlatformerWorld *)state)->attempt.purse, observation);
}

static void prefetch_map(const PreparedMap *prepared, const void *state) {
  const Level *level = &((const PlatformerMap *)prepared->map)->level;
  prefetch(&level->part_count, CACHE_LINE);
  prefetch(&level->coin_count, CACHE_LINE);
  platformer_chart_prefetch(prepared->tables, &((const PlatformerWorld *)state)->attempt.body);
}

const Adapter platformer_adapter = {
    .game = {.name = "platformer",
             .seats = 1,
             .observation_size = PLATFORMER_OBSERVATION_SIZE,
             .action_size = 4,
             .action_choices = {3, 3, 2, 2},
             .outcomes = NAMES(outcomes),
             .columns = NAMES(columns),
             .constants = NAMES(constants)},
    .steps_per_map = 40000,
    .prepare = prepare,
    .release = release,
    .reset = reset,
    .step = step,
    .value = value,
    .observe = observe,
    .prefetch = prefetch_map,
    .model = &platformer_model,
};
