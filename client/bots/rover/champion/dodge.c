#include "client/bots/rover/champion/dodge.h"

enum { ROUND_SIZE = ROLLOUT_BATCH * LANE_COUNT, ELITE_SIZE = 4 };
enum { SHORTEST_SPELL = 2, LONGEST_SPELL = 14, LONGEST_CHANGE = 6 };
static const double BRAKING_CHANCE = 0.3;
static const double FRESH_SHARE = 0.5; /* of the rounds; the rest vary the best so far */
/* A heading this far off, in radians, makes the rover turn as hard as it can. */
static const float FAR_HEADING = 1.5F;

typedef struct Action {
  int8_t side; /* 1 for hard left, -1 for hard right, 0 to straighten up */
  int8_t pedal;
} Action;

typedef struct Manoeuvre {
  Action actions[FORECAST_STEPS];
  float value;
} Manoeuvre;

static void fill(Manoeuvre *manoeuvre, int first, int length, Random *random) {
  Action action = {(int8_t)random_between(random, -1, 1),
                   random_uniform(random, 0, 1) < BRAKING_CHANCE ? PEDAL_BRAKE : PEDAL_ACCELERATE};
  for (int step = first; step < first + length && step < FORECAST_STEPS; step++)
    manoeuvre->actions[step] = action;
}

static Manoeuvre invent(Random *random) {
  Manoeuvre manoeuvre;
  for (int first = 0, length; first < FORECAST_STEPS; first += length) {
    length = random_between(random, SHORTEST_SPELL, LONGEST_SPELL);
    fill(&manoeuvre, first, length, random);
  }
  return manoeuvre;
}

/* Changes a few steps, or makes all from some step on a step sooner or later. */
static Manoeuvre vary(Manoeuvre manoeuvre, Random *random) {
  int first = random_between(random, 0, FORECAST_STEPS - 1);
  Action *from = &manoeuvre.actions[first];
  size_t rest = (size_t)(FORECAST_STEPS - first - 1) * sizeof *from;
  int kind = random_between(random, 0, 3);
  if (kind == 0)
    memmove(from, from + 1, rest);
  else if (kind == 1)
    memmove(from + 1, from, rest);
  else
    fill(&manoeuvre, first, random_between(random, 1, LONGEST_CHANGE), random);
  return manoeuvre;
}

static Moves moves_in(const Rollout *rollout, const Handling *handling, const Manoeuvre *four,
                      int step) {
  Moves moves;
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    Action action = four[lane].actions[step];
    moves.heading[lane] = FAR_HEADING * (float)action.side;
    moves.speed[lane] = action.pedal > 0 ? FULL_SPEED : 0;
  }
  moves.heading += handling_settled(handling, rollout->motion.heading, rollout->motion.turn_rate);
  return moves;
}

static void try_round(Manoeuvre *round, const Problem *problem, const Pose *start) {
  Rollout rollouts[ROLLOUT_BATCH];
  Moves moves[ROLLOUT_BATCH];
  for (int i = 0; i < ROLLOUT_BATCH; i++)
    rollout_place(&rollouts[i], problem, start);
  for (int step = 0; step < FORECAST_STEPS; step++) {
    for (int i = 0; i < ROLLOUT_BATCH; i++)
      moves[i] = moves_in(&rollouts[i], &problem->handling, &round[i * LANE_COUNT], step);
    rollout_advance(rollouts, moves, ROLLOUT_BATCH, problem, step);
  }
  for (int i = 0; i < ROLLOUT_BATCH; i++) {
    Lanes values = rollout_value(&rollouts[i], problem, FORECAST_STEPS);
    for (int lane = 0; lane < LANE_COUNT; lane++)
      round[i * LANE_COUNT + lane].value = values[lane];
  }
}

/* The elite is in rising order of value, with no two alike. */
static void admit(Manoeuvre *elite, const Manoeuvre *manoeuvre) {
  int place = 0;
  while (place < ELITE_SIZE && !(manoeuvre->value <= elite[place].value))
    place++;
  if (place == ELITE_SIZE || manoeuvre->value == elite[place].value)
    return;
  memmove(&elite[place + 1], &elite[place], (size_t)(ELITE_SIZE - place - 1) * sizeof *elite);
  elite[place] = *manoeuvre;
}

static void write_plan(Plan *plan, const Problem *problem, const Manoeuvre *manoeuvre) {
  Manoeuvre four[LANE_COUNT] = {*manoeuvre, *manoeuvre, *manoeuvre, *manoeuvre};
  Rollout rollout;
  rollout_place(&rollout, problem, plan->poses);
  for (int step = 0; step < FORECAST_STEPS; step++) {
    Moves moves = moves_in(&rollout, &problem->handling, four, step);
    plan->moves[step] = (Move){moves.heading[0], moves.speed[0]};
    rollout_make_move(&rollout, plan, problem, step);
  }
  rollout_extend(plan, problem, FORECAST_STEPS);
}

void dodge_search(const Problem *problem, const Plan *known, int rounds, Random *random,
                  Plan *found) {
  Manoeuvre elite[ELITE_SIZE];
  for (int i = 0; i < ELITE_SIZE; i++)
    elite[i] = (Manoeuvre){.value = INFINITY};
  for (int i = 0; i < rounds; i++) {
    Manoeuvre round[ROUND_SIZE];
    for (int j = 0; j < ROUND_SIZE; j++)
      round[j] = i < FRESH_SHARE * rounds ? invent(random) : vary(elite[j % ELITE_SIZE], random);
    try_round(round, problem, known->poses);
    for (int j = 0; j < ROUND_SIZE; j++)
      admit(elite, &round[j]);
  }
  *found = *known;
  write_plan(found, problem, elite);
}
