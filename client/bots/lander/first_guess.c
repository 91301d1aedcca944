#include "client/bots/lander/first_guess.h"

#include "client/bots/lander/route.h"

#include <string.h>

/* The share of the thrust and of the controls' rates that a first guess uses. */
static const double EASY_SHARE = 0.6;
/* Past this, spread_along() would overshoot the route's end. */
static const double MOST_HASTE = 2.5;

enum { LEGS_A_CORNER = 4, FEWEST_LEGS = 6 };

double lander_spare_push(const Task *task) {
  double push = lander_full_push(&task->physics, task->start.fuel), gravity = task->physics.gravity;
  return EASY_SHARE * sqrt(greater(push * push - gravity * gravity, 0.05 * push * push));
}

static double first_leg_seconds(const Task *task) {
  return lander_step_seconds(task->mission) * (task->mission->whole_numbers ? 1 : FIRST_LEG_STEPS);
}

static double route_length(const Route *route) {
  double length = 0;
  for (int i = 1; i < route->count; i++)
    length += vec_distance(route->points[i - 1], route->points[i]);
  return length;
}

/* The time to speed up and slow down along a route, or to stop and come back. */
static double travel_seconds(const Task *task, double length, double speed) {
  double push = lander_spare_push(task), stopping = speed * speed / (2 * push);
  if (speed > 0 && stopping > length) {
    double braking =
        lesser(push * stopping / length, lander_full_push(&task->physics, task->start.fuel));
    double overshoot = greater(speed * speed / (2 * braking) - length, 0);
    return speed / braking + 2 * sqrt(overshoot / push);
  }
  double orbital_speed = sqrt(task->physics.gravity * task->physics.radius);
  if (task->physics.radius > 0 && fabs(speed) > orbital_speed / 2)
    return (length + stopping) / fabs(speed);
  return (2 * sqrt(push * (length + stopping)) - speed) / push;
}

static void lay_out_legs(const Task *task, int legs, double seconds, Plan *plan) {
  double hover = task->physics.gravity / lander_full_push(&task->physics, task->start.fuel);
  double least = task->physics.least_power / task->physics.most_power;
  double throttle = least + (1 - least) * clamp((hover - least) / (1 - least), 0.1, 0.9);
  plan->legs = legs;
  memset(plan->knots, 0, (legs + 1) * sizeof(Knot));
  LanderControls controls = task->start.controls;
  controls.power /= task->physics.most_power;
  for (int i = 0; i < legs; i++) {
    Knot *knot = &plan->knots[i];
    knot->state[STRETCH] = 1;
    knot->fixed = i == 0 || i == legs - 1;
    /* Legs shorten towards the touchdown, where a metre matters. */
    knot->seconds =
        lesser(seconds / (legs - 2), ldexp(lander_cost_touchdown_seconds(task), legs - 1 - i));
    if (knot->fixed)
      knot->seconds = i ? lander_cost_touchdown_seconds(task) : first_leg_seconds(task);
    double turn = EASY_SHARE * task->physics.turn_rate * knot->seconds;
    double spool = EASY_SHARE * task->physics.power_rate / task->physics.most_power * knot->seconds;
    controls.tilt -= clamp(controls.tilt, -turn, turn);
    controls.power += clamp(throttle - controls.power, -spool, spool);
    knot->input[NEXT_TILT] = controls.tilt;
    knot->input[NEXT_THROTTLE] = controls.power;
  }
}

/* Sets each knot's position, for lander_plan_track(). That rounds corners off, unless `halting` has
 * the rocket stop at each. `haste` is the starting speed over the mean speed. */
static void spread_along(const Route *route, double haste, bool halting, Plan *plan) {
  double length = route_length(route), passed = 0;
  int corner = 1, waited = 0, last = plan->legs - 1;
  double elapsed = 0;
  double seconds =
      lander_plan_seconds(plan) - plan->knots[0].seconds - plan->knots[last].seconds / 2;
  for (int i = 1; i <= plan->legs; elapsed += plan->knots[i++].seconds) {
    double t = lesser((elapsed + plan->knots[i].seconds / 2) / seconds, 1);
    /* A cubic that starts at the rocket's speed and ends at rest. */
    double distance = length * t * (haste + t * (3 - 2 * haste + t * (haste - 2)));
    Vec from, to;
    double span;
    for (;; passed += span, corner++, waited = 0) {
      from = route->points[corner - 1];
      to = route->points[corner];
      span = greater(vec_distance(from, to), 1e-9);
      bool must_go_on = halting && last - i <= 2 * (route->count - 1 - corner);
      if (must_go_on)
        distance = greater(distance, passed + span);
      if (corner + 1 == route->count || distance < passed + span || (halting && waited++ < 2))
        break;
    }
    Vec at = vec_along(from, vec_sub(to, from), clamp((distance - passed) / span, 0, 1));
    plan->knots[i].state[AT_X] = at.x;
    plan->knots[i].state[AT_Y] = at.y;
  }
}

bool lander_first_guess(Costing *costing, Task *task, LanderPad pad, Vec aim, double slowness,
                        Plan *plan) {
  Route route;
  double step = lander_step_seconds(task->mission);
  Vec from = vec_along(task->start.position, task->start.velocity, first_leg_seconds(task) / 2);
  if (!lander_route_find(task->mission, from, aim, &route, &task->work_left))
    return false;
  double length = greater(route_length(&route), 1e-3);
  double speed = vec_dot(task->start.velocity, vec_unit(vec_sub(route.points[1], from)));
  double seconds = slowness * greater(travel_seconds(task, length, speed), 2 * step);
  int legs = (int)greater(clamp(seconds / (2 * step), 0, USUAL_LEGS),
                          FEWEST_LEGS + LEGS_A_CORNER * (route.count - 3));
  for (int halting = 0; halting < 2; halting++) {
    plan->pad = pad;
    lay_out_legs(task, legs, seconds, plan);
    spread_along(&route, clamp(speed * seconds / length, 0, MOST_HASTE), halting, plan);
    lander_plan_track(task, plan);
    lander_cost_prepare(costing, task, plan, 1);
    if (lander_cost_of_plan(costing, plan) < INFINITY)
      return true;
  }
  return false;
}
