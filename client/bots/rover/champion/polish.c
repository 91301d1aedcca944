#include "client/bots/rover/champion/polish.h"

enum { ROLLOUTS = 2, VARIANTS = ROLLOUTS * LANE_COUNT };
/* Changes of heading, in radians. */
static const double FINEST_CHANGE = 0.003, COARSEST_CHANGE = 0.4;
/* Rounding alone must not make a change look better. */
static const float LEAST_GAIN_S = 2e-5F;

typedef enum Change {
  VEER,       /* another heading for a while */
  VEER_ON,    /* another heading to the end */
  BULGE,      /* out to one side and back */
  STRAIGHTEN, /* one heading, along the chord */
  HASTEN,     /* all turns a step sooner */
  DELAY,      /* or later */
  PEDAL,
  CHANGE_COUNT
} Change;

static double log_uniform(Random *random, double low, double high) {
  /* The fourth power of a uniform number is spread nearly as widely, and is far cheaper. */
  double root = random_uniform(random, sqrt(sqrt(low)), sqrt(sqrt(high)));
  return root * root * root * root;
}

static float chord_heading(const Pose *from, const Pose *to, const Pose *middle) {
  float x = to->x - from->x;
  float y = to->y - from->y;
  return middle->heading +
         atan2f(middle->cosine * y - middle->sine * x, middle->cosine * x + middle->sine * y);
}

static void veer(Move *moves, int first, int end, float angle) {
  for (int step = first; step < end; step++)
    moves[step].heading += angle;
}

/* `steps` is where the plan ends, at home or at the horizon. */
static void change(Move *moves, const Plan *plan, int first, int steps, Random *random) {
  int end = first + (int)log_uniform(random, 1, steps - first + 1);
  end = end < steps ? end : steps;
  float angle =
      (float)log_uniform(random, FINEST_CHANGE, COARSEST_CHANGE / (1 + 0.1 * (end - first)));
  angle = random_next(random) & 1 ? angle : -angle;
  int middle = (first + end + 1) / 2;
  switch ((Change)random_between(random, 0, CHANGE_COUNT - 1)) {
  case VEER:
    veer(moves, first, end, angle);
    break;
  case VEER_ON:
    veer(moves, first, plan->steps, angle / 4);
    break;
  case BULGE:
    veer(moves, first, middle, angle);
    veer(moves, middle, end, -angle);
    break;
  case STRAIGHTEN:
    end = random_between(random, end, steps);
    angle = chord_heading(&plan->poses[first], &plan->poses[end], &plan->poses[(first + end) / 2]);
    for (int step = first; step < end; step++)
      moves[step].heading = angle;
    break;
  case HASTEN:
    for (int step = first; step + 1 < steps && step < end; step++)
      moves[step].heading = plan->moves[step + 1].heading;
    break;
  case DELAY:
    for (int step = first; step < end; step++)
      moves[step].heading = step ? plan->moves[step - 1].heading : plan->poses->heading;
    break;
  default: {
    float speed = moves[first].speed < FULL_SPEED && random_between(random, 0, 3) ? FULL_SPEED
                  : random_between(random, 0, 1)                                  ? 0
                                                 : plan->poses[first].speed;
    for (int step = first; step < first + 1 + (end - first) / 4; step++)
      moves[step].speed = speed;
  }
  }
}

static void try_changes(Plan *plan, const Problem *problem, Random *random) {
  int steps = 1;
  while (steps < plan->steps && !plan->poses[steps].ended)
    steps++;
  double place = random_uniform(random, 0, 1);
  int first = (int)(place * place * steps);
  Move variants[VARIANTS][PLAN_STEP_LIMIT];
  for (int i = 0; i < VARIANTS; i++) {
    memcpy(variants[i], plan->moves, (size_t)plan->steps * sizeof(Move));
    change(variants[i], plan, first, steps, random);
  }
  Rollout rollouts[ROLLOUTS];
  for (int i = 0; i < ROLLOUTS; i++)
    rollout_place(&rollouts[i], problem, &plan->poses[first]);
  for (int step = first; step < plan->steps && lanes_any(~(rollouts[0].ended & rollouts[1].ended));
       step++) {
    Moves moves[ROLLOUTS];
    for (int i = 0; i < ROLLOUTS; i++) {
      Move(*four)[PLAN_STEP_LIMIT] = &variants[i * LANE_COUNT];
      moves[i].heading = (Lanes){four[0][step].heading, four[1][step].heading,
                                 four[2][step].heading, four[3][step].heading};
      moves[i].speed = (Lanes){four[0][step].speed, four[1][step].speed, four[2][step].speed,
                               four[3][step].speed};
    }
    rollout_advance(rollouts, moves, ROLLOUTS, problem, step);
  }
  int best = -1;
  float least = plan->value - LEAST_GAIN_S;
  for (int i = 0; i < ROLLOUTS; i++) {
    Lanes values = rollout_value(&rollouts[i], problem, plan->steps);
    for (int lane = 0; lane < LANE_COUNT; lane++) {
      if (values[lane] < least) {
        least = values[lane];
        best = i * LANE_COUNT + lane;
      }
    }
  }
  if (best < 0)
    return;
  memcpy(plan->moves, variants[best], (size_t)plan->steps * sizeof(Move));
  rollout_follow(plan, problem, first);
}

void polish_plan(Plan *plan, const Problem *problem, int rounds, Random *random) {
  for (int round = 0; round < rounds; round++)
    try_changes(plan, problem, random);
}
