#include "common/games/platformer/search_problem.h"

#include "common/base/alloc.h"

#include <string.h>

enum {
  IMPASSABLE_COST = LEVEL_FRAME_LIMIT * DISTANCE_PER_FRAME,
  MEETING_TRIES = 8,
  MEETING_STEP = 6, /* frames */
  GOAL_MAP = LEVEL_COIN_LIMIT,
  DISTANCES_A_WORK_UNIT = 30, /* of a fresh distance map, which must be filled */
};

static int distance_map_of(const SearchProblem *problem, int stop) {
  return stop < problem->stop_count ? problem->stop_coins[stop] : GOAL_MAP;
}

static int distance_from(const SearchProblem *problem, int stop, const Body *body) {
  return platformer_distance_at(&problem->terrain,
                                problem->distance_maps[distance_map_of(problem, stop)], body);
}

static void drop_flood(SearchProblem *problem) {
  free(problem->flood.distance_map);
  free(problem->flood.open.entries);
  problem->flood = (Flood){0};
}

static void drop_distance_map(SearchProblem *problem, int distance_map) {
  free(problem->distance_maps[distance_map]);
  problem->distance_maps[distance_map] = NULL;
  if (problem->flooded == distance_map)
    drop_flood(problem);
}

/* True once the distance map is there. */
static bool make_distance_map(SearchProblem *problem, int distance_map, int64_t *work_left) {
  const Level *level = problem->level;
  const Terrain *terrain = &problem->terrain;
  if (problem->distance_maps[distance_map])
    return true;
  if (!problem->flood.distance_map || problem->flooded != distance_map) {
    drop_flood(problem);
    problem->flooded = distance_map;
    if (distance_map != GOAL_MAP)
      problem->flood = platformer_flood_from_spot(terrain, level->coins[distance_map]);
    else if (level->goal == GOAL_CATCH)
      problem->flood =
          platformer_flood_from_spot(terrain, target_at(level, problem->meeting_frame));
    else
      problem->flood = platformer_flood_from_exit(terrain);
    *work_left -= level->columns * level->rows * terrain->lifts / DISTANCES_A_WORK_UNIT;
  }
  problem->distance_maps[distance_map] = platformer_flood_work(&problem->flood, work_left);
  return problem->distance_maps[distance_map];
}

/* Aims at where the target will be by the time that the body could get there. True if that is
 * later than was thought, so that another distance map is needed. */
static bool put_off_meeting(SearchProblem *problem) {
  int ahead = problem->meeting_frame - problem->start_frame, tries = problem->meeting_tries++;
  int needed = least_of(distance_from(problem, 0, &problem->start.body), IMPASSABLE_COST) /
               DISTANCE_PER_FRAME;
  if (needed <= ahead || problem->meeting_frame >= (int)problem->level->track_length ||
      problem->meeting_tries == MEETING_TRIES)
    return false;
  problem->meeting_frame += within((needed - ahead) / 2, MEETING_STEP, 8 * MEETING_STEP << tries);
  drop_distance_map(problem, GOAL_MAP);
  return true;
}

/* A body that has just taken the coin, if there is room for one. */
static Body body_at_coin(const Level *level, Spot coin) {
  for (int down = 0; down < level->body_height && down <= coin.y; down += TILE)
    for (int left = 0; left < level->body_width && left <= coin.x; left += TILE)
      if (!(contacts_at(level, coin.x - left, coin.y - down) & CONTACT_BLOCK))
        return (Body){.x = coin.x - left, .y = coin.y - down};
  return (Body){.x = coin.x, .y = coin.y};
}

static void measure_ways_to(SearchProblem *problem, int to) {
  int count = problem->stop_count;
  for (int from = 0; from <= count; from++) {
    Body body = from == count ? problem->start.body
                              : body_at_coin(problem->level,
                                             problem->level->coins[problem->stop_coins[from]]);
    problem->costs[from * (count + 1) + to] =
        least_of(distance_from(problem, to, &body), IMPASSABLE_COST);
  }
}

static bool measure_stops(SearchProblem *problem, int64_t *work_left) {
  while (problem->measured_stops <= problem->stop_count) {
    if (*work_left <= 0 ||
        !make_distance_map(problem, distance_map_of(problem, problem->measured_stops), work_left))
      return false;
    if (problem->level->goal == GOAL_CATCH && put_off_meeting(problem))
      continue;
    measure_ways_to(problem, problem->measured_stops++);
    *work_left -= problem->stop_count;
  }
  return true;
}

static void start_ordering(SearchProblem *problem) {
  platformer_tour_start(&problem->tour, problem->costs, problem->stop_count, problem->next_order);
  problem->preparation = PREPARING_ORDER;
}

static void take_order(SearchProblem *problem) {
  int count = problem->stop_count;
  problem->reordered = memcmp(problem->order, problem->next_order, count * sizeof(int)) != 0;
  memcpy(problem->order, problem->next_order, count * sizeof(int));
  problem->order[count] = count;
  for (int stage = count - 1; stage >= 0; stage--)
    problem->beyond[stage] =
        problem->beyond[stage + 1] +
        problem->costs[problem->order[stage] * (count + 1) + problem->order[stage + 1]];
  problem->preparation = PREPARED;
}

bool platformer_problem_prepare(SearchProblem *problem, int64_t work) {
  if (problem->preparation == PREPARING_DISTANCES && measure_stops(problem, &work))
    start_ordering(problem);
  if (problem->preparation == PREPARING_ORDER && platformer_tour_work(&problem->tour, &work))
    take_order(problem);
  return problem->preparation == PREPARED;
}

