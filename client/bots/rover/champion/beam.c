#include "client/bots/rover/champion/beam.h"

#include "client/bots/rover/champion/selection.h"

/* A stage lasts about this many steps at that rotational acceleration, and longer below it. */
static const double STAGE_STEPS = 3.5, STAGE_ROT_ACCEL = 2.2, STAGE_POWER = 0.35;
static const double SHORTEST_STAGE = 2, LONGEST_STAGE = 10;
/* Shares of the most that a stage can turn. */
static const double LEAST_VEER = 0.1, MOST_VEER = 0.7, MOST_BRAKING_VEER = 0.5;
/* Two nodes differ by a metre for each m/s, and by these for each radian. A turn that is under way
 * counts with this share of what it has still to run. */
static const float METRES_PER_RADIAN = 4, TURN_SHARE = 0.4F;
enum { ROLLOUTS_PER_NODE = 2, CHILDREN = ROLLOUTS_PER_NODE * LANE_COUNT };

/* How a node was reached. */
typedef struct Trace {
  Move move;  /* for the whole stage */
  int parent; /* in `traces`; -1 for a pose of the known plan */
  int step;   /* at which the move begins */
} Trace;

typedef struct Node {
  Pose pose;
  int trace;
} Node;

struct Beam {
  Node *nodes;
  Rollout *rollouts;
  Moves *moves;
  Trace *traces;
  size_t node_capacity, rollout_capacity, move_capacity, trace_capacity;
  Selection selection;
};

typedef struct Search {
  Beam *beam;
  const Problem *problem;
  Random *random;
  int node_count, trace_count;
  int first, end; /* the steps of this stage */
  float bound;    /* nodes of a higher value are dropped */
  Trace best;     /* of the plans that are complete */
  float best_value;
} Search;

Beam *beam_create(void) {
  return NEW(Beam, 1);
}

void beam_free(Beam *beam) {
  if (!beam)
    return;
  free(beam->nodes);
  free(beam->rollouts);
  free(beam->moves);
  free(beam->traces);
  selection_free(&beam->selection);
  free(beam);
}

static void choose_moves(const Search *search, const Pose *pose, Moves *moves) {
  const Handling *handling = &search->problem->handling;
  float seconds = (float)(search->end - search->first) * PLAN_STEP_S;
  float reach = seconds * (float)lesser(handling->hard_turn,
                                        handling->rot_accel * seconds + fabsf(pose->turn_rate));
  float beyond =
      reach + 2 * handling->hard_turn * (seconds + handling->hard_turn / handling->rot_accel);
  float some = reach * (float)random_uniform(search->random, LEAST_VEER, MOST_VEER);
  float other =
      reach * (float)random_uniform(search->random, -MOST_BRAKING_VEER, MOST_BRAKING_VEER);
  float settled = handling_settled(handling, lanes_of(pose->heading), lanes_of(pose->turn_rate))[0];
  float homeward = rollout_homeward(search->problem, pose) - settled;
  moves[0] = (Moves){settled + (Lanes){beyond, some, -some, -beyond}, lanes_of(FULL_SPEED)};
  moves[1] = (Moves){settled + (Lanes){homeward, beyond, other, -beyond}, {FULL_SPEED, 0, 0, 0}};
}

static Trace trace_of(const Search *search, int child) {
  const Moves *moves = &search->beam->moves[child / LANE_COUNT];
  int lane = child % LANE_COUNT;
  return (Trace){{moves->heading[lane], moves->speed[lane]},
                 search->beam->nodes[child / CHILDREN].trace,
                 search->first};
}

