#include "client/bots/lander/plan.h"

#include <string.h>

/* Legs are not divided below this many steps. */
enum { SHORTEST_LEG_STEPS = 4 };

void lander_plan_copy(Plan *to, const Plan *from) {
  to->pad = from->pad;
  to->legs = from->legs;
  memcpy(to->knots, from->knots, (from->legs + 1) * sizeof(Knot));
}

double lander_plan_seconds(const Plan *plan) {
  double seconds = 0;
  for (int i = 0; i < plan->legs; i++)
    seconds += leg_seconds(&plan->knots[i]);
  return seconds;
}

static void store_motion(const LanderState *motion, double *state) {
  state[AT_X] = motion->position.x;
  state[AT_Y] = motion->position.y;
  state[SPEED_X] = motion->velocity.x;
  state[SPEED_Y] = motion->velocity.y;
  state[FUEL] = motion->fuel;
}

void lander_plan_store_state(const Task *task, const LanderState *rocket, double *state) {
  store_motion(rocket, state);
  state[TILT] = rocket->controls.tilt;
  state[THROTTLE] = rocket->controls.power / task->physics.most_power;
  state[STRETCH] = 1;
}

/* A leg's state and input in one row, with the directions of thrust at its two ends. */
typedef struct Leg {
  double values[VARIABLE_COUNT];
  Vec first, last;
} Leg;

static inline void fly(const Task *task, const Knot *knot, const Leg *leg, double *next) {
  const double *state = leg->values, *input = leg->values + STATE_COUNT;
  double seconds = knot->fixed ? knot->seconds : knot->seconds * state[STRETCH];
  /* The game moves the controls before each step, so the far end weighs more than half: all, in
   * a leg of one step. `lean` is what the changing thrust adds to the distance. */
  double step_share = lesser(lander_step_seconds(task->mission) / seconds, 1);
  double far = (1 + step_share) / 2, lean = (step_share * step_share - 1) / 12;
  Vec first = vec_scale(leg->first, state[THROTTLE]);
  Vec change = vec_sub(vec_scale(leg->last, input[NEXT_THROTTLE]), first);
  Vec push = vec_add(vec_along(first, change, far), (Vec){input[VIRTUAL_X], input[VIRTUAL_Y]});
  LanderState motion = {
      {state[AT_X], state[AT_Y]}, {state[SPEED_X], state[SPEED_Y]}, state[FUEL], {0, 0}};
  lander_glide(&task->physics, &motion, push,
               state[THROTTLE] + (input[NEXT_THROTTLE] - state[THROTTLE]) * far, seconds);
  motion.position =
      vec_along(motion.position, change,
                lean * seconds * seconds * lander_full_push(&task->physics, state[FUEL]));
  store_motion(&motion, next);
  next[TILT] = input[NEXT_TILT];
  next[THROTTLE] = input[NEXT_THROTTLE];
  next[STRETCH] = state[STRETCH];
}

void lander_plan_fly_leg(const Task *task, const Knot *knot, double *next,
                         double (*slopes)[VARIABLE_COUNT]) {
  /* Large where the motion is nearly linear, so that rounding stays small far from the origin. */
  static const double NUDGES[VARIABLE_COUNT] = {1,    0.1,  0.01, 0.01, 1e-3, 1e-4,
                                                1e-4, 1e-6, 1e-4, 1e-4, 1e-4, 1e-4};
  Leg leg = {.first = lander_thrust_direction(knot->state[TILT]),
             .last = lander_thrust_direction(knot->input[NEXT_TILT])};
  memcpy(leg.values, knot->state, sizeof knot->state);
  memcpy(leg.values + STATE_COUNT, knot->input, sizeof knot->input);
  fly(task, knot, &leg, next);
  for (int column = 0; slopes && column < VARIABLE_COUNT; column++) {
    Leg nudged = leg;
    double moved[STATE_COUNT], nudge = NUDGES[column];
    nudged.values[column] += nudge;
    if (column == TILT)
      nudged.first = vec_rotate(leg.first, (Vec){1, to_radians(nudge)});
    if (column == STATE_COUNT + NEXT_TILT)
      nudged.last = vec_rotate(leg.last, (Vec){1, to_radians(nudge)});
    fly(task, knot, &nudged, moved);
    for (int row = 0; row < STATE_COUNT; row++)
      slopes[row][column] = (moved[row] - next[row]) * (1 / nudge);
  }
}

void lander_plan_feedback(const Knot *knot, const double *state, double share, double *input) {
  for (int i = 0; i < INPUT_COUNT; i++) {
    double value = knot->input[i] + share * knot->change[i];
    for (int j = 0; j < STATE_COUNT; j++)
      value += knot->gain[i][j] * (state[j] - knot->state[j]);
    input[i] = value;
  }
}

