/* `soonest`: James McNeill's method of a tilted burn to stop sideways, a coast, and a vertical
 * burn. It takes the ground below for a level plain, and comes down wherever that leads.
 *
 * With thrust acceleration a, gravity g, height h and k = a - g, the vertical burn must start at a
 * height of vy² / 2k. The first burn is tilted as far as it can be while still ending at or above
 * that height. With u = tan(tilt / 2), that is the larger root of
 *
 *   A u² - 2 B u - C = 0    A = (a + g) vx² / 2a    B = vy |vx|    C = 2 k h - vy² + k vx² / 2a
 *
 * If there is no root below 1, the burn is level. If that burn would end rising, it grazes the
 * ground instead, at cos(tilt) = (g + vy² / 2h) / a, and keeps that tilt to its end. Otherwise the
 * bot solves anew at each step. common/games/lander/soonest.c has these formulas.
 *
 * Turning upright from a tilt t, at w radians a second, removes a (1 - cos t) / w of horizontal
 * speed. So the turn starts when just that much is left. */
#include "common/games/lander/soonest.h"
#include "client/bots/lander/bots.h"
#include "client/bots/lander/executor.h"
#include "common/base/alloc.h"

/* The share of full thrust that is counted on for the vertical burn, in calm air and in wind. */
static const double CALM_BRAKING = 0.99, WINDY_BRAKING = 0.93;

typedef struct Soonest {
  LanderExecutor executor;
  double graze_degrees; /* the tilt of a grazing burn, which is kept to its end; else 0 */
} Soonest;

typedef struct Situation {
  double push, gravity, height;
} Situation;

static Situation size_up(const LanderExecutor *executor, const LanderState *state) {
  const LanderPhysics *physics = &executor->estimator.physics;
  double floor_y = lander_ground_below(&executor->mission.ground, state->position);
  return (Situation){lander_full_push(physics, state->fuel),
                     lander_felt_gravity(physics, floor_y, 0), state->position.y - floor_y};
}

static double braking_push(const LanderPhysics *physics, Situation now) {
  double share = physics->drag > 1e-5 * physics->dry_mass ? WINDY_BRAKING : CALM_BRAKING;
  return now.gravity + (now.push - now.gravity) * share * share;
}

static SoonestBurn first_burn(const LanderExecutor *executor, const LanderState *state,
                              Situation now) {
  const LanderPhysics *physics = &executor->estimator.physics;
  /* The height held back covers the thrust that the vertical burn does not count on, and a step
   * of delay. */
  double fall = state->velocity.y;
  double held_back =
      lander_braking_height(braking_push(physics, now), now.gravity, fall) -
      lander_braking_height(now.push, now.gravity, fall) +
      executor->mission.limits.vertical_speed * lander_step_seconds(&executor->mission);
  double lift =
      now.gravity - lander_felt_gravity(physics, state->position.y - now.height, state->velocity.x);
  return lander_soonest_burn(now.push, now.gravity - clamp(lift, 0, 0.9 * now.gravity),
                             greater(now.height - held_back, 0), state->velocity);
}

/* Turning upright takes time, and the engine goes on braking meanwhile. This is the tilt from
 * which that turn just uses up the horizontal speed. Since the turn only adds lift, it takes no
 * height from the vertical burn. */
static double turning_allowance(const LanderExecutor *executor, double push, double speed) {
  const LanderPhysics *physics = &executor->estimator.physics;
  double rate = to_radians(0.9 * physics->turn_rate);
  double response = lander_step_seconds(&executor->mission) + physics->turn_lag / 2;
  return to_degrees(lesser(acos(greater(1 - speed * rate / push, 0)), speed / (push * response)));
}

/* Coasts while a step later would still be soon enough, then brakes evenly to the ground. */
static double vertical_throttle(const LanderExecutor *executor, const LanderState *state,
                                Situation now) {
  const LanderPhysics *physics = &executor->estimator.physics;
  double step = lander_step_seconds(&executor->mission), fall = -state->velocity.y;
  double gentle = executor->mission.limits.vertical_speed / 2;
  double spool = (physics->most_power - state->controls.power) / physics->power_rate;
  double idle = 1 - state->controls.power / physics->most_power;
  /* Aiming a little above the ground leaves time to throttle down. */
  double room = now.height - gentle * (2 * step + physics->most_power / physics->power_rate / 2);
  double delay = step + spool * idle / 2, later = fall + now.gravity * delay;
  double braking = braking_push(physics, now) - now.gravity;
  double room_later = room - (fall + later) / 2 * delay;
  if (later < gentle || later * later - gentle * gentle < 2 * braking * room_later)
    return 0;
  double needed = (fall * fall - gentle * gentle) / (2 * greater(room, fall * step));
  return idle > 0.1 && fall > 2 * gentle ? 1 : (now.gravity + needed) / now.push;
}

static LanderControls steer(void *context, const LanderState *state, int64_t step) {
  (void)step;
  const Soonest *soonest = context;
  const LanderExecutor *executor = &soonest->executor;
  const LanderLimits *limits = &executor->mission.limits;
  double full = executor->mission.physics.most_power, speed = fabs(state->velocity.x);
  Situation now = size_up(executor, state);
  double allowance = turning_allowance(executor, now.push, speed);
  if (speed > limits->horizontal_speed / 2) {
    double degrees = lesser(first_burn(executor, state, now).degrees, allowance);
    if (soonest->graze_degrees > 0)
      degrees = lesser(degrees, soonest->graze_degrees);
    return (LanderControls){copysign(degrees, state->velocity.x), full};
  }
  LanderControls controls = lander_executor_settle(executor, state);
  bool arriving =
      -state->velocity.y < 0.7 * limits->vertical_speed && now.height < limits->vertical_speed / 2;
  if (!arriving)
    controls.power = full * vertical_throttle(executor, state, now);
  return controls;
}

static void note_graze(Soonest *soonest) {
  const LanderExecutor *executor = &soonest->executor;
  LanderState state = lander_executor_outlook(executor, executor->lead);
  SoonestBurn burn = first_burn(executor, &state, size_up(executor, &state));
  bool under_way = fabs(fabs(state.controls.tilt) - burn.degrees) < 1 &&
                   state.controls.power >= 0.99 * executor->mission.physics.most_power;
  if (burn.grazes && under_way && soonest->graze_degrees == 0)
    soonest->graze_degrees = burn.degrees;
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  Soonest *soonest = bot;
  LanderEvent event = lander_executor_receive(&soonest->executor, message, link, error);
  if (event == EVENT_DECIDE) {
    note_graze(soonest);
    lander_executor_fly(&soonest->executor, soonest->executor.lead, steer, soonest, link);
  }
  return event != EVENT_ERROR;
}

static void *create(void) {
  return NEW(Soonest, 1);
}

static void destroy(void *bot) {
  lander_executor_free(&((Soonest *)bot)->executor);
  free(bot);
}

const Strategy lander_soonest = {"soonest",
                                 "a tilted burn, a coast and a vertical burn, onto level ground",
                                 create, receive, destroy};