static void judge(Search *search, int index) {
  const Problem *problem = search->problem;
  const Rollout *rollout = &search->beam->rollouts[index];
  Lanes values = rollout_value(rollout, problem, search->end);
  const Motion *motion = &rollout->motion;
  Lanes aims =
      METRES_PER_RADIAN * (motion->heading + motion->turn_rate * lanes_abs(motion->turn_rate) *
                                                 (TURN_SHARE / 2 / problem->handling.rot_accel));
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    int child = index * LANE_COUNT + lane;
    if (!(values[lane] < search->bound))
      continue;
    if (!rollout->ended[lane] && search->end < problem->steps) {
      selection_add(&search->beam->selection, child, values[lane],
                    (Lanes){motion->x[lane], motion->y[lane], aims[lane], motion->speed[lane]});
    } else if (values[lane] < search->best_value) {
      search->best = trace_of(search, child);
      search->best_value = values[lane];
      search->bound = values[lane];
    }
  }
}

static void expand(Search *search) {
  Beam *beam = search->beam;
  int count = search->node_count * ROLLOUTS_PER_NODE;
  for (int i = 0; i < search->node_count; i++)
    choose_moves(search, &beam->nodes[i].pose, &beam->moves[i * ROLLOUTS_PER_NODE]);
  for (int first = 0; first < count; first += ROLLOUT_BATCH) {
    int batch = count - first < ROLLOUT_BATCH ? count - first : ROLLOUT_BATCH;
    for (int i = first; i < first + batch; i++)
      rollout_place(&beam->rollouts[i], search->problem, &beam->nodes[i / ROLLOUTS_PER_NODE].pose);
    for (int step = search->first; step < search->end; step++)
      rollout_advance(&beam->rollouts[first], &beam->moves[first], batch, search->problem, step);
    for (int i = first; i < first + batch; i++)
      judge(search, i);
  }
}

static void select_children(Search *search, int width) {
  Beam *beam = search->beam;
  int count = selection_choose(&beam->selection, width, search->random);
  RESERVE(beam->traces, beam->trace_capacity, (size_t)(search->trace_count + count + 1));
  for (int i = 0; i < count; i++)
    beam->traces[search->trace_count + i] = trace_of(search, beam->selection.entries[i].id);
  for (int i = 0; i < count; i++) {
    int child = beam->selection.entries[i].id;
    rollout_read(&beam->rollouts[child / LANE_COUNT], search->problem, child % LANE_COUNT,
                 &beam->nodes[i].pose);
    beam->nodes[i].trace = search->trace_count++;
  }
  search->node_count = count;
}

static void trace_back(const Search *search, const Plan *known, Plan *found) {
  *found = *known;
  found->steps = search->problem->steps;
  int end = search->problem->steps;
  for (const Trace *trace = &search->best;; trace = &search->beam->traces[trace->parent]) {
    while (end > trace->step)
      found->moves[--end] = trace->move;
    if (trace->parent < 0)
      break;
  }
  rollout_follow(found, search->problem, 0);
}

bool beam_search(Beam *beam, const Problem *problem, BeamQuery query, Random *random, Plan *found) {
  Search search = {beam, problem, random, .bound = query.bound, .best_value = INFINITY};
  const Plan *known = query.known;
  double stage_steps =
      clamp(STAGE_STEPS * pow(STAGE_ROT_ACCEL / problem->handling.rot_accel, STAGE_POWER),
            SHORTEST_STAGE, LONGEST_STAGE);
  size_t room = (size_t)query.width + 1;
  RESERVE(beam->nodes, beam->node_capacity, room);
  RESERVE(beam->rollouts, beam->rollout_capacity, room * ROLLOUTS_PER_NODE);
  RESERVE(beam->moves, beam->move_capacity, room * ROLLOUTS_PER_NODE);
  for (; search.first < problem->steps; search.first = search.end) {
    int stage = (int)(stage_steps + random_uniform(random, 0, 1));
    search.end = (int)lesser(search.first + stage, problem->steps);
    if ((!search.first || !query.fresh) && !known->poses[search.first].ended)
      beam->nodes[search.node_count++] = (Node){known->poses[search.first], -1};
    if (!search.node_count)
      break;
    beam->selection.count = 0;
    expand(&search);
    select_children(&search, query.width);
  }
  if (search.best_value < INFINITY)
    trace_back(&search, known, found);
  return search.best_value < INFINITY;
}
