#include "client/bots/platformer/beam.h"

#include "common/base/alloc.h"

#include <string.h>

enum {
  KEY_BITS = 6,
  BATCH = 16, /* nodes whose moves are all played before any is looked up */
  LEAST_WIDTH = 24,
  WIDTH_LIMIT = 30000,
  REPEAT_COST = 2 * DISTANCE_PER_FRAME,
  CROWD_COST = 200 * DISTANCE_PER_FRAME, /* if a whole layer were ahead of a node in its tile */
  TILE_CROWDS = 5,
  STALE_COST = 2 * DISTANCE_PER_FRAME, /* for each frame since a like state was first reached */
  RANK_LIMIT = 4096, /* ranks are DISTANCE_PER_FRAME parts of a frame behind the best */
};

struct BeamNode {
  SearchState state;
  uint32_t link; /* what goes into the beam's links */
  int rank;
  bool repeats; /* its state was reached in an earlier frame too */
};

static int platform_carry(const Level *level) {
  int carry = 0;
  for (const MovingPart *part = level->parts; part < level->parts + level->part_count; part++)
    if (!part->deadly)
      carry = most_of(carry, (abs(part->to.x - part->from.x) + part->leg - 1) / part->leg);
  return carry;
}

void platformer_beam_start(Beam *beam, const SearchProblem *problem, BeamOrder order,
                           int frame_to_beat, int64_t work_limit) {
  const Level *level = problem->level;
  const Movement *movement = &level->movement;
  *beam = (Beam){
      .problem = problem,
      .order = order,
      .frame = problem->start_frame,
      .frame_to_beat = frame_to_beat,
      .work_limit = work_limit,
      .exact = true,
  };
  beam->carry = platform_carry(level);
  if (movement->acceleration)
    beam->worst_slowness = 2 * top_speed(movement) * top_speed(movement) / movement->acceleration;
  beam->crowds = NEW(uint16_t, (size_t)TILE_CROWDS * level->columns * level->rows);
  beam->lattice_shift = __builtin_ctz((unsigned)(TILE | movement->speed | top_speed(movement) |
                                                 movement->acceleration | beam->carry));
  RESERVE(beam->layer.nodes, beam->layer.capacity, 1);
  beam->layer.nodes[beam->layer.count++] = (BeamNode){.state = problem->start};
  RESERVE(beam->links, beam->link_capacity, 1);
  beam->links[beam->link_count++] = 0;
}

/* States side by side share an entry, one bit each, which keeps the table small. */
static uint64_t entry_key(const Beam *beam, uint64_t code) {
  return code & ~(UINT64_C(63) << beam->lattice_shift);
}

static inline HashMap *seen_part(Beam *beam, uint64_t code) {
  return state_table_part(&beam->seen, entry_key(beam, code));
}

static inline bool is_new(const Beam *beam, HashMap *table, uint64_t code) {
  uint64_t bit = UINT64_C(1) << (code >> beam->lattice_shift & 63);
  uint64_t *bits = hash_map_at(table, entry_key(beam, code));
  bool fresh = !(*bits & bit);
  *bits |= bit;
  return fresh;
}

/* Whether `frames` at the top speed, after speeding up, could cover the way to the exit. */
static bool could_reach_exit(const Beam *beam, const Body *body, int frames) {
  const Level *level = beam->problem->level;
  const Movement *movement = &level->movement;
  if (level->goal == GOAL_CATCH || level->wraps)
    return true;
  int right = level->exit_low.x - level->body_width + 1 - body->x;
  int left = body->x + 1 - level->exit_high.x;
  int64_t reach = (int64_t)frames * (top_speed(movement) + beam->carry);
  if (movement->acceleration && most_of(right, left) > reach - beam->worst_slowness) {
    int lack = most_of(top_speed(movement) - (right > left ? body->vx : -body->vx), 0);
    int slow_frames = least_of(lack / movement->acceleration, frames);
    reach -= slow_frames * lack - movement->acceleration * slow_frames * (slow_frames + 1) / 2;
  }
  return most_of(right, left) <= (reach > 0 ? reach : 0);
}

/* Keeps the new ones of the nodes from `first` on. Where nothing moves, the first to reach a
 * state is the best. Elsewhere a later one may be. */
