#include "client/bots/lander/integer_plan.h"

#include "client/bots/lander/rounding.h"
#include "common/base/alloc.h"

#include <string.h>

enum { LENGTH_LIMIT = 9, TILT_ROUNDINGS = 40, POWER_ROUNDINGS = 10, POWER_DRAWS = 100 };

/* In seconds of full thrust. */
static const double NEGLIGIBLE_VIRTUAL = 0.01, HOPELESS_VIRTUAL = 0.03;
/* A length that needs virtual force is ranked as if it burnt this many times as much. */
static const double VIRTUAL_SURCHARGE = 100;
/* The barriers keep a solution about this far above the true least fuel. */
static const double BOUND_TOLERANCE = 0.03;

static const double MOST_DITHER = 0.8; /* degrees */
static const double FIRST_SOFTNESS = 0.05, LOOSE_SOFTNESS = 2e-3, LAST_SOFTNESS = 1e-4;

typedef struct Length {
  Plan loose;       /* with room left at each limit */
  Powers fractions; /* of the best plan */
  double least;     /* the sum of those */
} Length;

typedef struct Search {
  Solver *solver;
  Task *task;
  Random random;
  Length lengths[LENGTH_LIMIT];
  int length_count;
  Plan plan;
  IntegerPlan cheaper;
} Search;

static void divide_into_steps(const Task *task, const Plan *rough, int steps, Plan *plan) {
  double step = lander_step_seconds(task->mission);
  double pace = (lander_plan_seconds(rough) - step) / greater(steps - 1, 1);
  plan->pad = rough->pad;
  plan->legs = steps;
  memset(plan->knots, 0, (steps + 1) * sizeof(Knot));
  for (int i = 0; i < steps; i++) {
    Knot *knot = &plan->knots[i];
    lander_plan_sample(rough, (i + 1) * pace, knot[1].state);
    knot[1].state[SPEED_X] *= pace / step;
    knot[1].state[SPEED_Y] *= pace / step;
    knot->seconds = step;
    knot->fixed = true;
    knot->input[NEXT_TILT] = knot[1].state[TILT];
    knot->input[NEXT_THROTTLE] = knot[1].state[THROTTLE];
  }
  lander_plan_track(task, plan);
}

/* Gives the least power in all with which this many steps could land. */
static double add_length(Search *search, const Plan *rough, int steps) {
  if (steps < 1 || steps >= LEG_LIMIT || search->length_count == LENGTH_LIMIT)
    return INFINITY;
  Length *length = &search->lengths[search->length_count];
  Task *task = search->task;
  divide_into_steps(task, rough, steps, &length->loose);
  lander_solver_harden(search->solver, task, &length->loose, FIRST_SOFTNESS, LOOSE_SOFTNESS);
  lander_plan_copy(&search->plan, &length->loose);
  lander_solver_harden(search->solver, task, &search->plan, LOOSE_SOFTNESS, LAST_SOFTNESS);
  if (!(search->solver->cost < INFINITY))
    return INFINITY;
  length->least = 0;
  length->fractions.steps = steps;
  for (int i = 0; i < steps; i++) {
    length->fractions.at[i] = search->plan.knots[i].input[NEXT_THROTTLE] * task->physics.most_power;
    length->least += length->fractions.at[i];
  }
  double virtual_force =
      greater(lander_plan_virtual_impulse(&search->plan) - NEGLIGIBLE_VIRTUAL, 0);
  length->least += VIRTUAL_SURCHARGE * virtual_force * task->physics.most_power;
  search->length_count++;
  return length->least;
}

/* Walks from the rough plan's length in both directions, for as long as that looks promising. */
static double try_lengths(Search *search, const Plan *rough) {
  int middle = (int)clamp(
      round(lander_plan_seconds(rough) / lander_step_seconds(search->task->mission)), 1, LEG_LIMIT);
  int64_t spare_work = search->task->work_left / 2;
  int ends[2] = {middle, middle};
  double least = add_length(search, rough, middle), at_ends[2] = {least, least};
  for (int tries = 1;
       tries < LENGTH_LIMIT && (search->task->work_left > spare_work || least == INFINITY);
       tries++) {
    int side = at_ends[0] == at_ends[1] ? tries % 2 == 0 : at_ends[1] < at_ends[0];
    if (at_ends[side] > ceil(least) + 0.5 || search->task->work_left <= 0)
      break;
    ends[side] += side ? 1 : -1;
    at_ends[side] = add_length(search, rough, ends[side]);
    least = lesser(least, at_ends[side]);
  }
  return least;
}