static void drop_distance_maps(SearchProblem *problem) {
  for (int distance_map = 0; distance_map <= GOAL_MAP; distance_map++)
    drop_distance_map(problem, distance_map);
}

void platformer_problem_start(SearchProblem *problem, const Level *level, const Attempt *from) {
  Terrain terrain;
  platformer_terrain_init(&terrain, level);
  if (level->goal == GOAL_CATCH || !platformer_terrain_is_like(&terrain, &problem->terrain))
    drop_distance_maps(problem);
  platformer_terrain_free(&problem->terrain);
  problem->terrain = terrain;
  problem->level = level;
  problem->start = (SearchState){.body = from->body};
  problem->start_frame = problem->meeting_frame = from->frame;
  problem->timed = level->part_count || level->goal == GOAL_CATCH;
  problem->preparation = PREPARING_DISTANCES;
  problem->stop_count = problem->measured_stops = problem->meeting_tries = 0;
  for (int coin = 0; level->goal == GOAL_COLLECT && coin < level->coin_count; coin++)
    if (!from->purse.taken[coin])
      problem->stop_coins[problem->stop_count++] = coin;
  size_t stages = (size_t)problem->stop_count + 1;
  problem->beyond[stages - 1] = 0;
  free(problem->costs);
  problem->costs = NEW(int, stages *stages);
}

void platformer_problem_free(SearchProblem *problem) {
  drop_distance_maps(problem);
  free(problem->costs);
  free(problem->tour.trial.order);
  platformer_terrain_free(&problem->terrain);
  *problem = (SearchProblem){0};
}

void platformer_problem_reorder(SearchProblem *problem, int stage) {
  int count = problem->stop_count;
  problem->reordered = false;
  if (!stage)
    return;
  /* The stops before this one were reached, so it may be that one of them is a trap. */
  for (int earlier = most_of(stage - 2, 0); earlier < stage; earlier++)
    problem->costs[problem->order[earlier] * (count + 1) + problem->order[stage]] = IMPASSABLE_COST;
  start_ordering(problem);
}

/* Everything that the body could touch in the next frame, or more. */
static unsigned contacts_in_reach(const Level *level, const Body *body) {
  const Movement *movement = &level->movement;
  int across = top_speed(movement);
  if (across > TILE / 2 || movement->jump > TILE ||
      (level->part_count && body->stance == STANCE_GROUND))
    return CONTACT_LADDER | CONTACT_LEDGE;
  int low = body->y + least_of(body->vy, 0) - 1;
  unsigned contacts = 0;
  for (int x = body->x - across; x <= body->x + across; x += across)
    contacts |= contacts_at(level, x, body->y) | contacts_at(level, x, most_of(low, -TILE)) |
                contacts_at(level, x, body->y - 1);
  return contacts;
}

static int upright_moves(const SearchProblem *problem, const Body *body, Keys *moves) {
  const Movement *movement = &problem->level->movement;
  unsigned near = contacts_in_reach(problem->level, body);
  bool rising = body->vy > 0;
  bool can_jump =
      body->stance == STANCE_GROUND || (body->stance == STANCE_AIR && movement->double_jump &&
                                        !body->air_jump_spent && !body->jump_held);
  int count = 0;
  moves[count++] = 0;
  if (can_jump || (rising && movement->variable_jump))
    moves[count++] = KEY_JUMP;
  if (near & CONTACT_LADDER)
    moves[count++] = KEY_UP;
  if (near & (CONTACT_LADDER | CONTACT_LEDGE) || platformer_platform_near(problem->level, body))
    moves[count++] = KEY_DOWN;
  return count;
}

static int sideways_moves(const SearchProblem *problem, const Body *body, Keys *moves) {
  const Movement *movement = &problem->level->movement;
  static const Keys all[] = {0, KEY_RIGHT | KEY_SPRINT, KEY_LEFT | KEY_SPRINT, KEY_RIGHT, KEY_LEFT};
  Keys usable = movement->sprint_speed > movement->speed ? 0xff : (Keys)~KEY_SPRINT;
  int speeds[COUNT_OF(all)];
  int count = 0;
  for (size_t i = 0; i < COUNT_OF(all); i++) {
    int speed = speed_after(movement, body->vx, all[i]);
    if (problem->wary && body->vy < 0 && all[i] && abs(speed - body->vx) < movement->acceleration)
      continue;
    int same = 0;
    while (same < count && speeds[same] != speed)
      same++;
    if (same == count) {
      speeds[count] = speed;
      moves[count++] = all[i] & usable;
    }
  }
  return count;
}

int platformer_problem_moves(const SearchProblem *problem, const Body *body,
                             Keys moves[SEARCH_MOVE_LIMIT]) {
  Keys upright[SEARCH_MOVE_LIMIT], sideways[SEARCH_MOVE_LIMIT];
  int upright_count = upright_moves(problem, body, upright);
  int sideways_count = sideways_moves(problem, body, sideways);
  int count = 0;
  for (int i = 0; i < upright_count; i++)
    for (int j = 0; j < sideways_count; j++)
      moves[count++] = upright[i] | sideways[j];
  return count;
}

int platformer_problem_estimate(const SearchProblem *problem, const SearchState *state, int frame) {
  const Level *level = problem->level;
  Body body = state->body;
  int estimate = distance_from(problem, problem->order[state->stage], &body);
  if (level->goal == GOAL_CATCH && frame > problem->meeting_frame) {
    Spot target = target_at(level, frame);
    int apart = abs(x_offset(level, body.x, target.x)) + abs(target.y - body.y);
    estimate =
        estimate / 2 + (int)((int64_t)apart * problem->terrain.across_cost / TILE % DISTANCE_FAR);
  }
  return estimate + problem->beyond[state->stage];
}
