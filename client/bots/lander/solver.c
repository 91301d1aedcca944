#include "client/bots/lander/solver.h"

#include <string.h>

enum { HALVINGS = 10, STEPS_AT_FIRST = 30, STEPS_AT_EACH = 14, EDGES_A_WORK_UNIT = 30 };

static const double HARDENING = 0.3;
static const double LEAST_DAMPING = 1e-4, MOST_DAMPING = 1e4;
static const double SETTLED_GAIN = 0.02; /* for each leg and unit of softness */
static const double MOST_STRETCHING = 0.2;

/* The cost from a knot on, as a parabola in the knot's state, or in its state and input. */
typedef struct CostToGo {
  double gradient[VARIABLE_COUNT], hessian[VARIABLE_COUNT][VARIABLE_COUNT];
} CostToGo;

typedef double Slopes[STATE_COUNT][VARIABLE_COUNT];

/* Rewrites a cost in both ends of a leg as one in its near end and its input. */
static void pull_back(const LegCurve *restrict curve, Slopes slopes, CostToGo *restrict out) {
  double through[END_COUNT][VARIABLE_COUNT];
  for (int i = 0; i < END_COUNT; i++) {
    double row[VARIABLE_COUNT] = {0};
    memcpy(row, curve->hessian[i], STATE_COUNT * sizeof *row);
    for (int k = 0; k < STATE_COUNT; k++) {
      double factor = curve->hessian[i][FAR_END + k];
      if (factor != 0)
#pragma GCC unroll 12
        for (int j = 0; j < VARIABLE_COUNT; j++)
          row[j] += factor * slopes[k][j];
    }
    memcpy(through[i], row, sizeof row);
  }
  for (int i = 0; i < VARIABLE_COUNT; i++) {
    double row[VARIABLE_COUNT] = {0}, gradient = i < STATE_COUNT ? curve->gradient[i] : 0;
    if (i < STATE_COUNT)
      memcpy(row, through[i], sizeof row);
    for (int k = 0; k < STATE_COUNT; k++) {
      double factor = slopes[k][i];
      gradient += factor * curve->gradient[FAR_END + k];
      if (factor != 0)
#pragma GCC unroll 12
        for (int j = 0; j < VARIABLE_COUNT; j++)
          row[j] += factor * through[FAR_END + k][j];
    }
    out->gradient[i] = gradient;
    memcpy(out->hessian[i], row, sizeof row);
  }
}

/* The two curvatures of the motion that matter; `prices` are those of the leg's far state.
 * Turning the thrust twice by a right angle reverses it, which gives the tilt's. Stretching a
 * leg scales each effect with it, and that of a force on the distance twice. */
static void add_motion_curvature(const Knot *knot, Slopes slopes, const double *prices,
                                 CostToGo *to_go) {
  static const int pairs[][2] = {{TILT, THROTTLE},
                                 {STATE_COUNT + NEXT_TILT, STATE_COUNT + NEXT_THROTTLE}};
  for (int end = 0; end < 2; end++) {
    double worth = 0, throttle = end ? knot->input[NEXT_THROTTLE] : knot->state[THROTTLE];
    for (int row = AT_X; row <= SPEED_Y; row++)
      worth += prices[row] * slopes[row][pairs[end][1]];
    to_go->hessian[pairs[end][0]][pairs[end][0]] += to_radians(to_radians(fabs(worth * throttle)));
  }
  for (int column = SPEED_X; column < VARIABLE_COUNT && !knot->fixed; column++) {
    double mixed = 0;
    for (int row = AT_X; row <= FUEL && column != STRETCH; row++)
      mixed += prices[row] * (slopes[row][column] - (row == column)) *
               (row <= AT_Y && column > SPEED_Y ? 2 : 1);
    to_go->hessian[STRETCH][column] += mixed;
    to_go->hessian[column][STRETCH] += mixed;
  }
  for (int axis = 0; axis < 2 && !knot->fixed; axis++)
    to_go->hessian[STRETCH][STRETCH] +=
        prices[AT_X + axis] * knot->seconds * slopes[SPEED_X + axis][STRETCH];
}

