#include "common/base/alloc.h"
#include "server/games/lander/scene.h"

/* The rocket's parts point along +x, with its feet at 0 and its nose at 1. */
static const Vec LEGS[] = {{0.36, 0.16},  {0.2, 0.36},   {0.03, 0.42}, {0.03, 0.48},  {0, 0.48},
                           {0, 0.33},     {0.03, 0.36},  {0.17, 0.31}, {0.24, 0.16},  {0.2, 0.07},
                           {0.08, 0.12},  {0.08, -0.12}, {0.2, -0.07}, {0.24, -0.16}, {0.17, -0.31},
                           {0.03, -0.36}, {0, -0.33},    {0, -0.48},   {0.03, -0.48}, {0.03, -0.42},
                           {0.2, -0.36},  {0.36, -0.16}};
static const Vec HULL[] = {{0.42, 0.22},  {0.66, 0.22},  {0.82, 0.16},  {0.94, 0.08}, {1, 0},
                           {0.94, -0.08}, {0.82, -0.16}, {0.66, -0.22}, {0.42, -0.22}};
static const Vec TANK[] = {{0.21, 0.18},  {0.27, 0.26},  {0.44, 0.26},
                           {0.44, -0.26}, {0.27, -0.26}, {0.21, -0.18}};
static const Vec WINDOW[] = {{0.58, 0.11},  {0.7, 0.11},  {0.78, 0.05},
                             {0.78, -0.05}, {0.7, -0.11}, {0.58, -0.11}};
static const Vec FLAME[] = {{0, 0.06},    {-0.18, 0.13},  {-0.5, 0.1}, {-1, 0},
                            {-0.5, -0.1}, {-0.18, -0.13}, {0, -0.06}};
static const Vec BLAST[] = {{1, 0},        {0.4, 0.17},   {0.62, 0.7},    {0.14, 0.42},
                            {-0.1, 0.95},  {-0.22, 0.36}, {-0.8, 0.55},   {-0.42, 0.06},
                            {-0.9, -0.35}, {-0.3, -0.28}, {-0.25, -0.85}, {0.08, -0.4},
                            {0.6, -0.72},  {0.38, -0.2}};

typedef struct Part {
  Style style;
  Figure figure;
} Part;

#define PART(colour, outline)                                                                      \
  {                                                                                                \
    {.fill = (colour)}, {                                                                          \
      (outline), COUNT_OF(outline), 0                                                              \
    }                                                                                              \
  }

static const Part ROCKET[] = {PART("#9aa5b8", LEGS), PART("#f4f6fb", HULL), PART("#e8b43a", TANK),
                              PART("#1f6feb", WINDOW)};
static const Part FLAMES[] = {PART("#ff6a2b70", FLAME), PART("#ffb347", FLAME),
                              PART("#fff8dc", FLAME)};
static const Part BLASTS[] = {PART("#ff5a1fd0", BLAST), PART("#ffe066", BLAST)};

static void draw_part(Scene *scene, const Part *part, Vec position, double degrees, double scale) {
  scene_figure(scene, &part->style, &part->figure, position, degrees, scale);
}

static void draw_rocket(const LanderFlight *flight, Scene *scene, Vec feet, double up) {
  double size = lander_drawn_size(&flight->map->mission);
  double degrees = up + flight->world.state.controls.tilt;
  bool flying = flight->world.outcome == LANDER_FLYING;
  double throttle =
      flying ? flight->world.state.controls.power / flight->world.physics.most_power : 0;
  Vec nozzle = vec_along(feet, vec_from_degrees(degrees), 0.1 * size);
  for (size_t i = 0; i < COUNT_OF(FLAMES); i++)
    draw_part(scene, &FLAMES[i], nozzle, degrees, size * throttle * (1.5 - 0.45 * (double)i));
  for (size_t i = 0; i < COUNT_OF(ROCKET); i++)
    draw_part(scene, &ROCKET[i], feet, degrees, size);
  if (flight->world.outcome == LANDER_CRASHED || flight->world.outcome == LANDER_TOO_FAST ||
      flight->world.outcome == LANDER_TILTED)
    for (size_t i = 0; i < COUNT_OF(BLASTS); i++)
      draw_part(scene, &BLASTS[i], nozzle, up + 40 * (double)i, size * (1.3 - 0.6 * (double)i));
}

