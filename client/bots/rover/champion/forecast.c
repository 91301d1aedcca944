#include "client/bots/rover/champion/forecast.h"

/* A zone's radius is the catch distance, a margin, and a share of the Martian's freedom. */
static const double EXPECTED_MARGIN = 0.15, EXPECTED_FREEDOM = 0.02, EXPECTED_FADE_S = 0.9;
static const double POSSIBLE_MARGIN = 0.5, POSSIBLE_FREEDOM = 0.25, POSSIBLE_FADE_S = 0.35;
static const double MOST_SPREAD = 3;
/* The wide zone counts for more, the worse the Martian has been foretold. */
static const double POSSIBLE_CHANCE = 0.05, POSSIBLE_PER_MISFIT = 0.1;
static const double FREE_ACCEL = 3;  /* half of how far its acceleration may change */
static const double MOST_STRAY = 15; /* metres, of another plan from the present one */
/* Belief in a habit falls with this power of its misfit, once that is above the usual noise. */
static const double MISFIT_NOISE = 2, BELIEF_POWER = 3;
/* Any Martian may start to chase. So beliefs are raised to the power SUSPICION, which lifts the
 * small ones, and the belief in chasing has a floor. */
static const double SUSPICION = 0.6, LEAST_CHASING = 0.2, LEAST_CHASING_AGAIN = 0.5;
/* One that has ignored the rover for this long is a wanderer, unless it may be guarding home. */
enum { WANDERING_STEPS = 5 };
static const double GUARDED_DISTANCE = 40;
static const double LEAST_BELIEF = 0.02; /* that is worth a forecast */
static const double CATCH_DISTANCE = ROVER_RADIUS + ROVER_MARTIAN_RADIUS,
                    CATCH_DISTANCE_2008 = 0.64;
static const double LONGEST_CATCH_UP_S = 5;

typedef struct Scenario {
  const Martian *martian;
  Habit habit;
  double belief;
  double catch_distance;
  double unseen_s; /* at the start of the plan */
} Scenario;

void forecast_clear(Forecast *forecast) {
  forecast->hunter_count = 0;
  memset(forecast->threat_counts, 0, sizeof forecast->threat_counts);
}

static void advance(Chasers *chasers, const Scenario *scenario, const MartianLimits *limits,
                    const Pose *rover, float lag_s) {
  Target target = {lanes_of(rover->x - lag_s * rover->cosine * rover->speed),
                   lanes_of(rover->y - lag_s * rover->sine * rover->speed),
                   lanes_of(rover->cosine * rover->speed), lanes_of(rover->sine * rover->speed)};
  martian_move(scenario->martian, scenario->habit, chasers, limits, &target, PLAN_STEP_S);
}

/* How far from any forecast a Martian could get in `seconds`. */
static double freedom(const MartianLimits *limits, double speed, double seconds) {
  double swerve = lesser(limits->rot_accel * seconds / 6, limits->hard_turn / 2);
  return (speed * swerve + FREE_ACCEL) * seconds * seconds;
}

static Zone zone_of(double core, double margin, double spread, double chance) {
  double radius = core + margin + lesser(spread, MOST_SPREAD);
  return (Zone){(float)radius, (float)(1 / (radius * radius - core * core)),
                (float)(chance * core / radius)};
}

static Hunter play_out(const Scenario *scenario, const MartianLimits *limits, const Plan *plan) {
  ChaserPose seen = martian_pose(scenario->martian);
  Chasers chasers = chasers_at(&seen);
  double seconds = scenario->unseen_s;
  int whole_steps = (int)(seconds / PLAN_STEP_S + 0.01);
  float lag_s = (float)seconds - (float)whole_steps * PLAN_STEP_S;
  for (int left = whole_steps; left > 0; left--)
    advance(&chasers, scenario, limits, plan->poses, lag_s + (float)left * PLAN_STEP_S);
  Hunter hunter = {chasers_pose(&chasers, 0), .habit = scenario->habit, .lag_s = lag_s};
  double expected = scenario->belief * exp(-seconds / EXPECTED_FADE_S);
  double possible =
      scenario->belief * exp(-seconds / POSSIBLE_FADE_S) *
      (POSSIBLE_CHANCE + POSSIBLE_PER_MISFIT * scenario->martian->misfits[scenario->habit]);
  for (int step = 0; step < FORECAST_STEPS && !plan->poses[step].ended; step++) {
    const Pose *rover = &plan->poses[step];
    ChaserPose from = chasers_pose(&chasers, 0);
    seconds += PLAN_STEP_S;
    advance(&chasers, scenario, limits, rover, lag_s);
    float speed = chasers.speed[0];
    double core = scenario->catch_distance;
    double range = freedom(limits, speed, seconds);
    expected *= exp(-PLAN_STEP_S / EXPECTED_FADE_S);
    possible *= exp(-PLAN_STEP_S / POSSIBLE_FADE_S);
    Zones zones = {zone_of(core, EXPECTED_MARGIN, EXPECTED_FREEDOM * range, expected),
                   zone_of(core, POSSIBLE_MARGIN, POSSIBLE_FREEDOM * range, possible)};
    float move_x = chasers.x[0] - from.x;
    float move_y = chasers.y[0] - from.y;
    hunter.threats[step] = (Threat){from.x + move_x * lag_s / PLAN_STEP_S,
                                    from.y + move_y * lag_s / PLAN_STEP_S, move_x, move_y, zones};
    double gap =
        vec_distance((Vec){from.x, from.y}, (Vec){rover->x, rover->y}) - zones.possible.radius;
    double stray = lesser((rover->speed / 2 + 3) * seconds * seconds, MOST_STRAY);
    hunter.near[step] = gap < stray + (rover->speed + speed) * PLAN_STEP_S;
    if (hunter.near[step]) {
      hunter.steps = step + 1;
      hunter.danger =
          (float)greater(hunter.danger, scenario->belief / ((greater(gap, 0) + 3) * (seconds + 1)));
    }
  }
  return hunter;
}