static void add_input_costs(const Solver *solver, const Knot *knot, CostToGo *to_go) {
  double price = solver->costing.virtual_price * knot->seconds;
  for (int i = STATE_COUNT + VIRTUAL_X; i <= STATE_COUNT + VIRTUAL_Y; i++) {
    to_go->gradient[i] += price * knot->input[i - STATE_COUNT];
    to_go->hessian[i][i] += price;
  }
  enum { TURN = STATE_COUNT + NEXT_TILT, BURN = STATE_COUNT + NEXT_THROTTLE };
  double damping = solver->damping * knot->seconds;
  to_go->hessian[TURN][TURN] += to_radians(to_radians(damping));
  to_go->hessian[BURN][BURN] += damping;
}

/* Eliminates the inputs one by one, which leaves the outlook of the state under the best of them.
 * Gives the gain that is expected. */
static double choose_inputs(const Task *task, CostToGo *to_go, Knot *knot) {
  double rules[INPUT_COUNT][VARIABLE_COUNT] = {{0}}, expected = 0;
  for (int input = INPUT_COUNT - 1; input >= 0; input--) {
    int pivot = STATE_COUNT + input;
    double curvature = to_go->hessian[pivot][pivot], *rule = rules[input];
    knot->change[input] = 0;
    if (!(curvature > 0) || (input == NEXT_THROTTLE && task->throttle_given))
      continue;
    knot->change[input] = -to_go->gradient[pivot] / curvature;
    expected -= knot->change[input] * to_go->gradient[pivot] / 2;
    for (int j = 0; j < pivot; j++)
      rule[j] = -to_go->hessian[pivot][j] / curvature;
    for (int i = 0; i < pivot; i++) {
      double factor = to_go->hessian[pivot][i];
      to_go->gradient[i] += factor * knot->change[input];
#pragma GCC unroll 12
      for (int j = 0; j < VARIABLE_COUNT; j++)
        to_go->hessian[i][j] += factor * rules[input][j];
    }
  }
  for (int input = 0; input < INPUT_COUNT; input++) {
    memcpy(knot->gain[input], rules[input], sizeof knot->gain[input]);
    for (int earlier = 0; earlier < input; earlier++) {
      double factor = rules[input][STATE_COUNT + earlier];
      knot->change[input] += factor * knot->change[earlier];
      for (int j = 0; j < STATE_COUNT; j++)
        knot->gain[input][j] += factor * knot->gain[earlier][j];
    }
  }
  return expected;
}

typedef struct Step {
  double stretching, expected_gain;
} Step;

/* Leaves the changes and gains in the knots, and the plan's cost in the solver. */
static Step find_step(Solver *solver, const Task *task, Plan *plan) {
  CostToGo to_go = {0};
  Step step = {0};
  solver->cost = 0;
  for (int leg = plan->legs - 1; leg >= 0; leg--) {
    Knot *knot = &plan->knots[leg];
    LegCurve curve = {0};
    Slopes slopes;
    double next[STATE_COUNT];
    solver->cost += lander_cost_of_leg(&solver->costing, plan, leg, &curve);
    for (int i = 0; i < STATE_COUNT; i++) {
      curve.gradient[FAR_END + i] += to_go.gradient[i];
      for (int j = 0; j < STATE_COUNT; j++)
        curve.hessian[FAR_END + i][FAR_END + j] += (to_go.hessian[i][j] + to_go.hessian[j][i]) / 2;
    }
    lander_plan_fly_leg(task, knot, next, slopes);
    pull_back(&curve, slopes, &to_go);
    add_motion_curvature(knot, slopes, curve.gradient + FAR_END, &to_go);
    add_input_costs(solver, knot, &to_go);
    step.expected_gain += choose_inputs(task, &to_go, knot);
  }
  double slope = to_go.gradient[STRETCH], free_seconds = solver->costing.free_seconds;
  if (free_seconds > 0 && slope != 0) {
    double curvature = fabs(to_go.hessian[STRETCH][STRETCH]) + solver->damping * free_seconds;
    step.stretching = clamp(-slope / curvature, -MOST_STRETCHING, MOST_STRETCHING);
    step.expected_gain -= step.stretching * slope / 2;
  }
  return step;
}