static void sift(Beam *beam, size_t first) {
  const SearchProblem *problem = beam->problem;
  BeamNode *nodes = beam->next.nodes + first;
  size_t count = beam->next.count - first, kept = 0;
  uint64_t codes[BATCH * SEARCH_MOVE_LIMIT];
  for (size_t i = 0; i < count; i++) {
    codes[i] = state_code(problem, &nodes[i].state);
    hash_map_prefetch(problem->timed ? &beam->seen_now : seen_part(beam, codes[i]),
                      entry_key(beam, codes[i]));
  }
  if (problem->timed) {
    for (size_t i = 0; i < count; i++) {
      nodes[kept] = nodes[i];
      codes[kept] = codes[i];
      kept += is_new(beam, &beam->seen_now, codes[i]);
    }
    for (size_t i = 0; i < kept; i++)
      hash_map_prefetch(seen_part(beam, codes[i]), entry_key(beam, codes[i]));
    for (size_t i = 0; i < kept; i++)
      nodes[i].repeats = !is_new(beam, seen_part(beam, codes[i]), codes[i]);
  } else {
    for (size_t i = 0; i < count; i++) {
      nodes[kept] = nodes[i];
      kept += is_new(beam, seen_part(beam, codes[i]), codes[i]);
    }
  }
  beam->next.count = first + kept;
}

static void trace_back(const Beam *beam, uint32_t link, Route *route) {
  route_restart(route, beam->problem->start_frame);
  while (route_end(route) <= beam->frame) {
    platformer_route_add(route, link & ((1 << KEY_BITS) - 1), 1);
    link = beam->links[link >> KEY_BITS];
  }
  platformer_route_reverse(route);
}

/* Adds where each move takes node `index` to the next layer, which has room. True on a win. */
static bool play_moves(Beam *beam, size_t index, Route *route) {
  const SearchProblem *problem = beam->problem;
  const SearchState *from = &beam->layer.nodes[index].state;
  uint32_t place = (uint32_t)(beam->link_count - beam->layer.count + index);
  Keys moves[SEARCH_MOVE_LIMIT];
  int count = platformer_problem_moves(problem, &from->body, moves);
  beam->work += count;
  for (int move = 0; move < count; move++) {
    BeamNode *node = &beam->next.nodes[beam->next.count];
    node->state = *from;
    node->link = place << KEY_BITS | moves[move];
    node->repeats = false;
    SearchStep step = problem_step(problem, &node->state, moves[move], beam->frame);
    if (step == SEARCH_WON) {
      trace_back(beam, node->link, route);
      return true;
    }
    beam->next.count +=
        step == SEARCH_GOES_ON &&
        could_reach_exit(beam, &node->state.body, beam->frame_to_beat - beam->frame - 2);
  }
  return false;
}

static bool advance(Beam *beam, Route *route) {
  Layer *next = &beam->next;
  next->count = 0;
  hash_map_clear(&beam->seen_now);
  for (size_t start = 0; start < beam->layer.count; start += BATCH) {
    size_t first = next->count;
    RESERVE(next->nodes, next->capacity, first + (size_t)BATCH * SEARCH_MOVE_LIMIT);
    for (size_t i = start; i < start + BATCH && i < beam->layer.count; i++)
      if (play_moves(beam, i, route))
        return true;
    sift(beam, first);
  }
  return false;
}

/* A counting sort of the first `wanted` by rank. */
static void sort_by_rank(const Layer *from, Layer *to, size_t wanted) {
  int best = DISTANCE_FAR * 2;
  for (size_t i = 0; i < from->count; i++)
    best = least_of(best, from->nodes[i].rank);
  uint32_t starts[RANK_LIMIT + 1] = {0};
  for (size_t i = 0; i < from->count; i++) {
    int *rank = &from->nodes[i].rank;
    *rank = least_of(*rank - best, RANK_LIMIT - 1);
    starts[*rank + 1]++;
  }
  for (int rank = 0; rank < RANK_LIMIT; rank++)
    starts[rank + 1] += starts[rank];
  RESERVE(to->nodes, to->capacity, wanted);
  to->count = wanted;
  for (size_t i = 0; i < from->count; i++) {
    uint32_t place = starts[from->nodes[i].rank]++;
    if (place < wanted)
      to->nodes[place] = from->nodes[i];
  }
}