/* To the middle of the nearest pad, as the scene lies. */
static double distance_to_pad(const LanderFlight *flight, Vec position) {
  const LanderMission *mission = &flight->map->mission;
  double radius = flight->world.physics.radius, nearest = INFINITY;
  for (const LanderPad *pad = mission->pads; pad < mission->pads + mission->pad_count; pad++) {
    Vec middle = lander_to_scene(radius, lander_pad_middle(pad));
    nearest = lesser(nearest, vec_distance(lander_to_scene(radius, position), middle));
  }
  return nearest;
}

static void draw_count(const LanderFlight *flight, Scene *scene, Vec feet, double up) {
  static const Style ink = {.fill = "#fff8dc"};
  int64_t count = -table_now(flight->table) / COUNTDOWN_STEP_MS;
  double size = lander_drawn_size(&flight->map->mission);
  if (count > 0)
    scene_text(scene, &ink, vec_along(feet, vec_from_degrees(up), -1.6 * size), 2.4 * size,
               (char[]){(char)('0' + count), '\0'});
}

static void draw_gauges(const LanderFlight *flight, Scene *scene, double height) {
  const LanderMission *mission = &flight->map->mission;
  const LanderState *state = &flight->world.state;
  double drop = mission->start.position.y - lander_ground_extent(&mission->ground).low.y;
  double fast =
      ceil(greater(vec_length(mission->start.velocity), sqrt(2 * mission->physics.gravity * drop)));
  double most_tilt = mission->physics.most_tilt;
  scene_gauge(scene, "fuel", "", state->fuel, 0, mission->start.fuel);
  scene_gauge(scene, "height", "m", height, 0, ceil(drop));
  scene_gauge(scene, "horizontal speed", "m/s", state->velocity.x, -fast, fast);
  scene_gauge(scene, "vertical speed", "m/s", state->velocity.y, -fast, fast);
  scene_gauge(scene, "tilt", "°", state->controls.tilt, -most_tilt, most_tilt);
  scene_gauge(scene, "power", "%", 100 * state->controls.power / mission->physics.most_power, 0,
              100);
  if (mission->pad_count)
    scene_gauge(scene, SCENE_TO_GO, "m", distance_to_pad(flight, state->position), 0,
                ceil(distance_to_pad(flight, mission->start.position)));
}

void lander_draw_frame(const void *world, Scene *scene) {
  const LanderFlight *flight = world;
  const LanderMission *mission = &flight->map->mission;
  Vec position = flight->world.state.position;
  double radius = flight->world.physics.radius, size = lander_drawn_size(mission);
  /* Whole laps are added back, so that the view never spins round at the seam. */
  double up = lander_up_degrees(radius, position.x) - 360 * (double)flight->world.laps;
  /* From a little above, since a wreck lies in the ground and has none below it. */
  double height =
      position.y - lander_ground_below(&mission->ground, vec_add(position, (Vec){0, 1}));
  Vec feet = lander_to_scene(radius, position);
  draw_count(flight, scene, feet, up);
  lander_draw_instruments(flight, scene);
  scene_layer(scene, SCENE_PLAYER);
  draw_rocket(flight, scene, feet, up);
  /* The view closes in with the descent. Height over the lowest ground keeps that smooth. */
  double drop = greater(position.y - lander_ground_extent(&mission->ground).low.y, 0);
  scene_focus(scene, feet, 7 * size + 0.8 * drop, up);
  draw_gauges(flight, scene, greater(height, 0));
}
