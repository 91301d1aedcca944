#include "client/bots/rover/champion/pilot.h"

#include "client/bots/rover/champion/dodge.h"
#include "client/bots/rover/champion/polish.h"
#include "client/bots/rover/champion/refine.h"

/* A new plan covers the time to stop, and this many quarter turns. It is lengthened by each search,
 * or when this many of its steps are used up. */
static const double QUARTER_TURNS = 3.8;
enum { LEAST_STEPS = 85, MOST_STEPS = 156, SPARE_STEPS = 20 };
/* The widths are for the shortest plans, without Martians. */
enum { SEARCH_PERIOD_MS = 300, USUAL_WIDTH = 72, ALARMED_WIDTH = 150, LEAST_WIDTH = 16 };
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
static const float SURPRISE_S = 0.3F, ALARM_S = 1;
/* A plan with this chance of capture calls for a dodge. */
static const float HUNTED_CHANCE = 0.005F;
enum { MANOEUVRE_ROUNDS = 24, HUNTED_POLISHING_ROUNDS = 32 };

int pilot_steps(const Handling *handling) {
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
static void find_revealing_steps(Course *course, const Pose *poses, int steps) {
  const Ground *ground = course->ground;
  double to_unseen = INFINITY;
  for (int step = steps - 1; step >= 0; step--) {
    const Pose *pose = &poses[step + 1];
    if (!pose->ended && !ground->seen[grid_index(&ground->grid, (Vec){pose->x, pose->y})])
      to_unseen = 0;
    course->revealing[step] = to_unseen < course->handling.sight + ground->grid.cell;
    to_unseen += pose->speed * PLAN_STEP_S;
  }
}

void pilot_carry_on(Pilot *pilot, Course *course, const RoverOutlook *outlook) {
  Plan *plan = &pilot->plan;
  int64_t passed = (outlook->time_ms - pilot->start_ms + PLAN_STEP_MS / 2) / PLAN_STEP_MS;
  pilot->has_plan &= passed >= 0 && passed < plan->steps;
  if (pilot->has_plan) {
    pilot->expected = plan->value - (float)(outlook->time_ms - pilot->start_ms) / 1000;
    plan->poses[0] = pose_of(&outlook->body, plan->poses[passed].heading);
    plan->steps -= (int)passed;
    find_revealing_steps(course, plan->poses + passed, plan->steps);
    memmove(plan->moves, plan->moves + passed, (size_t)plan->steps * sizeof(Move));
  } else {
    plan->poses[0] = pose_of(&outlook->body, 0);
    plan->steps = 0;
    pilot->expected = 0;
  }
  pilot->start_ms = outlook->time_ms;
  fleet_follow(plan, course, 0);
  if (plan->steps < course->steps - SPARE_STEPS)
    fleet_extend(plan, course, plan->steps);
}

static bool refine_if_better(Plan *plan, const Course *course, int first, int rounds) {
  Plan refined = *plan;
  refine_plan(&refined, course, first, rounds);
  if (!(refined.value < plan->value))
    return false;
  *plan = refined;
  return true;
}

static void improve(Pilot *pilot, Plan *plan, const Course *course, Rounds rounds) {
  /* Refining would undo a dodge, but can still better what follows it. */
  if (!refine_if_better(plan, course, 0, rounds.refining) &&
      plan->poses[FORECAST_STEPS].capture > 0)
    refine_if_better(plan, course, FORECAST_STEPS, rounds.refining);
  polish_plan(plan, course, rounds.polishing, &pilot->random);
}

/* With the risks of the whole plan, but the time home as it looks after `steps`. */
static float value_after(const Plan *plan, const Course *course, int steps) {
  Fleet fleet;
  fleet_place(&fleet, course, &plan->poses[steps]);
  fleet.cost = lanes_of(plan->poses[plan->steps].cost);
  return fleet_value(&fleet, course, steps)[0];
}

/* The time home is an underestimate, so a plan that stops sooner must not gain by that. */
static void adopt_if_better(Pilot *pilot, const Course *course, const Plan *found) {
  const Plan *plan = &pilot->plan;
  int steps = found->steps < plan->steps ? found->steps : plan->steps;
  bool ends = found->poses[found->steps].ended || plan->poses[plan->steps].ended;
  if (ends ? found->value < plan->value
           : value_after(found, course, steps) < value_after(plan, course, steps))
    pilot->plan = *found;
}

void pilot_search(Pilot *pilot, const Course *course, int width, int refining_rounds) {
  Plan *plan = &pilot->plan;
  fleet_extend(plan, course, plan->steps);
  Fleet start;
  fleet_place(&start, course, plan->poses);
  float loss = fmaxf(plan->value - fleet_value(&start, course, 0)[0], 0);
  BeamQuery query = {
      plan, .fresh = random_uniform(&pilot->random, 0, 1) < FRESH_SHARE && loss < course->death_s,
      .bound = plan->value + SLACK_S + SLACK_SHARE * loss, .width = width};
  Plan found;
  if (!beam_search(pilot->beam, course, query, &pilot->random, &found))
    return;
  improve(pilot, &found, course, (Rounds){refining_rounds, ROUTE_ROUNDS.polishing});
  adopt_if_better(pilot, course, &found);
}

/* Long plans and Martians make each node dearer, so the search gets narrower. */
static void search(Pilot *pilot, const Course *course, int width) {
  const Forecast *forecast = course->forecast;
  double work = course->steps;
  for (int step = 0; step < FORECAST_STEPS; step++)
    work += THREAT_WORK * forecast->threat_counts[step] + HUNTER_WORK * forecast->hunter_count;
  pilot->search_ms = pilot->start_ms;
  pilot_search(pilot, course, (int)greater(width * LEAST_STEPS / work, LEAST_WIDTH),
               ROUTE_ROUNDS.refining);
}

static void dodge(Pilot *pilot, const Course *course) {
  Plan found;
  dodge_search(course, &pilot->plan, MANOEUVRE_ROUNDS, &pilot->random, &found);
  refine_if_better(&found, course, FORECAST_STEPS, DODGE_ROUNDS.refining);
  polish_plan(&found, course, DODGE_ROUNDS.polishing, &pilot->random);
  adopt_if_better(pilot, course, &found);
  polish_plan(&pilot->plan, course, HUNTED_POLISHING_ROUNDS, &pilot->random);
}

static double earliest_ms(const Pilot *pilot) {
  const Plan *plan = &pilot->plan;
  for (int step = 0; step < plan->steps; step++)
    if (plan->poses[step + 1].ended)
      return (double)(pilot->start_ms + step * PLAN_STEP_MS);
  return (double)pilot->start_ms + 1000 * (plan->value - plan->poses[plan->steps].cost);
}

void pilot_improve(Pilot *pilot, const Course *course, bool busy) {
  Plan *plan = &pilot->plan;
  improve(pilot, plan, course, USUAL_ROUNDS);
  bool due = pilot->start_ms >= pilot->search_ms + SEARCH_PERIOD_MS;
  bool hunted = plan->poses[FORECAST_STEPS].capture > HUNTED_CHANCE;
  if (pilot->has_plan && pilot->alarmed && !busy && !hunted)
    search(pilot, course, ALARMED_WIDTH);
  else if (!pilot->has_plan || (due && !busy) || plan->value > pilot->expected + SURPRISE_S)
    search(pilot, course, USUAL_WIDTH);
  if (plan->poses[FORECAST_STEPS].capture > HUNTED_CHANCE)
    dodge(pilot, course);
  pilot->alarmed = (pilot->alarmed && (busy || hunted)) || plan->value > pilot->expected + ALARM_S;
  pilot->has_plan = true;
  pilot->earliest_ms = earliest_ms(pilot);
}