static inline uint16_t *crowd_of(const Beam *beam, const Body *body) {
  int tile = (body->y >> TILE_SHIFT) * beam->problem->level->columns + (body->x >> TILE_SHIFT);
  int flight = body->stance == STANCE_AIR ? 1 + (body->vy > 0) + 2 * body->air_jump_spent : 0;
  return &beam->crowds[TILE_CROWDS * tile + flight];
}

/* Frames since a body was first in this tile, moving roughly like this one. */
static int staleness(Beam *beam, Body rough) {
  const Movement *movement = &beam->problem->level->movement;
  rough.x >>= TILE_SHIFT;
  rough.y >>= TILE_SHIFT;
  rough.vx = (int16_t)(movement->acceleration ? rough.vx * 2 / (top_speed(movement) + 1) : 0);
  rough.vy = (int16_t)((rough.vy + movement->jump) * 4 / (2 * movement->jump + 1));
  rough.jump_held = false;
  uint64_t *first = hash_map_at(&beam->arrivals, body_code(&rough));
  if (!*first)
    *first = (uint64_t)beam->frame;
  return beam->frame - (int)*first;
}

static int rank_of(Beam *beam, const BeamNode *node) {
  int estimate = platformer_problem_estimate(beam->problem, &node->state, beam->frame);
  if (beam->order == BEAM_NEWEST_FIRST)
    return STALE_COST * staleness(beam, node->state.body) + estimate / DISTANCE_PER_FRAME;
  return estimate + (node->repeats ? REPEAT_COST : 0);
}

/* The estimate is rough, so a node also ranks lower for each better one in its tile: that keeps
 * other ways open, and the patient ones that stand and wait. */
static void keep_best(Beam *beam, size_t width) {
  Layer *next = &beam->next, *layer = &beam->layer;
  for (BeamNode *node = next->nodes; node < next->nodes + next->count; node++)
    node->rank = rank_of(beam, node);
  sort_by_rank(next, layer, next->count);
  for (BeamNode *node = layer->nodes; node < layer->nodes + layer->count; node++)
    node->rank += (*crowd_of(beam, &node->state.body))++ * CROWD_COST / (int)width;
  for (BeamNode *node = layer->nodes; node < layer->nodes + layer->count; node++)
    *crowd_of(beam, &node->state.body) = 0;
  sort_by_rank(layer, next, width);
  beam->work += (int64_t)layer->count; /* ranking one costs about as much as a frame */
}

/* Far from moving things, those who come late are the first to go. */
static void thin_out(Beam *beam, size_t width) {
  Layer *next = &beam->next;
  size_t kept = 0;
  for (const BeamNode *node = next->nodes; node < next->nodes + next->count; node++)
    if (!node->repeats || problem_timing_matters(beam->problem, &node->state.body))
      next->nodes[kept++] = *node;
  next->count = kept;
  beam->exact = false;
  if (kept > width)
    keep_best(beam, width);
}

/* What is left of the work is shared among the frames that are left. */
static size_t affordable_width(const Beam *beam) {
  int64_t work_each = beam->work / (int64_t)beam->link_count + 1;
  int64_t width = (beam->work_limit - beam->work) / work_each / (beam->frame_to_beat - beam->frame);
  return (size_t)(width < LEAST_WIDTH ? LEAST_WIDTH : width > WIDTH_LIMIT ? WIDTH_LIMIT : width);
}

SearchStatus platformer_beam_work(Beam *beam, int64_t work, Route *route) {
  for (int64_t pause = beam->work + work; beam->work < pause;) {
    if (!beam->layer.count || beam->frame + 1 >= beam->frame_to_beat)
      return SEARCH_FAILED;
    if (advance(beam, route))
      return SEARCH_FOUND;
    beam->frame++;
    size_t width = affordable_width(beam);
    if (beam->next.count > width)
      thin_out(beam, width);
    Layer spare = beam->layer;
    beam->layer = beam->next;
    beam->next = spare;
    RESERVE(beam->links, beam->link_capacity, beam->link_count + beam->layer.count);
    for (size_t i = 0; i < beam->layer.count; i++)
      beam->links[beam->link_count++] = beam->layer.nodes[i].link;
  }
  return SEARCH_WORKING;
}

void platformer_beam_free(Beam *beam) {
  free(beam->layer.nodes);
  free(beam->next.nodes);
  free(beam->links);
  state_table_free(&beam->seen);
  free(beam->seen_now.entries);
  free(beam->arrivals.entries);
  free(beam->crowds);
  *beam = (Beam){0};
}