static void add_threats(Forecast *forecast, const Hunter *hunter) {
  for (int step = 0; step < hunter->steps; step++)
    if (hunter->near[step])
      forecast->threats[step][forecast->threat_counts[step]++] = hunter->threats[step];
}

/* If there is no room, the least dangerous one is left to its single forecast. */
static void add_hunter(Forecast *forecast, const Hunter *hunter) {
  if (forecast->hunter_count < HUNTER_LIMIT) {
    forecast->hunters[forecast->hunter_count++] = *hunter;
    return;
  }
  Hunter *mildest = forecast->hunters;
  for (int i = 1; i < forecast->hunter_count; i++)
    if (forecast->hunters[i].danger < mildest->danger)
      mildest = &forecast->hunters[i];
  add_threats(forecast, mildest->danger < hunter->danger ? mildest : hunter);
  if (mildest->danger < hunter->danger)
    *mildest = *hunter;
}

static double least_chasing(const Martian *martian) {
  if (martian->has_chased)
    return LEAST_CHASING_AGAIN;
  bool wanders = martian->idle_steps > WANDERING_STEPS &&
                 vec_length(martian->body.position) > GUARDED_DISTANCE;
  return wanders ? 0 : LEAST_CHASING;
}

static void weigh_habits(const Martian *martian, bool rules_2008, double beliefs[HABIT_COUNT]) {
  const double *misfits = martian->misfits;
  double chase_misfit =
      rules_2008 ? misfits[HABIT_CHARGE] : lesser(misfits[HABIT_SEEK], misfits[HABIT_INTERCEPT]);
  double odds =
      pow((MISFIT_NOISE + misfits[HABIT_CRUISE]) / (MISFIT_NOISE + chase_misfit), BELIEF_POWER);
  double chasing = greater(odds / (1 + odds), least_chasing(martian));
  beliefs[HABIT_CRUISE] = 1 / (1 + odds);
  if (rules_2008) {
    beliefs[HABIT_CHARGE] = chasing;
  } else {
    beliefs[HABIT_SEEK] = chasing / (1 + exp(martian->leading));
    beliefs[HABIT_INTERCEPT] = chasing - beliefs[HABIT_SEEK];
  }
}

void forecast_make(Forecast *forecast, const Martians *martians, bool rules_2008, Plan *plan,
                   int64_t start_ms) {
  forecast->limits = martians->limits;
  for (const Martian *martian = martians->tracks; martian < martians->tracks + martians->count;
       martian++) {
    double beliefs[HABIT_COUNT] = {0};
    weigh_habits(martian, rules_2008, beliefs);
    for (Habit habit = 0; habit < HABIT_COUNT; habit++) {
      if (beliefs[habit] < LEAST_BELIEF)
        continue;
      Scenario scenario = {
          martian, habit, pow(beliefs[habit], SUSPICION),
          rules_2008 ? CATCH_DISTANCE_2008 : CATCH_DISTANCE,
          clamp((double)(start_ms - martian->seen_ms) / 1000, 0, LONGEST_CATCH_UP_S)};
      Hunter hunter = play_out(&scenario, &forecast->limits, plan);
      if (habit != HABIT_CRUISE && hunter.steps)
        add_hunter(forecast, &hunter);
      else
        add_threats(forecast, &hunter);
    }
  }
  for (int i = 0; i < forecast->hunter_count; i++)
    plan->poses->hunters[i] = forecast->hunters[i].start;
}
