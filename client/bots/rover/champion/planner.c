#include "client/bots/rover/champion/planner.h"

#include "client/bots/rover/champion/dodge.h"
#include "client/bots/rover/champion/polish.h"
#include "client/bots/rover/champion/refine.h"

/* A new plan covers the time to stop, and this many quarter turns. It is lengthened by each search,
 * or when this many of its steps are used up. */
static const double QUARTER_TURNS = 3.8;
enum { LEAST_STEPS = 85, MOST_STEPS = 156, SPARE_STEPS = 20 };
/* The widths are for the shortest plans, without Martians. */
enum { SEARCH_PERIOD_MS = 300, USUAL_WIDTH = 72, WIDE_WIDTH = 150, LEAST_WIDTH = 16 };
static const double THREAT_WORK = 0.1, HUNTER_WORK = 0.8; /* of a step without them */
/* Branches off a refined plan nearly always beat a rough route that might refine to a better one.
 * So this share of the searches starts afresh. */
static const double FRESH_SHARE = 0.4;
/* A rough plan is worth refining if it is worse than the known one by at most these seconds, and
 * this share of what that one loses against full throttle along the shortest way. */
static const float SLACK_S = 0.15F, SLACK_SHARE = 0.5F;
/* Rounds of refining and of polishing. */
typedef struct Rounds {
  int refining, polishing;
} Rounds;
static const Rounds USUAL_ROUNDS = {6, 6}, ROUTE_ROUNDS = {25, 4}, DODGE_ROUNDS = {5, 6};
/* A plan that has got this much worse calls for a search at once, or for a wide one. */
static const float SEARCH_LOSS_S = 0.3F, WIDE_SEARCH_LOSS_S = 1;
/* A plan with this chance of capture calls for a dodge. */
static const float HUNTED_CHANCE = 0.005F;
enum { MANOEUVRE_ROUNDS = 24, HUNTED_POLISHING_ROUNDS = 32 };

int planner_steps(const Handling *handling) {
  double stopping_s = handling->max_speed / (handling->brake + handling->accel / 3);
  double turning_s = M_PI_2 / handling->hard_turn + handling->hard_turn / handling->rot_accel;
  return (int)(clamp(greater(stopping_s, QUARTER_TURNS * turning_s) / PLAN_STEP_S, LEAST_STEPS,
                     MOST_STEPS));
}

static Pose pose_of(const RoverBody *body, float near_heading) {
  double turn = to_radians(wrap_degrees(body->heading - to_degrees(near_heading)));
  return (Pose){.x = (float)body->position.x,
                .y = (float)body->position.y,
                .cosine = (float)body->direction.x,
                .sine = (float)body->direction.y,
                .heading = near_heading + (float)turn,
                .turn_rate = (float)to_radians(body->turn_rate),
                .speed = (float)body->speed};
}

/* `poses` are what is left of the last plan. */
static void find_revealing_steps(Problem *problem, const Pose *poses, int steps) {
  const Ground *ground = problem->ground;
  double to_unseen = INFINITY;
  for (int step = steps - 1; step >= 0; step--) {
    const Pose *pose = &poses[step + 1];
    if (!pose->ended && !ground->seen[grid_index(&ground->grid, (Vec){pose->x, pose->y})])
      to_unseen = 0;
    problem->revealing[step] = to_unseen < problem->handling.sight + ground->grid.cell;
    to_unseen += pose->speed * PLAN_STEP_S;
  }
}

void planner_shift(Planner *planner, Problem *problem, const RoverOutlook *outlook) {
  Plan *plan = &planner->plan;
  int64_t passed = (outlook->time_ms - planner->start_ms + PLAN_STEP_MS / 2) / PLAN_STEP_MS;
  planner->has_plan &= passed >= 0 && passed < plan->steps;
  if (planner->has_plan) {
    planner->expected = plan->value - (float)(outlook->time_ms - planner->start_ms) / 1000;
    plan->poses[0] = pose_of(&outlook->body, plan->poses[passed].heading);
    plan->steps -= (int)passed;
    find_revealing_steps(problem, plan->poses + passed, plan->steps);
    memmove(plan->moves, plan->moves + passed, (size_t)plan->steps * sizeof(Move));
  } else {
    plan->poses[0] = pose_of(&outlook->body, 0);
    plan->steps = 0;
    planner->expected = 0;
  }
  planner->start_ms = outlook->time_ms;
  rollout_follow(plan, problem, 0);
  if (plan->steps < problem->steps - SPARE_STEPS)
    rollout_extend(plan, problem, plan->steps);
}

static bool refine_if_better(Plan *plan, const Problem *problem, int first, int rounds) {
  Plan refined = *plan;
  refine_plan(&refined, problem, first, rounds);
  if (!(refined.value < plan->value))
    return false;
  *plan = refined;
  return true;
}

