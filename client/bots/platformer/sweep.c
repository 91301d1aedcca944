#include "client/bots/platformer/sweep.h"

#include "common/base/alloc.h"

#include <string.h>

enum {
  KEY_BITS = 6,
  BATCH = 16, /* runners whose moves are all played before any is looked up */
  LEAST_WIDTH = 24,
  WIDTH_LIMIT = 30000,
  REPEAT_COST = 2 * GUIDE_FRAME,
  CROWD_COST = 200 * GUIDE_FRAME, /* were a whole field ahead of a runner in its tile */
  TILE_CROWDS = 5,
  STALE_COST = 2 * GUIDE_FRAME, /* for each frame since a like state was first reached */
  RANK_LIMIT = 4096,            /* ranks are GUIDE_FRAME parts of a frame behind the best */
};

struct Runner {
  SearchState state;
  uint32_t link; /* what goes into the trail */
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

void platformer_sweep_start(Sweep *sweep, const SearchProblem *problem, SweepOrder order,
                            int frame_to_beat, int64_t work_limit) {
  const Level *level = problem->level;
  const Movement *movement = &level->movement;
  *sweep = (Sweep){
      .problem = problem,
      .order = order,
      .frame = problem->start_frame,
      .frame_to_beat = frame_to_beat,
      .work_limit = work_limit,
      .exact = true,
  };
  sweep->carry = platform_carry(level);
  if (movement->acceleration)
    sweep->worst_slowness = 2 * top_speed(movement) * top_speed(movement) / movement->acceleration;
  sweep->crowds = NEW(uint16_t, (size_t)TILE_CROWDS * level->columns * level->rows);
  sweep->lattice_shift = __builtin_ctz((unsigned)(TILE | movement->speed | top_speed(movement) |
                                                  movement->acceleration | sweep->carry));
  RESERVE(sweep->field.runners, sweep->field.capacity, 1);
  sweep->field.runners[sweep->field.count++] = (Runner){.state = problem->start};
  RESERVE(sweep->trail, sweep->trail_capacity, 1);
  sweep->trail[sweep->trail_count++] = 0;
}

/* States side by side share an entry, one bit each, which keeps the table small. */
static uint64_t entry_key(const Sweep *sweep, uint64_t code) {
  return code & ~(UINT64_C(63) << sweep->lattice_shift);
}

static inline HashMap *seen_part(Sweep *sweep, uint64_t code) {
  return state_table_part(&sweep->seen, entry_key(sweep, code));
}

static inline bool is_new(const Sweep *sweep, HashMap *table, uint64_t code) {
  uint64_t bit = UINT64_C(1) << (code >> sweep->lattice_shift & 63);
  uint64_t *bits = hash_map_at(table, entry_key(sweep, code));
  bool fresh = !(*bits & bit);
  *bits |= bit;
  return fresh;
}

/* Whether `frames` at the top speed, after speeding up, could cover the way to the exit. */
static bool could_reach_exit(const Sweep *sweep, const Body *body, int frames) {
  const Level *level = sweep->problem->level;
  const Movement *movement = &level->movement;
  if (level->goal == GOAL_CATCH || level->wraps)
    return true;
  int right = level->exit_low.x - level->body_width + 1 - body->x;
  int left = body->x + 1 - level->exit_high.x;
  int64_t reach = (int64_t)frames * (top_speed(movement) + sweep->carry);
  if (movement->acceleration && most_of(right, left) > reach - sweep->worst_slowness) {
    int lack = most_of(top_speed(movement) - (right > left ? body->vx : -body->vx), 0);
    int slow_frames = least_of(lack / movement->acceleration, frames);
    reach -= slow_frames * lack - movement->acceleration * slow_frames * (slow_frames + 1) / 2;
  }
  return most_of(right, left) <= (reach > 0 ? reach : 0);
}

/* Keeps the new ones of the runners from `first` on. Where nothing moves, the first to reach a
 * state is the best. Elsewhere a later one may be. */
static void sift(Sweep *sweep, size_t first) {
  const SearchProblem *problem = sweep->problem;
  Runner *runners = sweep->next.runners + first;
  size_t count = sweep->next.count - first, kept = 0;
  uint64_t codes[BATCH * SEARCH_MOVE_LIMIT];
  for (size_t i = 0; i < count; i++) {
    codes[i] = state_code(problem, &runners[i].state);
    hash_map_prefetch(problem->timed ? &sweep->seen_now : seen_part(sweep, codes[i]),
                      entry_key(sweep, codes[i]));
  }
  if (problem->timed) {
    for (size_t i = 0; i < count; i++) {
      runners[kept] = runners[i];
      codes[kept] = codes[i];
      kept += is_new(sweep, &sweep->seen_now, codes[i]);
    }
    for (size_t i = 0; i < kept; i++)
      hash_map_prefetch(seen_part(sweep, codes[i]), entry_key(sweep, codes[i]));
    for (size_t i = 0; i < kept; i++)
      runners[i].repeats = !is_new(sweep, seen_part(sweep, codes[i]), codes[i]);
  } else {
    for (size_t i = 0; i < count; i++) {
      runners[kept] = runners[i];
      kept += is_new(sweep, seen_part(sweep, codes[i]), codes[i]);
    }
  }
  sweep->next.count = first + kept;
}

static void trace_back(const Sweep *sweep, uint32_t link, Route *route) {
  route_restart(route, sweep->problem->start_frame);
  while (route_end(route) <= sweep->frame) {
    platformer_route_add(route, link & ((1 << KEY_BITS) - 1), 1);
    link = sweep->trail[link >> KEY_BITS];
  }
  platformer_route_reverse(route);
}

/* Adds where each move takes runner `index` to the next field, which has room. True on a win. */
static bool play_moves(Sweep *sweep, size_t index, Route *route) {
  const SearchProblem *problem = sweep->problem;
  const SearchState *from = &sweep->field.runners[index].state;
  uint32_t place = (uint32_t)(sweep->trail_count - sweep->field.count + index);
  Keys moves[SEARCH_MOVE_LIMIT];
  int count = platformer_problem_moves(problem, &from->body, moves);
  sweep->work += count;
  for (int move = 0; move < count; move++) {
    Runner *runner = &sweep->next.runners[sweep->next.count];
    runner->state = *from;
    runner->link = place << KEY_BITS | moves[move];
    runner->repeats = false;
    SearchStep step = problem_step(problem, &runner->state, moves[move], sweep->frame);
    if (step == SEARCH_WON) {
      trace_back(sweep, runner->link, route);
      return true;
    }
    sweep->next.count +=
        step == SEARCH_GOES_ON &&
        could_reach_exit(sweep, &runner->state.body, sweep->frame_to_beat - sweep->frame - 2);
  }
  return false;
}

static bool advance(Sweep *sweep, Route *route) {
  Field *next = &sweep->next;
  next->count = 0;
  hash_map_clear(&sweep->seen_now);
  for (size_t start = 0; start < sweep->field.count; start += BATCH) {
    size_t first = next->count;
    RESERVE(next->runners, next->capacity, first + (size_t)BATCH * SEARCH_MOVE_LIMIT);
    for (size_t i = start; i < start + BATCH && i < sweep->field.count; i++)
      if (play_moves(sweep, i, route))
        return true;
    sift(sweep, first);
  }
  return false;
}

/* A counting sort of the first `wanted` by rank. */
static void sort_by_rank(const Field *from, Field *to, size_t wanted) {
  int best = GUIDE_FAR * 2;
  for (size_t i = 0; i < from->count; i++)
    best = least_of(best, from->runners[i].rank);
  uint32_t starts[RANK_LIMIT + 1] = {0};
  for (size_t i = 0; i < from->count; i++) {
    int *rank = &from->runners[i].rank;
    *rank = least_of(*rank - best, RANK_LIMIT - 1);
    starts[*rank + 1]++;
  }
  for (int rank = 0; rank < RANK_LIMIT; rank++)
    starts[rank + 1] += starts[rank];
  RESERVE(to->runners, to->capacity, wanted);
  to->count = wanted;
  for (size_t i = 0; i < from->count; i++) {
    uint32_t place = starts[from->runners[i].rank]++;
    if (place < wanted)
      to->runners[place] = from->runners[i];
  }
}

static inline uint16_t *crowd_of(const Sweep *sweep, const Body *body) {
  int tile = (body->y >> TILE_SHIFT) * sweep->problem->level->columns + (body->x >> TILE_SHIFT);
  int flight = body->stance == STANCE_AIR ? 1 + (body->vy > 0) + 2 * body->air_jump_spent : 0;
  return &sweep->crowds[TILE_CROWDS * tile + flight];
}

/* Frames since a body was first in this tile, moving roughly like this one. */
static int staleness(Sweep *sweep, Body rough) {
  const Movement *movement = &sweep->problem->level->movement;
  rough.x >>= TILE_SHIFT;
  rough.y >>= TILE_SHIFT;
  rough.vx = (int16_t)(movement->acceleration ? rough.vx * 2 / (top_speed(movement) + 1) : 0);
  rough.vy = (int16_t)((rough.vy + movement->jump) * 4 / (2 * movement->jump + 1));
  rough.jump_held = false;
  uint64_t *first = hash_map_at(&sweep->arrivals, body_code(&rough));
  if (!*first)
    *first = (uint64_t)sweep->frame;
  return sweep->frame - (int)*first;
}

static int rank_of(Sweep *sweep, const Runner *runner) {
  int estimate = platformer_problem_estimate(sweep->problem, &runner->state, sweep->frame);
  if (sweep->order == SWEEP_NEWEST_FIRST)
    return STALE_COST * staleness(sweep, runner->state.body) + estimate / GUIDE_FRAME;
  return estimate + (runner->repeats ? REPEAT_COST : 0);
}

/* The estimate is rough, so a runner also ranks lower for each better one in its tile: that keeps
 * other ways open, and the patient ones that stand and wait. */
static void keep_best(Sweep *sweep, size_t width) {
  Field *next = &sweep->next, *field = &sweep->field;
  for (Runner *runner = next->runners; runner < next->runners + next->count; runner++)
    runner->rank = rank_of(sweep, runner);
  sort_by_rank(next, field, next->count);
  for (Runner *runner = field->runners; runner < field->runners + field->count; runner++)
    runner->rank += (*crowd_of(sweep, &runner->state.body))++ * CROWD_COST / (int)width;
  for (Runner *runner = field->runners; runner < field->runners + field->count; runner++)
    *crowd_of(sweep, &runner->state.body) = 0;
  sort_by_rank(field, next, width);
  sweep->work += (int64_t)field->count; /* ranking one costs about as much as a frame */
}

/* Far from moving things, those who come late are the first to go. */
static void thin_out(Sweep *sweep, size_t width) {
  Field *next = &sweep->next;
  size_t kept = 0;
  for (const Runner *runner = next->runners; runner < next->runners + next->count; runner++)
    if (!runner->repeats || problem_timing_matters(sweep->problem, &runner->state.body))
      next->runners[kept++] = *runner;
  next->count = kept;
  sweep->exact = false;
  if (kept > width)
    keep_best(sweep, width);
}

/* What is left of the work is shared among the frames that are left. */
static size_t affordable_width(const Sweep *sweep) {
  int64_t work_each = sweep->work / (int64_t)sweep->trail_count + 1;
  int64_t width =
      (sweep->work_limit - sweep->work) / work_each / (sweep->frame_to_beat - sweep->frame);
  return (size_t)(width < LEAST_WIDTH ? LEAST_WIDTH : width > WIDTH_LIMIT ? WIDTH_LIMIT : width);
}

SearchStatus platformer_sweep_work(Sweep *sweep, int64_t work, Route *route) {
  for (int64_t pause = sweep->work + work; sweep->work < pause;) {
    if (!sweep->field.count || sweep->frame + 1 >= sweep->frame_to_beat)
      return SEARCH_FAILED;
    if (advance(sweep, route))
      return SEARCH_FOUND;
    sweep->frame++;
    size_t width = affordable_width(sweep);
    if (sweep->next.count > width)
      thin_out(sweep, width);
    Field spare = sweep->field;
    sweep->field = sweep->next;
    sweep->next = spare;
    RESERVE(sweep->trail, sweep->trail_capacity, sweep->trail_count + sweep->field.count);
    for (size_t i = 0; i < sweep->field.count; i++)
      sweep->trail[sweep->trail_count++] = sweep->field.runners[i].link;
  }
  return SEARCH_WORKING;
}

void platformer_sweep_free(Sweep *sweep) {
  free(sweep->field.runners);
  free(sweep->next.runners);
  free(sweep->trail);
  state_table_free(&sweep->seen);
  free(sweep->seen_now.entries);
  free(sweep->arrivals.entries);
  free(sweep->crowds);
  *sweep = (Sweep){0};
}
