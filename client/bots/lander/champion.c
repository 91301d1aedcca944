/* The champion's work at each step; bots.h has the whole method. The plan is moved to the rocket's
 * real state, and improved under the newest estimates. A plan that needs virtual force again is
 * replaced by a new search, unless the rocket is about to land safely anyway. A plan in whole
 * numbers is followed as it is, unless a late reply takes the rocket off it.
 *
 * An engine of hundreds of times the weight would turn the least error of tilt into a crash, so
 * plans use only a part of its power. Effort is counted in legs solved and never by the clock, so
 * lockstep results repeat. */
#include "client/bots/lander/bots.h"
#include "client/bots/lander/executor.h"
#include "client/bots/lander/integer_plan.h"
#include "client/bots/lander/search.h"
#include "client/runtime/draw.h"
#include "common/base/alloc.h"

/* Work is in legs solved, which take about 1 µs each. */
enum {
  FIRST_WORK = 200000, /* before the flight, where the physics is told */
  TURN_WORK = 18000,   /* for each step */
  STEPS_A_TURN = 2,    /* of the solver */
  STEPS_IN_TROUBLE = 12,
};

static const double CALM_SOFTNESS = 0.002, WINDY_SOFTNESS = 0.01;
static const double SEARCH_PAUSE_S = 2; /* the least time between two searches */

typedef struct Champion {
  LanderExecutor executor;
  Solver solver;
  Plan plan, candidate;
  bool planned, touching_down;
  int64_t plan_step, search_step;
  int searches;
  double useful_power;
  IntegerPlan integer_plan;
  bool has_integer_plan;
  int64_t integer_plan_step;
} Champion;

/* Plans are made for a rocket whose full power is the useful one. */
static LanderPhysics derated(LanderPhysics physics, double useful_power) {
  double share = useful_power / physics.most_power;
  physics.thrust *= share;
  physics.fuel_flow *= share;
  physics.most_power = useful_power;
  return physics;
}

static Task task_at(const Champion *champion, int ahead, int64_t work) {
  const LanderExecutor *executor = &champion->executor;
  int64_t flown_ms = (executor->step + ahead) * executor->mission.step_ms;
  return (Task){.mission = &executor->mission,
                .physics = derated(executor->estimator.physics, champion->useful_power),
                .start = lander_executor_outlook(executor, ahead),
                .seconds_left = (double)(executor->mission.time_limit_ms - flown_ms) / 1000,
                .work_left = work};
}

static double softness_for(const Task *task) {
  static const double WINDY_DRAG = 1e-4;
  double windiness =
      task->physics.drag / lander_mass(&task->physics, task->start.fuel) / WINDY_DRAG;
  return CALM_SOFTNESS + (WINDY_SOFTNESS - CALM_SOFTNESS) * lesser(windiness, 1);
}

static void follow_wrap(const Task *task, Plan *plan) {
  double lap = lander_lap(&task->physics);
  if (lap <= 0)
    return;
  double shift = lap * round((task->start.position.x - plan->knots[0].state[AT_X]) / lap);
  plan->pad.left += shift;
  plan->pad.right += shift;
  for (int i = 0; i <= plan->legs; i++)
    plan->knots[i].state[AT_X] += shift;
}

/* Moves the plan to the task's start: by feedback or by virtual force, whichever costs less. */
static void update_plan(Champion *champion, Task *task, int64_t step) {
  Plan *plan = &champion->plan;
  Solver *solver = &champion->solver;
  int64_t passed = step - champion->plan_step;
  champion->plan_step = step;
  if (!lander_plan_advance(task, plan,
                           passed < LANDER_STEP_LIMIT ? (int)passed : LANDER_STEP_LIMIT)) {
    champion->planned = false;
    champion->touching_down = true;
    return;
  }
  follow_wrap(task, plan);
  double softness = softness_for(task);
  lander_plan_copy(&champion->candidate, plan);
  lander_plan_track(task, &champion->candidate);
  lander_plan_fly(task, plan, 0, 1, plan);
  lander_cost_prepare(&solver->costing, task, plan, softness);
  if (!(lander_cost_of_plan(&solver->costing, plan) <=
        lander_cost_of_plan(&solver->costing, &champion->candidate)))
    lander_plan_copy(plan, &champion->candidate);
  lander_solver_improve(solver, task, plan, softness, STEPS_A_TURN);
  if (!lander_solver_is_flyable(plan, softness))
    lander_solver_improve(solver, task, plan, softness, STEPS_IN_TROUBLE);
  /* Absurd telemetry can throw a plan beyond all numbers. */
  champion->planned = isfinite(vec_length(knot_position(&plan->knots[plan->legs])));
}

static bool wants_search(const Champion *champion, const Task *task, int64_t step) {
  double waited = (double)(step - champion->search_step) * lander_step_seconds(task->mission);
  if (!champion->searches)
    return true;
  if (champion->touching_down || waited < SEARCH_PAUSE_S)
    return false;
  /* The first search knew little of the mass and the air. */
  bool first_was_blind = champion->searches == 1 && !task->mission->disclosed;
  return first_was_blind || !champion->planned || !(champion->solver.cost < INFINITY) ||
         !lander_solver_is_flyable(&champion->plan, softness_for(task));
}

static void search(Champion *champion, Task *task, int64_t step) {
  double cost =
      champion->planned ? lander_solver_score(&champion->solver, &champion->plan) : INFINITY;
  champion->searches++;
  champion->search_step = step;
  if (lander_search(&champion->solver, task, softness_for(task), &champion->candidate) < cost) {
    lander_plan_copy(&champion->plan, &champion->candidate);
    champion->planned = true;
    champion->plan_step = step;
  }
}