void lander_plan_fly(const Task *task, const Plan *plan, double share, double stretch,
                     Plan *flown) {
  double state[STATE_COUNT];
  lander_plan_store_state(task, &task->start, state);
  state[STRETCH] = stretch;
  flown->pad = plan->pad;
  flown->legs = plan->legs;
  for (int i = 0; i < plan->legs; i++) {
    Knot *knot = &flown->knots[i];
    lander_plan_feedback(&plan->knots[i], state, share, knot->input);
    memcpy(knot->state, state, sizeof state);
    knot->seconds = plan->knots[i].seconds;
    knot->fixed = plan->knots[i].fixed;
    lander_plan_fly_leg(task, knot, state, NULL);
  }
  memcpy(flown->knots[plan->legs].state, state, sizeof state);
}

void lander_plan_track(const Task *task, Plan *plan) {
  lander_plan_store_state(task, &task->start, plan->knots[0].state);
  for (int i = 0; i < plan->legs; i++) {
    Knot *knot = &plan->knots[i], *next = knot + 1;
    /* Aiming at the middle of the next leg settles at once; aiming at its start would ring. */
    double lookahead = i + 1 < plan->legs ? next->seconds / 2 : knot->seconds;
    Vec aim = vec_along(knot_position(next), knot_velocity(next), lookahead);
    double effect = lander_full_push(&task->physics, knot->state[FUEL]) * knot->seconds *
                    (knot->seconds / 2 + lookahead);
    lander_plan_fly_leg(task, knot, next->state, NULL);
    for (int round = 0; round < 3; round++) {
      Vec miss = vec_sub(aim, vec_along(knot_position(next), knot_velocity(next), lookahead));
      knot->input[VIRTUAL_X] += miss.x / effect;
      knot->input[VIRTUAL_Y] += miss.y / effect;
      lander_plan_fly_leg(task, knot, next->state, NULL);
    }
  }
}

void lander_plan_absorb_stretch(Plan *plan) {
  for (int i = 0; i <= plan->legs; i++) {
    plan->knots[i].seconds = leg_seconds(&plan->knots[i]);
    plan->knots[i].state[STRETCH] = 1;
  }
}

void lander_plan_sample(const Plan *plan, double seconds, double *state) {
  const Knot *knot = plan->knots;
  for (; knot + 1 < plan->knots + plan->legs && seconds > leg_seconds(knot); knot++)
    seconds -= leg_seconds(knot);
  double part = lesser(seconds / leg_seconds(knot), 1);
  for (int i = 0; i < STATE_COUNT; i++)
    state[i] = knot->state[i] + (knot[1].state[i] - knot->state[i]) * part;
}

double lander_plan_virtual_impulse(const Plan *plan) {
  double virtual_force = 0;
  for (const Knot *knot = plan->knots; knot < plan->knots + plan->legs; knot++)
    virtual_force +=
        vec_length((Vec){knot->input[VIRTUAL_X], knot->input[VIRTUAL_Y]}) * leg_seconds(knot);
  return virtual_force;
}

static void split(const Task *task, Plan *plan, int leg, double seconds) {
  Knot *first = &plan->knots[leg], *second = first + 1;
  memset(first->gain, 0, sizeof first->gain);
  memmove(second, first, (plan->legs++ + 1 - leg) * sizeof(Knot));
  double part = seconds / first->seconds;
  first->input[NEXT_TILT] += (first->state[TILT] - first->input[NEXT_TILT]) * (1 - part);
  first->input[NEXT_THROTTLE] +=
      (first->state[THROTTLE] - first->input[NEXT_THROTTLE]) * (1 - part);
  first->seconds = seconds;
  second->seconds -= seconds;
  lander_plan_fly_leg(task, first, second->state, NULL);
}

static void fix_first_leg(const Task *task, Plan *plan) {
  double step = lander_step_seconds(task->mission);
  Knot *first = plan->knots;
  if (first->seconds > (FIRST_LEG_STEPS + 2) * step) {
    split(task, plan, 0, FIRST_LEG_STEPS * step);
  } else {
    double whole = greater(round(first->seconds / step), 1) * step;
    if (!first[1].fixed)
      first[1].seconds = greater(first[1].seconds + first->seconds - whole, first[1].seconds / 2);
    first->seconds = whole;
  }
  first->fixed = true;
}

static void split_longest(const Task *task, Plan *plan) {
  int longest = 0;
  double most = 2 * SHORTEST_LEG_STEPS * lander_step_seconds(task->mission);
  for (int i = 1; i < plan->legs; i++)
    if (!plan->knots[i].fixed && plan->knots[i].seconds > most)
      most = plan->knots[longest = i].seconds;
  if (longest)
    split(task, plan, longest, most / 2);
}

bool lander_plan_advance(const Task *task, Plan *plan, int steps) {
  double step = lander_step_seconds(task->mission);
  for (; steps > 0 && plan->legs > 1; steps--) {
    Knot *first = plan->knots;
    if (first->seconds > 1.5 * step)
      split(task, plan, 0, step);
    memmove(first, first + 1, plan->legs-- * sizeof(Knot));
    if (!first->fixed)
      fix_first_leg(task, plan);
    if (plan->legs < USUAL_LEGS)
      split_longest(task, plan);
  }
  return plan->legs > 1;
}
