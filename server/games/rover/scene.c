#include "server/games/rover/scene.h"

#include "server/games/rover/protocol.h"

#define RESOLUTION 0.05
#define ROVER_LENGTH (2 * ROVER_RADIUS)
#define MARTIAN_LENGTH (2 * ROVER_MARTIAN_RADIUS)

enum { RANGE_RING_LIMIT = 8, DRIFT_COUNT = 90 };

static const char space[] = "#170f24";
static const Style ground = {.fill = "#c06c3c", .stroke = "#f0b583", .width = 2};
static const Style dust[] = {{.fill = "#ffcf9a0c"}, {.fill = "#6b24100a"}};
static const Style range_ring = {.stroke = "#ffe3c238", .width = 1, .dashed = true};
static const Style crater_rim = {.fill = "#e5a06a"};
static const Style crater_wall = {.fill = "#3b1a12"};
static const Style crater_floor = {.fill = "#62301d"};
static const Style boulder = {
    .fill = "#6f6a6b", .stroke = "#393436", .width = 1, .casts_shadow = true};
static const Style boulder_top = {.fill = "#a39d9b"};
static const Style home_glow = {.fill = "#7dffb233", .reveals = true};
static const Style home_pad = {.fill = "#1fae66", .stroke = "#e6fff0", .width = 2};
static const Style home_mark = {.fill = "#f2fff7"};
static const Style start_mark = {.stroke = "#fff6e9b0", .width = 1.5};
static const Style vision = {
    .fill = "#fff3d61a", .stroke = "#fff3d690", .width = 1, .reveals = true};
static const Style rover_hull = {
    .fill = "#f5fbff", .stroke = "#0b4f8a", .width = 1.5, .casts_shadow = true};
static const Style martian_hide = {
    .fill = "#c6ff3d", .stroke = "#27400a", .width = 1.2, .casts_shadow = true};

/* Both are one unit long. */
static const Vec rover_outline[] = {{0.5, 0},      {0.26, 0.2},   {0.26, 0.36},  {0.04, 0.36},
                                    {0.04, 0.22},  {-0.2, 0.22},  {-0.2, 0.38},  {-0.5, 0.38},
                                    {-0.5, 0.16},  {-0.4, 0.12},  {-0.4, -0.12}, {-0.5, -0.16},
                                    {-0.5, -0.38}, {-0.2, -0.38}, {-0.2, -0.22}, {0.04, -0.22},
                                    {0.04, -0.36}, {0.26, -0.36}, {0.26, -0.2}};
static const Vec martian_outline[] = {{0.5, 0},       {0.38, 0.24},   {0.12, 0.36},  {-0.12, 0.34},
                                      {-0.46, 0.46},  {-0.24, 0.16},  {-0.5, 0},     {-0.24, -0.16},
                                      {-0.46, -0.46}, {-0.12, -0.34}, {0.12, -0.36}, {0.38, -0.24}};
static const Figure rover_figure = {rover_outline, COUNT_OF(rover_outline), 22};
static const Figure martian_figure = {martian_outline, COUNT_OF(martian_outline), 14};

/* Faint streaks down the wind, so that motion shows on empty ground too. */
static void draw_drifts(const RoverMap *map, Scene *scene) {
  const double wind_degrees = 25;
  Random random = random_seeded(map->terrain.count, 0);
  for (int i = 0; i < DRIFT_COUNT; i++) {
    double length = map->size * random_uniform(&random, 0.03, 0.16);
    Vec half_axes = {length, length * random_uniform(&random, 0.1, 0.3)};
    Vec room = {map->size / 2 - length, map->size / 2 - 0.7 * length};
    Vec centre = {random_uniform(&random, -room.x, room.x), 0};
    centre.y = random_uniform(&random, -room.y, room.y);
    scene_ellipse(scene, &dust[i % 2], centre, half_axes,
                  wind_degrees + random_uniform(&random, -8, 8));
  }
}

/* Rings about home at a round distance from each other give the scale. */
static void draw_range_rings(const RoverMap *map, Scene *scene) {
  double spacing = 25;
  while (spacing * RANGE_RING_LIMIT < map->size / 2)
    spacing *= 2;
  for (int i = 1; i * spacing < map->size / 2; i++)
    scene_circle(scene, &range_ring, (Vec){0, 0}, i * spacing);
}

