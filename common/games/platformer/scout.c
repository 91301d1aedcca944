#include "common/games/platformer/scout.h"

enum {
  GREED = 3,                     /* the weight of the estimate against the time taken */
  CROWD_COST = 24 * GUIDE_FRAME, /* for each like state that came before */
  LIKE_SHIFT = TILE_SHIFT - 1,   /* like states are in the same half tile */
  LIKE_FRAMES = 8,               /* and near moving parts within this time */
  STRIDE_LIMIT = 6,              /* frames for which one node holds its keys */
  STAGE_PATIENCE = 300000,       /* work on one stop before the order is doubted */
};

struct ScoutNode {
  SearchState state;
  uint32_t parent;
  int16_t frame;
  Keys keys; /* held since the parent's frame */
};

static uint64_t likeness(const SearchProblem *problem, const SearchState *state, int frame) {
  const Movement *movement = &problem->level->movement;
  Body rough = state->body;
  rough.x >>= LIKE_SHIFT;
  rough.y >>= LIKE_SHIFT;
  rough.vx = (int16_t)(movement->acceleration ? rough.vx * 3 / (top_speed(movement) + 1) : 0);
  rough.vy =
      (int16_t)(rough.vy > 0 ? 1 + rough.vy * 4 / movement->jump : rough.vy * 2 / movement->jump);
  int period = problem_timing_matters(problem, &state->body) ? 1 + frame / LIKE_FRAMES : 0;
  return body_code(&rough) ^ hash_map_salt((uint64_t)period << 16 | (uint64_t)state->stage);
}

static uint32_t add_node(Scout *scout, ScoutNode node) {
  if (scout->node_count == scout->node_capacity)
    RESERVE(scout->nodes, scout->node_capacity, scout->node_count + 1);
  scout->nodes[scout->node_count] = node;
  return (uint32_t)scout->node_count++;
}

static uint64_t identity(const SearchProblem *problem, const ScoutNode *node) {
  uint64_t when = problem->timed ? (uint64_t)node->frame : 0;
  return state_code(problem, &node->state) ^ hash_map_salt(when << 16);
}

static void offer(Scout *scout, ScoutNode node, uint64_t like) {
  const SearchProblem *problem = scout->problem;
  if ((*state_table_at(&scout->seen, identity(problem, &node)))++)
    return;
  if (node.state.stage > scout->deepest_stage) {
    scout->deepest_stage = node.state.stage;
    scout->deepest_work = scout->work;
  }
  double crowd = (double)(*state_table_at(&scout->crowds, like))++;
  double estimate = platformer_problem_estimate(problem, &node.state, node.frame);
  heap_push(&scout->open, node.frame * GUIDE_FRAME + GREED * estimate + CROWD_COST * crowd,
            add_node(scout, node));
}

static void restart(Scout *scout) {
  const SearchProblem *problem = scout->problem;
  scout->node_count = scout->open.count = 0;
  scout->deepest_stage = 0;
  scout->deepest_work = scout->work;
  state_table_free(&scout->seen);
  state_table_free(&scout->crowds);
  offer(scout, (ScoutNode){.state = problem->start, .frame = (int16_t)problem->start_frame},
        likeness(problem, &problem->start, problem->start_frame));
}

void platformer_scout_start(Scout *scout, SearchProblem *problem, int64_t work_limit) {
  platformer_scout_free(scout);
  *scout = (Scout){.problem = problem, .work_limit = work_limit};
  restart(scout);
}

static void trace_back(const Scout *scout, uint32_t index, Route *route) {
  route_restart(route, scout->problem->start_frame);
  for (; index; index = scout->nodes[index].parent) {
    const ScoutNode *node = &scout->nodes[index];
    platformer_route_add(route, node->keys, node->frame - scout->nodes[node->parent].frame);
  }
  platformer_route_reverse(route);
}

/* Each move is held until the state no longer resembles the one that it left. */
static bool expand(Scout *scout, uint32_t index, Route *route) {
  const SearchProblem *problem = scout->problem;
  const ScoutNode parent = scout->nodes[index];
  uint64_t parent_like = likeness(problem, &parent.state, parent.frame);
  Keys moves[SEARCH_MOVE_LIMIT];
  int count = platformer_problem_moves(problem, &parent.state.body, moves);
  int last_frame = least_of(parent.frame + STRIDE_LIMIT, problem->level->frame_limit);
  ScoutNode children[SEARCH_MOVE_LIMIT];
  uint64_t likes[SEARCH_MOVE_LIMIT];
  int alive = 0;
  for (int i = 0; i < count && parent.frame < last_frame; i++) {
    ScoutNode node = {parent.state, index, parent.frame, moves[i]};
    SearchStep step;
    uint64_t like = parent_like;
    do {
      scout->work++;
      step = problem_step(problem, &node.state, node.keys, node.frame++);
    } while (step == SEARCH_GOES_ON &&
             (like = likeness(problem, &node.state, node.frame)) == parent_like &&
             node.frame < last_frame);
    if (step == SEARCH_WON) {
      trace_back(scout, add_node(scout, node), route);
      return true;
    }
    if (step == SEARCH_GOES_ON) {
      uint64_t same = identity(problem, &node);
      hash_map_prefetch(state_table_part(&scout->seen, same), same);
      hash_map_prefetch(state_table_part(&scout->crowds, like), like);
      children[alive] = node;
      likes[alive++] = like;
    }
  }
  for (int i = 0; i < alive; i++)
    offer(scout, children[i], likes[i]);
  return false;
}

SearchStatus platformer_scout_work(Scout *scout, int64_t work, Route *route) {
  for (int64_t pause = scout->work + work; scout->work < pause;) {
    if (!scout->awaits_order &&
        (!scout->open.count || scout->work - scout->deepest_work > STAGE_PATIENCE)) {
      scout->deepest_work = scout->work;
      scout->awaits_order = true;
      platformer_problem_reorder(scout->problem, scout->deepest_stage);
    }
    if (scout->awaits_order) {
      if (!platformer_problem_prepare(scout->problem, work))
        return SEARCH_WORKING;
      scout->awaits_order = false;
      if (scout->problem->reordered)
        restart(scout);
    }
    if (!scout->open.count || scout->work >= scout->work_limit)
      return SEARCH_FAILED;
    if (expand(scout, heap_pop(&scout->open).index, route))
      return SEARCH_FOUND;
  }
  return SEARCH_WORKING;
}

void platformer_scout_free(Scout *scout) {
  free(scout->nodes);
  free(scout->open.entries);
  state_table_free(&scout->seen);
  state_table_free(&scout->crowds);
  *scout = (Scout){0};
}
