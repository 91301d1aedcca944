#include "server/games/rover/scene.h"

#include "server/games/rover/protocol.h"
#include "server/games/rover/scenery.h"

#define ROVER_LENGTH (2 * ROVER_RADIUS)
#define MARTIAN_LENGTH (2 * ROVER_MARTIAN_RADIUS)

enum { RANGE_RING_LIMIT = 8 };

static const Style range_ring = {.stroke = "#ffe3c238", .width = 1, .dashed = true};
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

/* One unit long. */
static const Vec martian_outline[] = {{0.5, 0},       {0.38, 0.24},   {0.12, 0.36},  {-0.12, 0.34},
                                      {-0.46, 0.46},  {-0.24, 0.16},  {-0.5, 0},     {-0.24, -0.16},
                                      {-0.46, -0.46}, {-0.12, -0.34}, {0.12, -0.36}, {0.38, -0.24}};
static const Figure martian_figure = {martian_outline, COUNT_OF(martian_outline), 14};

/* Rings about home at a round distance from each other give the scale. */
static void draw_range_rings(const RoverMap *map, Scene *scene) {
  double spacing = 25;
  while (spacing * RANGE_RING_LIMIT < map->size / 2)
    spacing *= 2;
  for (int i = 1; i * spacing < map->size / 2; i++)
    scene_circle(scene, &range_ring, (Vec){0, 0}, i * spacing);
}

void rover_draw_backdrop(const void *map, Scene *scene) {
  const RoverMap *self = map;
  const RoverTerrain *terrain = &self->terrain;
  rover_draw_ground(terrain, self->size, scene);
  draw_range_rings(self, scene);
  rover_draw_craters(terrain, scene);
  rover_paint_discs(terrain, ROVER_HOME, &home_glow, 1.8, 0, scene);
  rover_paint_discs(terrain, ROVER_HOME, &home_pad, 1, 0, scene);
  scene_text(scene, &home_mark, (Vec){0, 0}, 1.2 * ROVER_HOME_RADIUS, "H");
  rover_draw_boulders(terrain, scene);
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
  scene_gauge(scene, SCENE_TO_GO, "m", vec_length(rover->position), 0, play->map->size / 2);
}