/* One coat of paint over all discs of a kind, so that those which overlap merge. `shift` moves it
 * towards the sun, in the north-west; it and `scale` are in radii. */
static void paint(const RoverTerrain *terrain, RoverObjectKind kind, const Style *style,
                  double scale, double shift, Scene *scene) {
  for (const RoverDisc *disc = terrain->discs; disc < terrain->discs + terrain->count; disc++)
    if (disc->kind == kind)
      scene_circle(scene, style, vec_along(disc->centre, (Vec){-1, 1}, shift * disc->radius),
                   scale * disc->radius);
}

/* Takes in what overhangs the edge, within reason, since the viewer dims only the stage. */
static double stage_reach(const RoverMap *map) {
  const RoverTerrain *terrain = &map->terrain;
  double reach = 0;
  for (const RoverDisc *disc = terrain->discs; disc < terrain->discs + terrain->count; disc++)
    reach = greater(reach, greater(fabs(disc->centre.x), fabs(disc->centre.y)) + disc->radius);
  return 1.02 * clamp(reach, map->size / 2, 1.1 * map->size / 2);
}

void rover_draw_backdrop(const void *map, Scene *scene) {
  const RoverMap *self = map;
  const RoverTerrain *terrain = &self->terrain;
  Vec corner = {self->size / 2, self->size / 2};
  double reach = stage_reach(self);
  scene_stage(scene, (Vec){-reach, -reach}, (Vec){reach, reach}, space, RESOLUTION);
  scene_box(scene, &ground, vec_scale(corner, -1), corner);
  draw_drifts(self, scene);
  draw_range_rings(self, scene);
  paint(terrain, ROVER_CRATER, &crater_rim, 1.05, 0, scene);
  paint(terrain, ROVER_CRATER, &crater_wall, 1, 0, scene);
  paint(terrain, ROVER_CRATER, &crater_floor, 0.8, -0.12, scene);
  paint(terrain, ROVER_HOME, &home_glow, 1.8, 0, scene);
  paint(terrain, ROVER_HOME, &home_pad, 1, 0, scene);
  scene_text(scene, &home_mark, (Vec){0, 0}, 1.2 * ROVER_HOME_RADIUS, "H");
  paint(terrain, ROVER_BOULDER, &boulder, 1, 0, scene);
  paint(terrain, ROVER_BOULDER, &boulder_top, 0.6, 0.17, scene);
  scene_layer(scene, "starts");
  for (size_t i = 0; i < self->run_count; i++)
    scene_circle(scene, &start_mark, self->runs[i].start, 2 + self->size / 400);
}

void rover_draw_frame(const void *context, Scene *scene) {
  const RoverPlay *play = context;
  const RoverWorld *self = play->world;
  const RoverBody *rover = &self->rover;
  const RoverVehicle *vehicle = &play->map->rover;
  RoverVision ellipse = rover_vision(rover, vehicle);
  scene_layer(scene, "vision");
  scene_ellipse(scene, &vision, ellipse.centre, ellipse.half_axes, rover->heading);
  scene_layer(scene, "Martians");
  for (size_t i = 0; i < self->martian_count; i++) {
    RoverMartian martian = rover_martian(self->herd, i);
    RoverBody body = rover_martian_body(martian);
    if (rover_martian_is_present(martian))
      scene_figure(scene, &martian_hide, &martian_figure, body.position, wrap_degrees(body.heading),
                   MARTIAN_LENGTH);
  }
  scene_layer(scene, SCENE_PLAYER);
  scene_figure(scene, &rover_hull, &rover_figure, rover->position, rover->heading, ROVER_LENGTH);

  scene_focus(scene, rover->position, clamp(1.1 * vehicle->front_view, 30, 150), 90);
  scene_gauge(scene, "speed", "m/s", rover->speed, 0, vehicle->max_speed);
  scene_gauge(scene, "pedal", "", self->controls.pedal, PEDAL_BRAKE, PEDAL_ACCELERATE);
  scene_gauge(scene, "steering", "", self->controls.steer, STEER_HARD_RIGHT, STEER_HARD_LEFT);
}
