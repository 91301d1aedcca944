/* James McNeill's instruments. Each frame has the same shapes, so that the viewer can glide. */
#include "common/base/alloc.h"
#include "common/games/lander/soonest.h"
#include "server/games/lander/scene.h"

static const Style BALLISTIC = {.stroke = "#8ecbffb0", .width = 1.5, .dashed = true};
static const Style IMPACT = {.stroke = "#8ecbff", .width = 1.5};
static const Style POWERED = {.stroke = "#ffb347c0", .width = 1.5};
static const Style ROOM = {.stroke = "#58e07c", .width = 3};
static const Style NO_ROOM = {.stroke = "#ff4d5e", .width = 3};
static const Style ARROW = {.fill = "#f5a9ffd0"};

static const Vec ARROW_OUTLINE[] = {{0.5, 0.012},  {0.85, 0.012},  {0.83, 0.07}, {1, 0},
                                    {0.83, -0.07}, {0.85, -0.012}, {0.5, -0.012}};
static const Figure ARROW_FIGURE = {ARROW_OUTLINE, COUNT_OF(ARROW_OUTLINE), 0};

enum { PATH_POINTS = 33, SEARCH_STEPS = 96, FLIGHT_STEPS_A_POINT = 3 };

static const double POWERED_HORIZON_S = 60;

typedef struct Forecast {
  LanderState end;
  double seconds;
  bool hits_ground, stops;
} Forecast;

/* Flies on with the controls held, until the ground, the bounds or the horizon; and if
 * `to_standstill`, until the horizontal speed ends. */
static Forecast forecast(const LanderFlight *flight, LanderState state, double horizon,
                         bool to_standstill) {
  double step = horizon / SEARCH_STEPS;
  Forecast result = {.end = state};
  for (int i = 0; i < SEARCH_STEPS; i++) {
    LanderState before = result.end;
    lander_hold(&flight->world.physics, &result.end, step);
    double old_speed = before.velocity.x, new_speed = result.end.velocity.x, part = 1;
    result.stops = to_standstill && old_speed * new_speed <= 0 && old_speed != 0;
    if (result.stops) {
      part = old_speed / (old_speed - new_speed);
      result.end = before;
      lander_hold(&flight->world.physics, &result.end, step * part);
    }
    double chord = vec_distance(before.position, result.end.position);
    LanderOutcome outcome = lander_judge(&flight->map->mission, before.position, &result.end);
    result.hits_ground = outcome != LANDER_FLYING && outcome != LANDER_LOST;
    if (result.hits_ground && chord > 0)
      part *= vec_distance(before.position, result.end.position) / chord;
    result.seconds += step * lesser(part, 1);
    if (outcome != LANDER_FLYING || result.stops)
      break;
  }
  result.stops &= !result.hits_ground;
  return result;
}

static void draw_path(const LanderFlight *flight, Scene *scene, const Style *style,
                      LanderState state, const Forecast *ahead) {
  Vec points[PATH_POINTS];
  double step = ahead->seconds / ((PATH_POINTS - 1) * FLIGHT_STEPS_A_POINT);
  for (int i = 0; i + 1 < PATH_POINTS; i++) {
    points[i] = lander_to_scene(flight->world.physics.radius, state.position);
    for (int j = 0; j < FLIGHT_STEPS_A_POINT; j++)
      lander_hold(&flight->world.physics, &state, step);
  }
  points[PATH_POINTS - 1] = lander_to_scene(flight->world.physics.radius, ahead->end.position);
  scene_line(scene, style, points, PATH_POINTS);
  double size = lander_drawn_size(&flight->map->mission);
  bool marked = style == &BALLISTIC ? ahead->hits_ground : ahead->stops;
  scene_circle(scene, style == &BALLISTIC ? &IMPACT : style, points[PATH_POINTS - 1],
               marked ? 0.22 * size : 0);
}

/* Long enough to fall to the ground, or to go once round the planet. */
static double ballistic_horizon(const LanderFlight *flight) {
  const LanderPhysics *physics = &flight->world.physics;
  const LanderState *state = &flight->world.state;
  if (physics->radius > 0)
    return lander_lap(physics) / sqrt(physics->gravity * physics->radius) *
           trig_pow(lander_foreshortening(physics, state->position.y), -1.5);
  double drop = state->position.y - lander_ground_extent(&flight->map->mission.ground).low.y;
  return 2 * (greater(state->velocity.y, 0) / physics->gravity +
              sqrt(2 * greater(drop, 0) / physics->gravity));
}

