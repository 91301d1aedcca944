#include "common/games/platformer/search_problem.h"

#include "common/base/alloc.h"
#include "common/games/platformer/tour.h"

#include <string.h>

enum {
  IMPASSABLE_COST = LEVEL_FRAME_LIMIT * GUIDE_FRAME,
  MEETING_TRIES = 8,
  MEETING_STEP = 6, /* frames */
};

static int distance_from(const SearchProblem *problem, int stop, const Body *body) {
  return platformer_guide_distance(&problem->terrain, problem->guides[stop], body);
}

/* Aims at where the target will be by the time that the body could get there. */
static void aim_at_target(SearchProblem *problem) {
  const Level *level = problem->level;
  int ahead = 0;
  for (int tries = 0; tries < MEETING_TRIES; tries++) {
    problem->meeting_frame = problem->start_frame + ahead;
    free(problem->guides[0]);
    problem->guides[0] =
        platformer_guide_to_spot(&problem->terrain, target_at(level, problem->meeting_frame));
    int needed =
        least_of(distance_from(problem, 0, &problem->start.body), IMPASSABLE_COST) / GUIDE_FRAME;
    if (needed <= ahead || problem->meeting_frame >= (int)level->track_length)
      return;
    ahead += within((needed - ahead) / 2, MEETING_STEP, 8 * MEETING_STEP << tries);
  }
}

/* A body that has just taken the coin, if there is room for one. */
static Body body_at_coin(const Level *level, Spot coin) {
  for (int down = 0; down < level->body_height && down <= coin.y; down += TILE)
    for (int left = 0; left < level->body_width && left <= coin.x; left += TILE)
      if (!(contacts_at(level, coin.x - left, coin.y - down) & CONTACT_BLOCK))
        return (Body){.x = coin.x - left, .y = coin.y - down};
  return (Body){.x = coin.x, .y = coin.y};
}

static void measure_stops(SearchProblem *problem) {
  int count = problem->stop_count;
  for (int from = 0; from <= count; from++) {
    Body body = from == count ? problem->start.body
                              : body_at_coin(problem->level,
                                             problem->level->coins[problem->stop_coins[from]]);
    for (int to = 0; to <= count; to++)
      problem->costs[from * (count + 1) + to] =
          least_of(distance_from(problem, to, &body), IMPASSABLE_COST);
  }
}

static void order_stops(SearchProblem *problem) {
  int count = problem->stop_count;
  platformer_plan_tour(problem->costs, count, problem->order);
  problem->order[count] = count;
  for (int stage = count - 1; stage >= 0; stage--)
    problem->beyond[stage] =
        problem->beyond[stage + 1] +
        problem->costs[problem->order[stage] * (count + 1) + problem->order[stage + 1]];
}

void platformer_problem_init(SearchProblem *problem, const Level *level, const Attempt *from) {
  size_t stages = 1 + (level->goal == GOAL_COLLECT ? level->coin_count - from->purse.count : 0);
  *problem = (SearchProblem){
      .level = level,
      .start.body = from->body,
      .start_frame = from->frame,
      .timed = level->part_count || level->goal == GOAL_CATCH,
      .stop_coins = NEW(int, stages),
      .guides = NEW(Guide *, stages),
      .costs = NEW(int, stages *stages),
      .order = NEW(int, stages),
      .beyond = NEW(int, stages),
  };
  platformer_terrain_init(&problem->terrain, level);
  for (int coin = 0; level->goal == GOAL_COLLECT && coin < level->coin_count; coin++) {
    if (from->purse.taken[coin])
      continue;
    problem->guides[problem->stop_count] =
        platformer_guide_to_spot(&problem->terrain, level->coins[coin]);
    problem->stop_coins[problem->stop_count++] = coin;
  }
  if (level->goal == GOAL_CATCH)
    aim_at_target(problem);
  else
    problem->guides[problem->stop_count] = platformer_guide_to_exit(&problem->terrain);
  measure_stops(problem);
  order_stops(problem);
}

void platformer_problem_free(SearchProblem *problem) {
  for (int stop = 0; problem->guides && stop <= problem->stop_count; stop++)
    free(problem->guides[stop]);
  free(problem->guides);
  free(problem->stop_coins);
  free(problem->costs);
  free(problem->order);
  free(problem->beyond);
  platformer_terrain_free(&problem->terrain);
  *problem = (SearchProblem){0};
}

bool platformer_problem_reorder(SearchProblem *problem, int stage) {
  int count = problem->stop_count;
  if (!stage)
    return false;
  /* The stops before this one were reached, so it may be that one of them is a trap. */
  for (int earlier = most_of(stage - 2, 0); earlier < stage; earlier++)
    problem->costs[problem->order[earlier] * (count + 1) + problem->order[stage]] = IMPASSABLE_COST;
  int before[LEVEL_COIN_LIMIT];
  memcpy(before, problem->order, (size_t)count * sizeof *before);
  order_stops(problem);
  return memcmp(before, problem->order, (size_t)count * sizeof *before) != 0;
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
        estimate / 2 + (int)((int64_t)apart * problem->terrain.across_cost / TILE % GUIDE_FAR);
  }
  return estimate + problem->beyond[state->stage];
}
