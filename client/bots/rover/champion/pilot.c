#include "client/bots/rover/champion/pilot.h"

#include "client/bots/rover/champion/dodge.h"
#include "client/bots/rover/champion/polish.h"

/* A plan covers this share of the time to stop, and this many quarter turns. */
static const double STOPPING_SHARE = 0.8, QUARTER_TURNS = 2.9;
enum { LEAST_STEPS = 65, MOST_STEPS = 120 };
enum { SEARCH_PERIOD_MS = 300, USUAL_WIDTH = 32, ALARMED_WIDTH = 90 };
static const double THREAT_WORK = 0.08, HUNTER_WORK = 0.3; /* of a step without them */
enum { POLISH_ROUNDS = 18, NEW_PLAN_POLISH_ROUNDS = 12 };
/* A plan that has got this much worse calls for a search at once, or for a wide one. */
static const float SURPRISE_S = 0.3F, ALARM_S = 1;
/* A plan with this chance of capture calls for a dodge. */
static const float HUNTED_CHANCE = 0.005F;
enum { DODGE_ROUNDS = 40 };

int pilot_steps(const Handling *handling) {
  double stopping_s = handling->max_speed / (handling->brake + handling->accel / 3);
  double turning_s = M_PI_2 / handling->hard_turn + handling->hard_turn / handling->rot_accel;
  double seconds = greater(STOPPING_SHARE * stopping_s, QUARTER_TURNS * turning_s);
  return (int)clamp(seconds / PLAN_STEP_S, LEAST_STEPS, MOST_STEPS);
}

static Pose pose_of(const RoverBody *body, float near_heading) {
  double turn = to_radians(wrap_degrees(body->heading - to_degrees(near_heading)));
  return (Pose){.x = (float)body->position.x,
                .y = (float)body->position.y,
                .cosine = (float)body->direction.x,
                .sine = (float)body->direction.y,
                .heading = near_heading + (float)turn,
                .turn_rate = (float)to_radians(body->turn_rate),
                .speed = (float)body->speed,
                .approach_speed = (float)body->speed};
}

void pilot_carry_on(Pilot *pilot, const Course *course, const RoverOutlook *outlook) {
  Plan *plan = &pilot->plan;
  int64_t passed = (outlook->time_ms - pilot->start_ms + PLAN_STEP_MS / 2) / PLAN_STEP_MS;
  pilot->has_plan &= passed >= 0 && passed < pilot->steps;
  if (pilot->has_plan) {
    Move last = plan->moves[pilot->steps - 1];
    const Pose *end = &plan->poses[pilot->steps];
    if (!end->ended)
      last.heading = fleet_homeward(course, end);
    pilot->expected = plan->value - (float)(outlook->time_ms - pilot->start_ms) / 1000;
    plan->poses[0] = pose_of(&outlook->body, plan->poses[passed].heading);
    for (int step = 0; step < PLAN_STEP_LIMIT; step++)
      plan->moves[step] = step + passed < pilot->steps ? plan->moves[step + passed] : last;
  } else {
    plan->poses[0] = pose_of(&outlook->body, 0);
    Move homeward = {fleet_homeward(course, plan->poses), PEDAL_ACCELERATE};
    for (int step = 0; step < PLAN_STEP_LIMIT; step++)
      plan->moves[step] = homeward;
    pilot->expected = 0;
  }
  pilot->steps = course->steps;
  pilot->start_ms = outlook->time_ms;
  fleet_follow(plan, course, 0);
}

static void adopt_if_better(Pilot *pilot, const Course *course, Plan *found) {
  polish_plan(found, course, NEW_PLAN_POLISH_ROUNDS, &pilot->random);
  if (found->value < pilot->plan.value)
    pilot->plan = *found;
}

static void search(Pilot *pilot, const Course *course, int width) {
  Plan found;
  if (beam_search(pilot->beam, course, &pilot->plan, width, &pilot->random, &found))
    adopt_if_better(pilot, course, &found);
}

static void dodge(Pilot *pilot, const Course *course) {
  Plan found;
  dodge_search(course, &pilot->plan, DODGE_ROUNDS, &pilot->random, &found);
  adopt_if_better(pilot, course, &found);
}

/* Long plans and Martians make each node dearer, so the widest search gets narrower. */
static int alarmed_width(const Course *course) {
  const Forecast *forecast = course->forecast;
  double work = course->steps;
  for (int step = 0; step < FORECAST_STEPS; step++)
    work += THREAT_WORK * forecast->threat_counts[step] + HUNTER_WORK * forecast->hunter_count;
  return (int)clamp(ALARMED_WIDTH * LEAST_STEPS / work, USUAL_WIDTH, BEAM_WIDTH_LIMIT);
}

static double earliest_ms(const Pilot *pilot) {
  const Plan *plan = &pilot->plan;
  for (int step = 0; step < pilot->steps; step++)
    if (plan->poses[step + 1].ended)
      return (double)(pilot->start_ms + step * PLAN_STEP_MS);
  return (double)pilot->start_ms + 1000 * (plan->value - plan->poses[pilot->steps].cost);
}

void pilot_improve(Pilot *pilot, const Course *course, bool busy) {
  Plan *plan = &pilot->plan;
  polish_plan(plan, course, POLISH_ROUNDS, &pilot->random);
  bool due = pilot->start_ms >= pilot->search_ms + SEARCH_PERIOD_MS;
  if (!pilot->has_plan || (due && !busy) || plan->value > pilot->expected + SURPRISE_S) {
    pilot->search_ms = pilot->start_ms;
    search(pilot, course, USUAL_WIDTH);
  }
  bool hunted = plan->poses[FORECAST_STEPS].capture > HUNTED_CHANCE;
  if (hunted)
    dodge(pilot, course);
  pilot->alarmed |= plan->value > pilot->expected + ALARM_S;
  if (pilot->alarmed && pilot->has_plan && !busy && !hunted) {
    search(pilot, course, alarmed_width(course));
    pilot->alarmed = false;
  }
  pilot->has_plan = true;
  pilot->earliest_ms = earliest_ms(pilot);
}
