#include "client/bots/rover/champion/rounding.h"

#include "client/bots/rover/champion/hazards.h"
#include "common/base/alloc.h"

enum { TRIED_STEPS = 20, TRIED_ROLLOUTS = 2, TRIED_CHOICES = TRIED_ROLLOUTS * LANE_COUNT };
/* Prices of missing the plan. A wrong turn rate counts as the heading lost in RATE_MISS_S. */
static const double SECONDS_PER_RADIAN = 0.5, SECONDS_PER_SPEED = 0.1, RATE_MISS_S = 0.03;
/* While the turn rate winds up, several settings do the same. The one nearest to the plan's turn
 * over these steps does the least harm if the next reply is late and the setting stays. */
enum { LASTING_STEPS = 3 };
static const double LASTING_WEIGHT = 1e-4;
enum { STEER_COUNT = STEER_HARD_LEFT - STEER_HARD_RIGHT + 1 };

/* Controls for the first step, and what they lead to. */
typedef struct Choice {
  RoverControls slots[PLAN_SLOTS];
  float turned, rate, speed;
  double miss_s;
} Choice;

typedef struct Choices {
  Choice items[STEER_COUNT * STEER_COUNT];
  int count;
} Choices;

/* Fills in all but the slots. Speed goes by the move, since a bounce may have slowed the pose. */
static void predict(Choice *choice, const Handling *handling, const RoverVehicle *vehicle,
                    const Plan *plan) {
  const Pose *poses = plan->poses;
  RoverBody body = {.speed = poses->speed, .turn_rate = to_degrees(poses->turn_rate)};
  for (int ms = 0; ms < PLAN_STEP_MS; ms += ROVER_STEP_MS)
    rover_advance(&body, vehicle, choice->slots[ms / PLAN_SLOT_MS], ROVER_STEP_S);
  choice->turned = (float)to_radians(body.heading);
  choice->rate = (float)to_radians(body.turn_rate);
  choice->speed = (float)body.speed;
  Lanes settled =
      handling_settled(handling, (Lanes){choice->turned, poses[1].heading - poses->heading},
                       (Lanes){choice->rate, poses[1].turn_rate});
  double angle = hypot(settled[0] - settled[1], RATE_MISS_S * (choice->rate - poses[1].turn_rate));
  double lasting =
      (poses[1 + LASTING_STEPS].heading - poses[1].heading) / (LASTING_STEPS * PLAN_STEP_S);
  for (int slot = 0; slot < PLAN_SLOTS; slot++)
    angle += LASTING_WEIGHT *
             fabs(to_radians(rover_steady_turn_rate(vehicle, choice->slots[slot].steer)) - lasting);
  float speed = range_clamp(handling_speeds(handling, lanes_of(poses->speed)),
                            lanes_of(plan->moves->speed))[0];
  choice->miss_s = SECONDS_PER_RADIAN * angle + SECONDS_PER_SPEED * fabs(body.speed - speed);
}

/* Keeps the choices in rising order of their miss, and only the best of those that do the same. */
static void add_choice(Choices *choices, Choice choice) {
  int place = 0;
  for (; place < choices->count; place++) {
    const Choice *other = &choices->items[place];
    if (other->turned == choice.turned && other->rate == choice.rate &&
        other->speed == choice.speed)
      break;
  }
  if (place < choices->count && !(choice.miss_s < choices->items[place].miss_s))
    return;
  choices->count += place == choices->count;
  for (; place && choice.miss_s < choices->items[place - 1].miss_s; place--)
    choices->items[place] = choices->items[place - 1];
  choices->items[place] = choice;
}

static const Choice *choice_at(const Choices *choices, int index) {
  return &choices->items[index < choices->count ? index : 0];
}

/* Makes the first step of four choices. */
static void start_rollout(Rollout *rollout, const Problem *problem, const Plan *plan,
                          const Choices *choices, int first) {
  Lanes turned, rates, speeds;
  for (int lane = 0; lane < LANE_COUNT; lane++) {
    const Choice *choice = choice_at(choices, first + lane);
    turned[lane] = choice->turned;
    rates[lane] = choice->rate;
    speeds[lane] = choice->speed;
  }
  rollout_place(rollout, problem, plan->poses);
  Motion *motion = &rollout->motion;
  Stride stride = motion_glide(motion, &problem->handling, rates, speeds, lanes_of(PLAN_STEP_S),
                               rollout->ended);
  Lanes rest = plan->poses->heading + turned - motion->heading;
  motion_turn(motion, rest);
  motion->heading += rest;
  hazards_meet(rollout, &stride, problem, 0);
}

static Choice best_choice(const Problem *problem, const Plan *plan, const Choices *choices) {
  Rollout rollouts[TRIED_ROLLOUTS];
  for (int i = 0; i < TRIED_ROLLOUTS; i++)
    start_rollout(&rollouts[i], problem, plan, choices, i * LANE_COUNT);
  /* Stops short of home, where the cost takes in the time. */
  for (int step = 1; step < TRIED_STEPS && step + 2 <= plan->steps && !plan->poses[step + 2].ended;
       step++) {
    Moves moves[TRIED_ROLLOUTS] = {moves_of(plan->moves[step]), moves_of(plan->moves[step])};
    rollout_advance(rollouts, moves, TRIED_ROLLOUTS, problem, step);
  }
  int best = 0;
  double least = INFINITY;
  for (int i = 0; i < TRIED_CHOICES && i < choices->count; i++) {
    double cost = rollouts[i / LANE_COUNT].cost[i % LANE_COUNT] + choices->items[i].miss_s;
    best = cost < least ? i : best;
    least = lesser(least, cost);
  }
  return choices->items[plan->poses[2].ended ? 0 : best];
}

static Choices pedal_choices(const Problem *problem, const RoverVehicle *vehicle, const Plan *plan,
                             Choice choice) {
  static const int8_t pairs[][PLAN_SLOTS] = {{1, 1}, {1, 0}, {0, 0}, {1, -1}, {0, -1}, {-1, -1}};
  Choices choices = {0};
  for (size_t i = 0; i < COUNT_OF(pairs); i++) {
    choice.slots[0].pedal = pairs[i][0];
    choice.slots[1].pedal = pairs[i][1];
    predict(&choice, &problem->handling, vehicle, plan);
    add_choice(&choices, choice);
  }
  return choices;
}

void rounding_choose(const Problem *problem, const RoverVehicle *vehicle, const Plan *plan,
                     RoverControls slots[PLAN_SLOTS]) {
  Choice choice = pedal_choices(problem, vehicle, plan, (Choice){0}).items[0];
  Choices choices = {0};
  for (int i = 0; i < STEER_COUNT * STEER_COUNT; i++) {
    choice.slots[0].steer = (int8_t)(STEER_HARD_RIGHT + i / STEER_COUNT);
    choice.slots[1].steer = (int8_t)(STEER_HARD_RIGHT + i % STEER_COUNT);
    predict(&choice, &problem->handling, vehicle, plan);
    add_choice(&choices, choice);
  }
  choice = best_choice(problem, plan, &choices);
  /* Full throttle needs no rounding. */
  if (plan->moves->speed < FULL_SPEED) {
    choices = pedal_choices(problem, vehicle, plan, choice);
    choice = best_choice(problem, plan, &choices);
  }
  memcpy(slots, choice.slots, sizeof choice.slots);
}