static void accept_trial(const Plan *trial, Plan *plan) {
  for (int i = 0; i <= plan->legs; i++) {
    memcpy(plan->knots[i].state, trial->knots[i].state, sizeof plan->knots[i].state);
    memcpy(plan->knots[i].input, trial->knots[i].input, sizeof plan->knots[i].input);
  }
  lander_plan_absorb_stretch(plan);
}

/* Gives whether another step is worth making. */
static bool make_step(Solver *solver, Task *task, Plan *plan, double softness, double stiffening) {
  lander_cost_prepare(&solver->costing, task, plan, softness);
  solver->costing.stiffening = stiffening;
  solver->damping = clamp(solver->damping, LEAST_DAMPING * softness, MOST_DAMPING);
  Step step = find_step(solver, task, plan);
  task->work_left -= plan->legs;
  if (!(solver->cost < INFINITY)) {
    solver->cost = INFINITY;
    return false;
  }
  double share = 1;
  for (int halving = 0; halving < HALVINGS; halving++, share /= 2) {
    lander_plan_fly(task, plan, share, 1 + share * step.stretching, &solver->trial);
    double cost = lander_cost_of_plan(&solver->costing, &solver->trial);
    task->work_left -= plan->legs / 4;
    if (cost <= solver->cost) {
      accept_trial(&solver->trial, plan);
      solver->cost = cost;
      break;
    }
  }
  task->work_left -= solver->costing.edges_seen / EDGES_A_WORK_UNIT;
  /* A full step earns a bolder next one, and a step cut short a more careful one. */
  if (share == 1)
    solver->damping /= 4;
  else if (share < 0.25)
    solver->damping = solver->damping * 4 + softness / 10;
  bool is_settled = step.expected_gain < SETTLED_GAIN * softness * plan->legs && stiffening == 1;
  return !is_settled && solver->damping < MOST_DAMPING;
}

static void improve(Solver *solver, Task *task, Plan *plan, double softness, double stiffening,
                    int steps) {
  for (int i = 0; make_step(solver, task, plan, softness, i ? 1 : stiffening);)
    if (++i >= steps || task->work_left <= 0)
      break;
}

void lander_solver_improve(Solver *solver, Task *task, Plan *plan, double softness, int steps) {
  improve(solver, task, plan, softness, 1, steps);
}

void lander_solver_harden(Solver *solver, Task *task, Plan *plan, double first, double last) {
  solver->damping = 0;
  improve(solver, task, plan, first, 1, STEPS_AT_FIRST);
  for (double softness = first; softness > last && solver->cost < INFINITY;) {
    double before = softness;
    softness = softness * HARDENING < 1.5 * last ? last : softness * HARDENING;
    /* With the old barriers' curvature, the first step lands on the new optimum. */
    improve(solver, task, plan, softness, before / softness, STEPS_AT_EACH);
  }
}

bool lander_solver_is_flyable(const Plan *plan, double softness) {
  static const double LEAST_VIRTUAL = 0.08,
                      VIRTUAL_A_SECOND = 0.15; /* the latter for a softness of 1 */
  return lander_plan_virtual_impulse(plan) <
         LEAST_VIRTUAL + VIRTUAL_A_SECOND * softness * lander_plan_seconds(plan);
}

double lander_solver_score(const Solver *solver, const Plan *plan) {
  static const double UNFLYABLE_PRICE = 2000;
  bool flyable = lander_solver_is_flyable(plan, solver->costing.softness);
  return solver->cost + (flyable ? 0 : UNFLYABLE_PRICE * lander_plan_virtual_impulse(plan));
}
