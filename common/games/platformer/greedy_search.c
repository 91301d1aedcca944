#include "common/games/platformer/greedy_search.h"

enum {
  GREED = 3,                            /* the weight of the estimate against the time taken */
  CROWD_COST = 24 * DISTANCE_PER_FRAME, /* for each like state that came before */
  LIKE_SHIFT = TILE_SHIFT - 1,          /* like states are in the same half tile */
  LIKE_FRAMES = 8,                      /* and near moving parts within this time */
  STRIDE_LIMIT = 6,                     /* frames for which one node holds its keys */
  STAGE_PATIENCE = 300000,              /* work on one stop before the order is doubted */
};

struct GreedyNode {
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

static uint32_t add_node(GreedySearch *greedy, GreedyNode node) {
  if (greedy->node_count == greedy->node_capacity)
    RESERVE(greedy->nodes, greedy->node_capacity, greedy->node_count + 1);
  greedy->nodes[greedy->node_count] = node;
  return (uint32_t)greedy->node_count++;
}

static uint64_t identity(const SearchProblem *problem, const GreedyNode *node) {
  uint64_t when = problem->timed ? (uint64_t)node->frame : 0;
  return state_code(problem, &node->state) ^ hash_map_salt(when << 16);
}

static void offer(GreedySearch *greedy, GreedyNode node, uint64_t like) {
  const SearchProblem *problem = greedy->problem;
  if ((*state_table_at(&greedy->seen, identity(problem, &node)))++)
    return;
  if (node.state.stage > greedy->deepest_stage) {
    greedy->deepest_stage = node.state.stage;
    greedy->deepest_work = greedy->work;
  }
  double crowd = (double)(*state_table_at(&greedy->crowds, like))++;
  double estimate = platformer_problem_estimate(problem, &node.state, node.frame);
  heap_push(&greedy->open, node.frame * DISTANCE_PER_FRAME + GREED * estimate + CROWD_COST * crowd,
            add_node(greedy, node));
}

static void restart(GreedySearch *greedy) {
  const SearchProblem *problem = greedy->problem;
  greedy->node_count = greedy->open.count = 0;
  greedy->deepest_stage = 0;
  greedy->deepest_work = greedy->work;
  state_table_free(&greedy->seen);
  state_table_free(&greedy->crowds);
  offer(greedy, (GreedyNode){.state = problem->start, .frame = (int16_t)problem->start_frame},
        likeness(problem, &problem->start, problem->start_frame));
}

void platformer_greedy_start(GreedySearch *greedy, SearchProblem *problem, int64_t work_limit) {
  platformer_greedy_free(greedy);
  *greedy = (GreedySearch){.problem = problem, .work_limit = work_limit};
  restart(greedy);
}

static void trace_back(const GreedySearch *greedy, uint32_t index, Route *route) {
  route_restart(route, greedy->problem->start_frame);
  for (; index; index = greedy->nodes[index].parent) {
    const GreedyNode *node = &greedy->nodes[index];
    platformer_route_add(route, node->keys, node->frame - greedy->nodes[node->parent].frame);
  }
  platformer_route_reverse(route);
}

/* Each move is held until the state no longer resembles the one that it left. */
static bool expand(GreedySearch *greedy, uint32_t index, Route *route) {
  const SearchProblem *problem = greedy->problem;
  const GreedyNode parent = greedy->nodes[index];
  uint64_t parent_like = likeness(problem, &parent.state, parent.frame);
  Keys moves[SEARCH_MOVE_LIMIT];
  int count = platformer_problem_moves(problem, &parent.state.body, moves);
  int last_frame = least_of(parent.frame + STRIDE_LIMIT, problem->level->frame_limit);
  GreedyNode children[SEARCH_MOVE_LIMIT];
  uint64_t likes[SEARCH_MOVE_LIMIT];
  int alive = 0;
  for (int i = 0; i < count && parent.frame < last_frame; i++) {
    GreedyNode node = {parent.state, index, parent.frame, moves[i]};
    SearchStep step;
    uint64_t like = parent_like;
    do {
      greedy->work++;
      step = problem_step(problem, &node.state, node.keys, node.frame++);
    } while (step == SEARCH_GOES_ON &&
             (like = likeness(problem, &node.state, node.frame)) == parent_like &&
             node.frame < last_frame);
    if (step == SEARCH_WON) {
      trace_back(greedy, add_node(greedy, node), route);
      return true;
    }
    if (step == SEARCH_GOES_ON) {
      uint64_t same = identity(problem, &node);
      hash_map_prefetch(state_table_part(&greedy->seen, same), same);
      hash_map_prefetch(state_table_part(&greedy->crowds, like), like);
      children[alive] = node;
      likes[alive++] = like;
    }
  }
  for (int i = 0; i < alive; i++)
    offer(greedy, children[i], likes[i]);
  return false;
}

SearchStatus platformer_greedy_work(GreedySearch *greedy, int64_t work, Route *route) {
  for (int64_t pause = greedy->work + work; greedy->work < pause;) {
    if (!greedy->awaits_order &&
        (!greedy->open.count || greedy->work - greedy->deepest_work > STAGE_PATIENCE)) {
      greedy->deepest_work = greedy->work;
      greedy->awaits_order = true;
      platformer_problem_reorder(greedy->problem, greedy->deepest_stage);
    }
    if (greedy->awaits_order) {
      if (!platformer_problem_prepare(greedy->problem, work))
        return SEARCH_WORKING;
      greedy->awaits_order = false;
      if (greedy->problem->reordered)
        restart(greedy);
    }
    if (!greedy->open.count || greedy->work >= greedy->work_limit)
      return SEARCH_FAILED;
    if (expand(greedy, heap_pop(&greedy->open).index, route))
      return SEARCH_FOUND;
  }
  return SEARCH_WORKING;
}

void platformer_greedy_free(GreedySearch *greedy) {
  free(greedy->nodes);
  free(greedy->open.entries);
  state_table_free(&greedy->seen);
  state_table_free(&greedy->crowds);
  *greedy = (GreedySearch){0};
}