/* In thick air, longer steps than this allows would blow up. */
static double stable_horizon(const LanderFlight *flight) {
  double loss = lander_drag_loss(&flight->world.physics, vec_length(flight->world.state.velocity));
  return loss > 0 ? SEARCH_STEPS / loss / 2 : INFINITY;
}

/* A bar at the height where a vertical burn must start, on a post that stands on the ground. */
static void draw_braking_height(const LanderFlight *flight, Scene *scene, const Forecast *ahead) {
  const LanderMission *mission = &flight->map->mission;
  const LanderPhysics *physics = &flight->world.physics;
  /* With no horizontal speed worth ending, the place to brake is right here. */
  bool here = fabs(flight->world.state.velocity.x) <= mission->limits.horizontal_speed;
  const LanderState *state = here ? &flight->world.state : &ahead->end;
  Vec at = state->position;
  double floor_y = lander_ground_below(&mission->ground, vec_add(at, (Vec){0, 1}));
  double push = lander_full_push(physics, state->fuel);
  double gravity = lander_felt_gravity(physics, floor_y, 0);
  /* The speed that a landing allows need not be braked. */
  double beyond = state->velocity.y * state->velocity.y -
                  mission->limits.vertical_speed * mission->limits.vertical_speed;
  double needed =
      lander_braking_height(push, gravity, copysign(sqrt(greater(beyond, 0)), state->velocity.y));
  bool shown =
      flight->world.outcome == LANDER_FLYING && (here || ahead->stops || ahead->hits_ground);
  double bar_y = shown ? lesser(floor_y + needed, mission->ceiling) : floor_y;
  double half = shown ? 0.5 * lander_drawn_size(mission) : 0;
  Vec mark[] = {{at.x, floor_y}, {at.x, bar_y}, {at.x - half, bar_y}, {at.x + half, bar_y}};
  for (size_t i = 0; i < COUNT_OF(mark); i++)
    mark[i] = lander_to_scene(physics->radius, mark[i]);
  bool has_room = floor_y + needed <= at.y && (here || !ahead->hits_ground);
  scene_line(scene, has_room ? &ROOM : &NO_ROOM, mark, COUNT_OF(mark));
}

static void draw_soonest_arrow(const LanderFlight *flight, Scene *scene) {
  const LanderPhysics *physics = &flight->world.physics;
  const LanderState *state = &flight->world.state;
  double floor_y = lander_ground_below(&flight->map->mission.ground, state->position);
  SoonestBurn burn = lander_soonest_burn(lander_full_push(physics, state->fuel),
                                         lander_felt_gravity(physics, floor_y, state->velocity.x),
                                         state->position.y - floor_y, state->velocity);
  double up = lander_up_degrees(physics->radius, state->position.x);
  bool shown = flight->world.outcome == LANDER_FLYING && burn.possible &&
               fabs(state->velocity.x) > flight->map->mission.limits.horizontal_speed;
  scene_figure(scene, &ARROW, &ARROW_FIGURE, lander_to_scene(physics->radius, state->position),
               up + copysign(burn.degrees, state->velocity.x),
               shown ? 2.6 * lander_drawn_size(&flight->map->mission) : 0);
}

void lander_draw_instruments(const LanderFlight *flight, Scene *scene) {
  bool flying = flight->world.outcome == LANDER_FLYING;
  LanderState coasting = flight->world.state, burning = flight->world.state;
  coasting.controls.power = 0;
  burning.controls.power = flight->world.physics.most_power;
  double burn_s = lesser(burning.fuel / flight->world.physics.fuel_flow, POWERED_HORIZON_S);
  double farthest = flying ? stable_horizon(flight) : 0;
  Forecast fall = forecast(flight, coasting, lesser(ballistic_horizon(flight), farthest), false);
  Forecast burn = forecast(flight, burning, lesser(burn_s, farthest), true);
  scene_layer(scene, "ballistic path");
  draw_path(flight, scene, &BALLISTIC, coasting, &fall);
  scene_layer(scene, "powered path");
  draw_path(flight, scene, &POWERED, burning, &burn);
  scene_layer(scene, "braking height");
  draw_braking_height(flight, scene, &burn);
  scene_layer(scene, "soonest landing");
  draw_soonest_arrow(flight, scene);
}