static void improve(Planner *planner, Plan *plan, const Problem *problem, Rounds rounds) {
  /* Refining would undo a dodge, but can still better what follows it. */
  if (!refine_if_better(plan, problem, 0, rounds.refining) &&
      plan->poses[FORECAST_STEPS].capture > 0)
    refine_if_better(plan, problem, FORECAST_STEPS, rounds.refining);
  polish_plan(plan, problem, rounds.polishing, &planner->random);
}

/* With the risks of the whole plan, but the time home as it looks after `steps`. */
static float value_after(const Plan *plan, const Problem *problem, int steps) {
  Rollout rollout;
  rollout_place(&rollout, problem, &plan->poses[steps]);
  rollout.cost = lanes_of(plan->poses[plan->steps].cost);
  return rollout_value(&rollout, problem, steps)[0];
}

/* The time home is an underestimate, so a plan that stops sooner must not gain by that. */
static void adopt_if_better(Planner *planner, const Problem *problem, const Plan *found) {
  const Plan *plan = &planner->plan;
  int steps = found->steps < plan->steps ? found->steps : plan->steps;
  bool ends = found->poses[found->steps].ended || plan->poses[plan->steps].ended;
  if (ends ? found->value < plan->value
           : value_after(found, problem, steps) < value_after(plan, problem, steps))
    planner->plan = *found;
}

void planner_search(Planner *planner, const Problem *problem, int width, int refining_rounds) {
  Plan *plan = &planner->plan;
  rollout_extend(plan, problem, plan->steps);
  Rollout start;
  rollout_place(&start, problem, plan->poses);
  float loss = fmaxf(plan->value - rollout_value(&start, problem, 0)[0], 0);
  BeamQuery query = {plan,
                     .fresh = random_uniform(&planner->random, 0, 1) < FRESH_SHARE &&
                              loss < problem->death_s,
                     .bound = plan->value + SLACK_S + SLACK_SHARE * loss, .width = width};
  Plan found;
  if (!beam_search(planner->beam, problem, query, &planner->random, &found))
    return;
  improve(planner, &found, problem, (Rounds){refining_rounds, ROUTE_ROUNDS.polishing});
  adopt_if_better(planner, problem, &found);
}

/* Long plans and Martians make each node dearer, so the search gets narrower. */
static void search(Planner *planner, const Problem *problem, int width) {
  const Forecast *forecast = problem->forecast;
  double work = problem->steps;
  for (int step = 0; step < FORECAST_STEPS; step++)
    work += THREAT_WORK * forecast->threat_counts[step] + HUNTER_WORK * forecast->hunter_count;
  planner->search_ms = planner->start_ms;
  planner_search(planner, problem, (int)greater(width * LEAST_STEPS / work, LEAST_WIDTH),
                 ROUTE_ROUNDS.refining);
}

static void dodge(Planner *planner, const Problem *problem) {
  Plan found;
  dodge_search(problem, &planner->plan, MANOEUVRE_ROUNDS, &planner->random, &found);
  refine_if_better(&found, problem, FORECAST_STEPS, DODGE_ROUNDS.refining);
  polish_plan(&found, problem, DODGE_ROUNDS.polishing, &planner->random);
  adopt_if_better(planner, problem, &found);
  polish_plan(&planner->plan, problem, HUNTED_POLISHING_ROUNDS, &planner->random);
}

static double earliest_ms(const Planner *planner) {
  const Plan *plan = &planner->plan;
  for (int step = 0; step < plan->steps; step++)
    if (plan->poses[step + 1].ended)
      return (double)(planner->start_ms + step * PLAN_STEP_MS);
  return (double)planner->start_ms + 1000 * (plan->value - plan->poses[plan->steps].cost);
}

void planner_improve(Planner *planner, const Problem *problem, bool busy) {
  Plan *plan = &planner->plan;
  improve(planner, plan, problem, USUAL_ROUNDS);
  bool due = planner->start_ms >= planner->search_ms + SEARCH_PERIOD_MS;
  bool hunted = plan->poses[FORECAST_STEPS].capture > HUNTED_CHANCE;
  if (planner->has_plan && planner->needs_wide_search && !busy && !hunted)
    search(planner, problem, WIDE_WIDTH);
  else if (!planner->has_plan || (due && !busy) || plan->value > planner->expected + SEARCH_LOSS_S)
    search(planner, problem, USUAL_WIDTH);
  if (plan->poses[FORECAST_STEPS].capture > HUNTED_CHANCE)
    dodge(planner, problem);
  planner->needs_wide_search = (planner->needs_wide_search && (busy || hunted)) ||
                               plan->value > planner->expected + WIDE_SEARCH_LOSS_S;
  planner->has_plan = true;
  planner->earliest_ms = earliest_ms(planner);
}
