/* James McNeill's soonest landing: a tilted burn, a coast and a vertical burn. It takes the ground
 * below for a level plain, and comes down wherever that leads. */
#include "common/games/lander/soonest.h"
#include "client/bots/lander/bots.h"
#include "client/bots/lander/pilot.h"
#include "common/base/alloc.h"

/* The share of full thrust that is counted on for the vertical burn, in calm air and in wind. */
static const double CALM_BRAKING = 0.99, WINDY_BRAKING = 0.93;

typedef struct Soonest {
  LanderPilot pilot;
  double graze_degrees; /* the tilt of a grazing burn, which is kept to its end; else 0 */
} Soonest;

typedef struct Situation {
  double push, gravity, height;
} Situation;

static Situation size_up(const LanderPilot *pilot, const LanderState *state) {
  const LanderPhysics *physics = &pilot->estimator.physics;
  double floor_y = lander_ground_below(&pilot->mission.ground, state->position);
  return (Situation){lander_full_push(physics, state->fuel),
                     lander_felt_gravity(physics, floor_y, 0), state->position.y - floor_y};
}

static double braking_push(const LanderPhysics *physics, Situation now) {
  double share = physics->drag > 1e-5 * physics->dry_mass ? WINDY_BRAKING : CALM_BRAKING;
  return now.gravity + (now.push - now.gravity) * share * share;
}

static SoonestBurn first_burn(const LanderPilot *pilot, const LanderState *state, Situation now) {
  const LanderPhysics *physics = &pilot->estimator.physics;
  /* The height held back covers the thrust that the vertical burn does not count on, and a step
   * of delay. */
  double fall = state->velocity.y;
  double held_back = lander_braking_height(braking_push(physics, now), now.gravity, fall) -
                     lander_braking_height(now.push, now.gravity, fall) +
                     pilot->mission.limits.vertical_speed * lander_step_seconds(&pilot->mission);
  double lift =
      now.gravity - lander_felt_gravity(physics, state->position.y - now.height, state->velocity.x);
  return lander_soonest_burn(now.push, now.gravity - clamp(lift, 0, 0.9 * now.gravity),
                             greater(now.height - held_back, 0), state->velocity);
}

/* Turning upright takes time, and the engine goes on braking meanwhile. This is the tilt from
 * which that turn just uses up the horizontal speed. Since the turn only adds lift, it takes no
 * height from the vertical burn. */
static double turning_allowance(const LanderPilot *pilot, double push, double speed) {
  const LanderPhysics *physics = &pilot->estimator.physics;
  double rate = to_radians(0.9 * physics->turn_rate);
  double response = lander_step_seconds(&pilot->mission) + physics->turn_lag / 2;
  return to_degrees(lesser(acos(greater(1 - speed * rate / push, 0)), speed / (push * response)));
}

/* Coasts while a step later would still be soon enough, then brakes evenly to the ground. */
static double vertical_throttle(const LanderPilot *pilot, const LanderState *state, Situation now) {
  const LanderPhysics *physics = &pilot->estimator.physics;
  double step = lander_step_seconds(&pilot->mission), fall = -state->velocity.y;
  double gentle = pilot->mission.limits.vertical_speed / 2;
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
  const LanderPilot *pilot = &soonest->pilot;
  const LanderLimits *limits = &pilot->mission.limits;
  double full = pilot->mission.physics.most_power, speed = fabs(state->velocity.x);
  Situation now = size_up(pilot, state);
  double allowance = turning_allowance(pilot, now.push, speed);
  if (speed > limits->horizontal_speed / 2) {
    double degrees = lesser(first_burn(pilot, state, now).degrees, allowance);
    if (soonest->graze_degrees > 0)
      degrees = lesser(degrees, soonest->graze_degrees);
    return (LanderControls){copysign(degrees, state->velocity.x), full};
  }
  LanderControls controls = lander_pilot_settle(pilot, state);
  bool arriving =
      -state->velocity.y < 0.7 * limits->vertical_speed && now.height < limits->vertical_speed / 2;
  if (!arriving)
    controls.power = full * vertical_throttle(pilot, state, now);
  return controls;
}

static void note_graze(Soonest *soonest) {
  const LanderPilot *pilot = &soonest->pilot;
  LanderState state = lander_pilot_outlook(pilot, pilot->lead);
  SoonestBurn burn = first_burn(pilot, &state, size_up(pilot, &state));
  bool under_way = fabs(fabs(state.controls.tilt) - burn.degrees) < 1 &&
                   state.controls.power >= 0.99 * pilot->mission.physics.most_power;
  if (burn.grazes && under_way && soonest->graze_degrees == 0)
    soonest->graze_degrees = burn.degrees;
}

static bool receive(void *bot, Span message, Link *link, Error *error) {
  Soonest *soonest = bot;
  LanderCue cue = lander_pilot_receive(&soonest->pilot, message, link, error);
  if (cue == CUE_DECIDE) {
    note_graze(soonest);
    lander_pilot_fly(&soonest->pilot, soonest->pilot.lead, steer, soonest, link);
  }
  return cue != CUE_ERROR;
}

static void *create(void) {
  return NEW(Soonest, 1);
}

static void destroy(void *bot) {
  lander_pilot_free(&((Soonest *)bot)->pilot);
  free(bot);
}

const Strategy lander_soonest = {"soonest",
                                 "a tilted burn, a coast and a vertical burn, onto level ground",
                                 create, receive, destroy};
