#include "client/bots/rover/champion/beam.h"

/* Values are estimates, so a node may be this much worse than the known plan and still count. */
static const float SLACK_S = 0.15F;
/* A niche spans these metres and seconds of driving, and these seconds of hard turning. Niches
 * start small, and grow by a share of that size for each second ahead. */
static const float NICHE_METRES = 0.4F, NICHE_DRIVING_S = 0.05F, NICHE_TURNING_S = 0.15F;
static const float NICHE_GROWTH = 0.5F;
/* Where each stage ends, in hundredths of the plan: the near future is searched more finely. */
static const int STAGE_ENDS[] = {4, 8, 14, 20, 26, 34, 42, 50, 60, 70, 80, 90, 100};
enum { STAGE_COUNT = COUNT_OF(STAGE_ENDS), SPEED_CLASSES = 4 };
enum { FLEETS_PER_NODE = 3, CHILD_LIMIT = (BEAM_WIDTH_LIMIT + 1) * FLEETS_PER_NODE * LANE_COUNT };
enum { NICHE_SLOTS = 1 << 13 };

typedef struct Node {
  Pose pose;
  float value;
  Move move;  /* for the whole stage */
  int parent; /* in the stage before */
} Node;

/* The first node of each stage lies on the known plan. */
typedef struct Stage {
  Node nodes[BEAM_WIDTH_LIMIT + 1];
  int count;
} Stage;

struct Beam {
  Stage stages[STAGE_COUNT + 1];
  Node children[CHILD_LIMIT];
  int child_count;
  Heap classes[SPEED_CLASSES];
  uint32_t niches[NICHE_SLOTS]; /* a slot is taken if it holds `round` */
  uint32_t round;
};

typedef struct Search {
  Beam *beam;
  const Course *course;
  Random *random;
  float bound; /* nodes of a higher value are dropped */
  float grain; /* scales what counts as the same place and heading */
  Node best;   /* of the plans that are complete */
  int best_stage;
} Search;

Beam *beam_create(void) {
  return NEW(Beam, 1);
}

void beam_free(Beam *beam) {
  for (int i = 0; beam && i < SPEED_CLASSES; i++)
    free(beam->classes[i].entries);
  free(beam);
}

static int stage_start(const Course *course, int stage) {
  return stage ? STAGE_ENDS[stage - 1] * course->steps / 100 : 0;
}

static void keep_children(Search *search, const Fleet *fleet, Moves moves, int stage, int parent) {
  Lanes values = fleet_value(fleet, search->course, stage_start(search->course, stage + 1));
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    if (!(values[lane] < search->bound))
      continue;
    Node *child = &search->beam->children[search->beam->child_count];
    fleet_read(fleet, search->course, lane, &child->pose);
    child->value = values[lane];
    child->move =
        (Move){moves.heading[lane], moves.thrust[lane] > 0 ? PEDAL_ACCELERATE : PEDAL_BRAKE};
    child->parent = parent;
    if (!child->pose.ended && stage + 1 < STAGE_COUNT) {
      search->beam->child_count++;
    } else if (child->value < search->best.value) {
      search->best = *child;
      search->best_stage = stage;
    }
  }
}

static void expand(Search *search, int stage, int index) {
  const Course *course = search->course;
  const Handling *handling = &course->handling;
  const Node *node = &search->beam->stages[stage].nodes[index];
  int first = stage_start(course, stage);
  int end = stage_start(course, stage + 1);
  float seconds = (float)(end - first) * PLAN_STEP_S;
  float reach = seconds * (float)lesser(handling->hard_turn, handling->rot_accel * seconds +
                                                                 fabsf(node->pose.turn_rate));
  float beyond =
      reach + 2 * handling->hard_turn * (seconds + handling->hard_turn / handling->rot_accel);
  float wide = reach * (float)random_uniform(search->random, 0.3, 0.7);
  float fine = reach * (float)random_uniform(search->random, 0.04, 0.25);
  float settled = fleet_settled_heading(handling, &node->pose);
  float homeward = fleet_homeward(course, &node->pose) - settled;
  Moves moves[FLEETS_PER_NODE] = {
      {settled + (Lanes){beyond, wide, fine, 0}, lanes_of(handling->accel)},
      {settled + (Lanes){homeward, -fine, -wide, -beyond}, lanes_of(handling->accel)},
      {settled + (Lanes){beyond, homeward, 0, -beyond}, lanes_of(-handling->brake)}};
  /* Braking loses at least this much time, on all but the shortest ways. */
  float braking_s =
      seconds * (float)lesser(1, (handling->accel + handling->brake) / handling->accel / 4);
  int count = FLEETS_PER_NODE - (node->value + braking_s > search->bound);
  Fleet fleets[FLEETS_PER_NODE];
  for (int i = 0; i < count; i++)
    fleet_place(&fleets[i], course, &node->pose);
  for (int step = first; step < end; step++)
    fleet_advance(fleets, moves, count, course, step);
  for (int i = 0; i < count; i++)
    keep_children(search, &fleets[i], moves[i], stage, index);
}