static bool follows_integer_plan(const Champion *champion, const Task *task, int64_t step) {
  const IntegerPlan *integer_plan = &champion->integer_plan;
  int64_t index = step - champion->integer_plan_step;
  if (!champion->has_integer_plan || index < 0)
    return false;
  if (index >= integer_plan->steps)
    return true;
  const LanderState *expected = &integer_plan->states[index], *state = &task->start;
  double drift = vec_distance(expected->position, state->position) +
                 vec_distance(expected->velocity, state->velocity);
  return drift < 1e-6 && expected->controls.tilt == state->controls.tilt &&
         expected->controls.power == state->controls.power;
}

static void forget_plans(Champion *champion) {
  champion->planned = champion->has_integer_plan = champion->touching_down = false;
  champion->plan_step = champion->searches = 0;
}

static LanderControls steer(void *context, const LanderState *state, int64_t step) {
  const Champion *champion = context;
  const LanderMission *mission = &champion->executor.mission;
  if (champion->has_integer_plan &&
      step - champion->integer_plan_step < champion->integer_plan.steps)
    return champion->integer_plan.controls[step - champion->integer_plan_step];
  double seconds = (double)(step + 1 - champion->plan_step) * lander_step_seconds(mission);
  if (champion->has_integer_plan || !champion->planned ||
      seconds > lander_plan_seconds(&champion->plan))
    return lander_executor_settle(&champion->executor, state);
  double wanted[STATE_COUNT];
  lander_plan_sample(&champion->plan, seconds, wanted);
  if (seconds >
      lander_plan_seconds(&champion->plan) - champion->plan.knots[champion->plan.legs - 1].seconds)
    wanted[TILT] = clamp(wanted[TILT], -mission->limits.tilt / 2, mission->limits.tilt / 2);
  return (LanderControls){wanted[TILT], wanted[THROTTLE] * champion->useful_power};
}

static LanderControls settle(void *executor, const LanderState *state, int64_t step) {
  (void)step;
  return lander_executor_settle(executor, state);
}

/* Just above the pad a sound plan may look broken, and a search would find only a hop. So the
 * rest of the plan, and else a plain descent, are first tried by the game's own rules. */
static bool comes_down_anyway(Champion *champion, int ahead) {
  LanderExecutor *executor = &champion->executor;
  if (!champion->searches || executor->mission.whole_numbers)
    return false;
  if (champion->planned && lander_executor_would_land(executor, ahead, steer, champion))
    return true;
  if (!lander_executor_would_land(executor, ahead, settle, executor))
    return false;
  champion->planned = false;
  return champion->touching_down = true;
}

static void think(Champion *champion, int ahead, int64_t work) {
  int64_t step = champion->executor.step + ahead;
  const LanderExecutor *executor = &champion->executor;
  if (!champion->searches)
    champion->useful_power =
        lander_useful_power(&executor->estimator.physics, &executor->mission, &executor->state);
  Task task = task_at(champion, ahead, work);
  if (follows_integer_plan(champion, &task, step))
    return;
  if (champion->has_integer_plan)
    forget_plans(champion);
  if (champion->planned)
    update_plan(champion, &task, step);
  if (wants_search(champion, &task, step) && !comes_down_anyway(champion, ahead))
    search(champion, &task, step);
  if (champion->planned && task.mission->whole_numbers) {
    champion->has_integer_plan = lander_integer_plan_find(&champion->solver, &task, &champion->plan,
                                                          &champion->integer_plan);
    champion->integer_plan_step = step;
  }
}

static void draw_intent(const Champion *champion, Link *link) {
  Vec points[LEG_LIMIT + 1];
  size_t count = 0;
  int64_t flown = champion->executor.step - champion->integer_plan_step;
  if (champion->has_integer_plan)
    for (int64_t i = flown > 0 ? flown : 0; i <= champion->integer_plan.steps; i++)
      points[count++] = champion->integer_plan.states[i].position;
  else if (champion->planned)
    for (int i = 0; i <= champion->plan.legs; i++)
      points[count++] = lander_to_scene(champion->executor.mission.physics.radius,
                                        knot_position(&champion->plan.knots[i]));
  if (count > 1)
    draw_line(link, "7dffc4b0", points, count);
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  Champion *champion = bot;
  LanderExecutor *executor = &champion->executor;
  LanderEvent event = lander_executor_receive(executor, message, link, error);
  if (event == EVENT_MISSION) {
    forget_plans(champion);
    if (executor->mission.disclosed)
      think(champion, 0, FIRST_WORK);
    /* Sent during the countdown, the first steps cannot be late. */
    if (executor->mission.disclosed && !link->lockstep)
      lander_executor_fly(executor, 0, steer, champion, link);
  } else if (event == EVENT_DECIDE) {
    /* What has been decided stays so, also when the lead has shrunk. */
    int64_t decided =
        champion->has_integer_plan ? champion->integer_plan_step : champion->plan_step;
    int ahead = decided - executor->step > executor->lead ? (int)(decided - executor->step)
                                                          : executor->lead;
    think(champion, ahead, TURN_WORK);
    lander_executor_fly(executor, ahead, steer, champion, link);
    if (link->drawing)
      draw_intent(champion, link);
  }
  return event != EVENT_ERROR;
}

static void *create(void) {
  return NEW(Champion, 1);
}

static void destroy(void *bot) {
  lander_executor_free(&((Champion *)bot)->executor);
  free(bot);
}

const Strategy lander_champion = {"champion", "plans the whole descent for the map's goal", create,
                                  receive, destroy};