/* Flies the plan by the game's rules, with each tilt rounded after adding up to `dither`. */
static bool round_tilts(Search *search, double dither, IntegerPlan *integer_plan) {
  const Task *task = search->task;
  const Plan *plan = &search->plan;
  const LanderPhysics *physics = &task->physics;
  LanderState state = integer_plan->states[0] = task->start;
  for (int i = 0; i < plan->legs; i++) {
    double now[STATE_COUNT], input[INPUT_COUNT];
    lander_plan_store_state(task, &state, now);
    lander_plan_feedback(&plan->knots[i], now, 0, input);
    double most_tilt = i + 1 < plan->legs ? physics->most_tilt : floor(task->mission->limits.tilt);
    double tilt = round(input[NEXT_TILT] + random_uniform(&search->random, -dither, dither));
    LanderControls asked = {clamp(tilt, -most_tilt, most_tilt),
                            round(input[NEXT_THROTTLE] * physics->most_power)};
    Vec from = state.position;
    lander_step(physics, &state, asked, lander_step_seconds(task->mission));
    LanderOutcome outcome = lander_judge(task->mission, from, &state);
    integer_plan->controls[i] = state.controls;
    integer_plan->states[integer_plan->steps = i + 1] = state;
    if (outcome != LANDER_FLYING)
      return outcome == LANDER_LANDED;
  }
  return false;
}

static bool try_powers(Search *search, const Length *length, const Powers *powers,
                       IntegerPlan *integer_plan) {
  Task *task = search->task;
  Plan *plan = &search->plan;
  lander_plan_copy(plan, &length->loose);
  for (int i = 0; i < plan->legs; i++)
    plan->knots[i].input[NEXT_THROTTLE] = powers->at[i] / task->physics.most_power;
  lander_plan_track(task, plan);
  task->throttle_given = true;
  lander_solver_harden(search->solver, task, plan, 10 * LOOSE_SOFTNESS, LOOSE_SOFTNESS);
  bool hopeful = lander_plan_virtual_impulse(plan) < HOPELESS_VIRTUAL;
  if (hopeful)
    lander_solver_harden(search->solver, task, plan, LOOSE_SOFTNESS, LAST_SOFTNESS);
  task->throttle_given = false;
  for (int i = 0; hopeful && i < TILT_ROUNDINGS; i++, task->work_left -= plan->legs / 16)
    if (round_tilts(search, MOST_DITHER * i / TILT_ROUNDINGS, integer_plan))
      return true;
  return false;
}

static int compare_lengths(const void *a, const void *b) {
  const Length *first = *(const Length *const *)a, *second = *(const Length *const *)b;
  return (first->least > second->least) - (first->least < second->least);
}

static bool same_powers(const Powers *a, const Powers *b) {
  int step = 0;
  while (step < a->steps && a->at[step] == b->at[step])
    step++;
  return step == a->steps;
}

/* Tries up to `tries` different roundings of the powers, the plainest first. */
static bool try_length(Search *search, const Length *length, double total, int tries,
                       IntegerPlan *integer_plan) {
  Powers tried[POWER_ROUNDINGS];
  int count = 0;
  for (int draw = 0; draw < POWER_DRAWS && count < tries && search->task->work_left > 0; draw++) {
    Powers *powers = &tried[count];
    bool fresh = lander_round_powers(search->task, &length->fractions, total, lesser(draw / 8.0, 2),
                                     &search->random, powers);
    search->task->work_left -= powers->steps / 16;
    for (int i = 0; i < count && fresh; i++)
      fresh = !same_powers(&tried[i], powers);
    if (fresh && try_powers(search, length, powers, integer_plan))
      return true;
    count += fresh;
  }
  return false;
}

static bool try_total(Search *search, double total, int tries, IntegerPlan *integer_plan) {
  const Length *order[LENGTH_LIMIT];
  for (int i = 0; i < search->length_count; i++)
    order[i] = &search->lengths[i];
  qsort(order, search->length_count, sizeof *order, compare_lengths);
  for (int i = 0; i < search->length_count && order[i]->least < total + BOUND_TOLERANCE; i++)
    if (try_length(search, order[i], total, tries, integer_plan))
      return true;
  return false;
}

bool lander_integer_plan_find(Solver *solver, Task *task, const Plan *rough,
                              IntegerPlan *integer_plan) {
  enum { MOST_EXTRA = 64 };
  Search *search = NEW(Search, 1);
  search->solver = solver;
  search->task = task;
  task->exact = true;
  double least = ceil(try_lengths(search, rough) - BOUND_TOLERANCE);
  /* First any plan at all; then, with the work that is left, cheaper ones. */
  int extra = 0;
  bool found = false;
  while (!found && extra <= MOST_EXTRA && least < INFINITY && task->work_left > 0) {
    found = try_total(search, least + extra, 1, integer_plan);
    extra += found ? 0 : 1 + extra / 2;
  }
  for (int cheaper = 0; found && cheaper < extra; cheaper++)
    if (try_total(search, least + cheaper, POWER_ROUNDINGS, &search->cheaper)) {
      *integer_plan = search->cheaper;
      break;
    }
  task->exact = false;
  free(search);
  return found;
}