static uint64_t mixed(uint64_t hash, float value) {
  return (hash + (uint64_t)(int64_t)(clamp(value, -1e9, 1e9) + 1e9)) * 0x9e3779b97f4a7c15U;
}

/* Of nodes that are nearly the same only the first, which is the best, gets a place. */
static bool claim_niche(Search *search, const Pose *pose, int speed_class, float seconds) {
  float spread = search->grain * (float)lesser(0.1F + seconds * NICHE_GROWTH, 1);
  float per_metre = 1 / (spread * (NICHE_METRES + NICHE_DRIVING_S * pose->speed));
  float heading = fleet_settled_heading(&search->course->handling, pose);
  uint64_t hash =
      mixed(mixed((uint64_t)speed_class << 40, pose->x * per_metre), pose->y * per_metre);
  hash = mixed(hash, heading / (spread * NICHE_TURNING_S * search->course->handling.hard_turn));
  uint32_t *niche = &search->beam->niches[(hash >> 40) % NICHE_SLOTS];
  bool vacant = *niche != search->beam->round;
  *niche = search->beam->round;
  return vacant;
}

static void sort_into_classes(Beam *beam) {
  double slowest = INFINITY;
  double fastest = 0;
  for (int i = 0; i < beam->child_count; i++) {
    slowest = lesser(slowest, beam->children[i].pose.speed);
    fastest = greater(fastest, beam->children[i].pose.speed);
  }
  for (int i = 0; i < SPEED_CLASSES; i++)
    beam->classes[i].count = 0;
  double scale = SPEED_CLASSES / (fastest - slowest + 0.01);
  for (int i = 0; i < beam->child_count; i++) {
    const Node *child = &beam->children[i];
    int speed_class = (int)clamp((fastest - child->pose.speed) * scale, 0, SPEED_CLASSES - 1);
    heap_push(&beam->classes[speed_class], child->value, (uint32_t)i);
  }
}

/* Slow nodes look worse until the fast ones meet the bend that they cannot take. So every other
 * place goes to each class of speed in turn, and the rest to the best. -1 if none is left. */
static int next_class(const Beam *beam, int place) {
  int turn = place / 2 % SPEED_CLASSES;
  if (place % 2 && beam->classes[turn].count)
    return turn;
  int best = -1;
  for (int i = 0; i < SPEED_CLASSES; i++)
    if (beam->classes[i].count &&
        (best < 0 || beam->classes[i].entries->key < beam->classes[best].entries->key))
      best = i;
  return best;
}

static void select_children(Search *search, int stage, int width) {
  Beam *beam = search->beam;
  Stage *next = &beam->stages[stage];
  float seconds = (float)stage_start(search->course, stage) * PLAN_STEP_S;
  sort_into_classes(beam);
  beam->round++;
  for (int speed_class;
       next->count <= width && (speed_class = next_class(beam, next->count)) >= 0;) {
    const Node *child = &beam->children[heap_pop(&beam->classes[speed_class]).index];
    if (claim_niche(search, &child->pose, speed_class, seconds))
      next->nodes[next->count++] = *child;
  }
}

static void trace_back(const Search *search, const Plan *known, Plan *found) {
  const Course *course = search->course;
  *found = *known;
  const Node *node = &search->best;
  for (int stage = search->best_stage, end = course->steps;; stage--) {
    int first = stage_start(course, stage);
    while (end > first)
      found->moves[--end] = node->move;
    if (!stage || !node->parent)
      break;
    node = &search->beam->stages[stage].nodes[node->parent];
  }
  fleet_follow(found, course, 0);
}

bool beam_search(Beam *beam, const Course *course, const Plan *known, int width, Random *random,
                 Plan *found) {
  Search search = {beam,
                   course,
                   random,
                   known->value + SLACK_S,
                   (float)random_uniform(random, 0.6, 1.6),
                   {.value = INFINITY},
                   -1};
  beam->child_count = 0;
  for (int stage = 0; stage < STAGE_COUNT; stage++) {
    Stage *current = &beam->stages[stage];
    int first = stage_start(course, stage);
    Fleet on_plan;
    fleet_place(&on_plan, course, &known->poses[first]);
    current->nodes[0] =
        (Node){.pose = known->poses[first], .value = fleet_value(&on_plan, course, first)[0]};
    current->count = 1;
    select_children(&search, stage, width);
    beam->child_count = 0;
    for (int i = current->nodes[0].pose.ended; i < current->count; i++)
      expand(&search, stage, i);
  }
  if (search.best_stage >= 0)
    trace_back(&search, known, found);
  return search.best_stage >= 0;
}
