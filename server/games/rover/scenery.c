#include "server/games/rover/scenery.h"

#include "common/base/alloc.h"
#include "common/base/random.h"

#define RESOLUTION 0.05

enum { DRIFT_COUNT = 90 };

static const char space[] = "#170f24";
static const Style ground = {.fill = "#c06c3c", .stroke = "#f0b583", .width = 2};
static const Style dust[] = {{.fill = "#ffcf9a0c"}, {.fill = "#6b24100a"}};
static const Style crater_rim = {.fill = "#e5a06a"};
static const Style crater_wall = {.fill = "#3b1a12"};
static const Style crater_floor = {.fill = "#62301d"};
static const Style boulder = {
    .fill = "#6f6a6b", .stroke = "#393436", .width = 1, .casts_shadow = true};
static const Style boulder_top = {.fill = "#a39d9b"};

static const Vec rover_outline[] = {{0.5, 0},      {0.26, 0.2},   {0.26, 0.36},  {0.04, 0.36},
                                    {0.04, 0.22},  {-0.2, 0.22},  {-0.2, 0.38},  {-0.5, 0.38},
                                    {-0.5, 0.16},  {-0.4, 0.12},  {-0.4, -0.12}, {-0.5, -0.16},
                                    {-0.5, -0.38}, {-0.2, -0.38}, {-0.2, -0.22}, {0.04, -0.22},
                                    {0.04, -0.36}, {0.26, -0.36}, {0.26, -0.2}};
const Figure rover_figure = {rover_outline, COUNT_OF(rover_outline), 22};

/* Faint streaks down the wind, so that motion shows on empty ground too. */
static void draw_drifts(const RoverTerrain *terrain, double size, Scene *scene) {
  const double wind_degrees = 25;
  Random random = random_seeded(terrain->count, 0);
  for (int i = 0; i < DRIFT_COUNT; i++) {
    double length = size * random_uniform(&random, 0.03, 0.16);
    Vec half_axes = {length, length * random_uniform(&random, 0.1, 0.3)};
    Vec room = {size / 2 - length, size / 2 - 0.7 * length};
    Vec centre = {random_uniform(&random, -room.x, room.x), 0};
    centre.y = random_uniform(&random, -room.y, room.y);
    scene_ellipse(scene, &dust[i % 2], centre, half_axes,
                  wind_degrees + random_uniform(&random, -8, 8));
  }
}

void rover_paint_discs(const RoverTerrain *terrain, RoverObjectKind kind, const Style *style,
                       double scale, double shift, Scene *scene) {
  for (const RoverDisc *disc = terrain->discs; disc < terrain->discs + terrain->count; disc++)
    if (disc->kind == kind)
      scene_circle(scene, style, vec_along(disc->centre, (Vec){-1, 1}, shift * disc->radius),
                   scale * disc->radius);
}

/* Takes in what overhangs the edge, within reason, since the viewer dims only the stage. */
static double stage_reach(const RoverTerrain *terrain, double size) {
  double reach = 0;
  for (const RoverDisc *disc = terrain->discs; disc < terrain->discs + terrain->count; disc++)
    reach = greater(reach, greater(fabs(disc->centre.x), fabs(disc->centre.y)) + disc->radius);
  return 1.02 * clamp(reach, size / 2, 1.1 * size / 2);
}

void rover_draw_ground(const RoverTerrain *terrain, double size, Scene *scene) {
  Vec corner = {size / 2, size / 2};
  double reach = stage_reach(terrain, size);
  scene_stage(scene, (Vec){-reach, -reach}, (Vec){reach, reach}, space, RESOLUTION);
  scene_box(scene, &ground, vec_scale(corner, -1), corner);
  draw_drifts(terrain, size, scene);
}

void rover_draw_craters(const RoverTerrain *terrain, Scene *scene) {
  rover_paint_discs(terrain, ROVER_CRATER, &crater_rim, 1.05, 0, scene);
  rover_paint_discs(terrain, ROVER_CRATER, &crater_wall, 1, 0, scene);
  rover_paint_discs(terrain, ROVER_CRATER, &crater_floor, 0.8, -0.12, scene);
}

void rover_draw_boulders(const RoverTerrain *terrain, Scene *scene) {
  rover_paint_discs(terrain, ROVER_BOULDER, &boulder, 1, 0, scene);
  rover_paint_discs(terrain, ROVER_BOULDER, &boulder_top, 0.6, 0.17, scene);
}
