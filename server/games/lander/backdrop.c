#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/lander/scene.h"

#define NIGHT "#090b1c"

static const Style DUSK = {.fill = "#f08a5d05"}, HAZE = {.fill = "#6d5bd007"};
static const Style STARS[] = {{.fill = "#ffffff55"}, {.fill = "#cfe0ff99"}, {.fill = "#fff4dcee"}};
static const Style MOON = {.fill = "#c9bfb4"}, MOON_CRATER = {.fill = "#a99e95"};
static const Style RANGES[] = {{.fill = "#54334c"}, {.fill = "#43263c"}};
static const Style ROCK = {.fill = "#8f4327"}, DEPTHS = {.fill = "#1c0a1012"};
static const Style RIM = {.stroke = "#f2a56b", .width = 2};
static const Style PAD = {.stroke = "#7dffc4", .width = 4}, PAD_GLOW = {.fill = "#7dffc40d"};
static const Style BEACON = {.fill = "#e8fff4"};
static const Style CEILING = {.stroke = "#ffffff30", .width = 1, .dashed = true};

/* Gradients are built from this many faint shapes, each inside the last. */
enum { SHADES = 28, STAR_COUNT = 220, RIDGE_POINTS = 61, ARCS_A_LAP = 360 };

/* The part of the scene that is shown. */
static LanderBox lander_stage(const LanderMission *mission) {
  LanderBox ground = lander_ground_extent(&mission->ground);
  double top = greater(ground.high.y, mission->start.position.y), radius = mission->physics.radius;
  if (radius > 0)
    return lander_box_around((Vec){0, 0}, (Vec){0, 0}, (radius + top) * 1.12);
  double span = greater(mission->right - mission->left, top - ground.low.y);
  top = greater(top, ground.low.y + 0.2 * span);
  return (LanderBox){{mission->left, ground.low.y - 0.04 * span},
                     {mission->right, lesser(mission->ceiling + 0.01 * span, top + 0.1 * span)}};
}

static double stage_span(const LanderMission *mission) {
  LanderBox stage = lander_stage(mission);
  return greater(stage.high.x - stage.low.x, stage.high.y - stage.low.y);
}

double lander_drawn_size(const LanderMission *mission) {
  double span = stage_span(mission), size = span / (mission->physics.radius > 0 ? 45 : 55);
  LanderBox ground = lander_ground_extent(&mission->ground);
  double depth = greater(ground.high.y, mission->start.position.y) - ground.low.y;
  return clamp(depth / 4, size / 20, size);
}

static Vec stage_point(LanderBox stage, double across, double up) {
  return (Vec){stage.low.x + (stage.high.x - stage.low.x) * across,
               stage.low.y + (stage.high.y - stage.low.y) * up};
}

static void draw_heavens(Scene *scene, LanderBox stage, double size, Random *random) {
  for (int i = 0; i < STAR_COUNT; i++) {
    double across = random_uniform(random, 0, 1), up = random_uniform(random, 0, 1);
    int kind = i % 12 == 0 ? 2 : i % 3 == 0;
    scene_circle(scene, &STARS[kind], stage_point(stage, across, up), size * (0.03 + 0.012 * kind));
  }
  Vec moon = stage_point(stage, 0.1, 0.9);
  scene_circle(scene, &MOON, moon, 0.8 * size);
  scene_circle(scene, &MOON_CRATER, vec_along(moon, (Vec){-0.25, 0.25}, size), 0.22 * size);
  scene_circle(scene, &MOON_CRATER, vec_along(moon, (Vec){0.33, -0.05}, size), 0.13 * size);
  scene_circle(scene, &MOON_CRATER, vec_along(moon, (Vec){-0.05, -0.42}, size), 0.1 * size);
}

static void draw_far_ranges(Scene *scene, LanderBox stage, Random *random) {
  for (size_t range = 0; range < COUNT_OF(RANGES); range++) {
    Vec ridge[RIDGE_POINTS + 2] = {[RIDGE_POINTS] = stage_point(stage, 1, 0), stage.low};
    double mean = range ? 0.24 : 0.36, rise = 0, slope = 0;
    for (int i = 0; i < RIDGE_POINTS; i++) {
      slope = 0.55 * slope - 0.12 * rise + random_uniform(random, -0.02, 0.02);
      rise += slope;
      ridge[i] = stage_point(stage, (double)i / (RIDGE_POINTS - 1), greater(mean + rise, 0));
    }
    scene_polygon(scene, &RANGES[range], ridge, COUNT_OF(ridge));
  }
}

static void draw_rock_below(Scene *scene, const Style *style, const LanderMission *mission,
                            double level) {
  const Vec *outline = mission->outline;
  size_t count = mission->outline_count, used = 0;
  Vec *rock = NEW(Vec, 2 * count + 2);
  for (size_t i = 0; i < count; i++) {
    Vec a = outline[i ? i - 1 : 0], b = outline[i];
    if ((a.y > level) != (b.y > level))
      rock[used++] = vec_along(a, vec_sub(b, a), (level - a.y) / (b.y - a.y));
    if (b.y <= level || !i || i + 1 == count)
      rock[used++] = (Vec){b.x, lesser(b.y, level)};
  }
  double bottom = lander_stage(mission).low.y;
  rock[used++] = (Vec){outline[count - 1].x, bottom};
  rock[used++] = (Vec){outline[0].x, bottom};
  scene_polygon(scene, style, rock, used);
  free(rock);
}

static void draw_flat_world(Scene *scene, const LanderMission *mission, Random *random) {
  LanderBox stage = lander_stage(mission);
  for (int i = 1; i <= SHADES; i++) {
    scene_box(scene, &HAZE, stage.low, stage_point(stage, 1, (double)i / SHADES));
    scene_box(scene, &DUSK, stage.low, stage_point(stage, 1, 0.28 + 0.45 * (i - 0.5) / SHADES));
  }
  draw_far_ranges(scene, stage, random);
  double top = lander_ground_extent(&mission->ground).high.y;
  draw_rock_below(scene, &ROCK, mission, top);
  for (int i = 1; i < SHADES; i += 2)
    draw_rock_below(scene, &DEPTHS, mission, top + (stage.low.y - top) * i / SHADES);
  scene_line(scene, &RIM, mission->outline, mission->outline_count);
  if (mission->ceiling < stage.high.y)
    scene_line(scene, &CEILING,
               (Vec[]){{stage.low.x, mission->ceiling}, {stage.high.x, mission->ceiling}}, 2);
}

typedef struct Curve {
  Vec *points;
  size_t count, capacity;
} Curve;

/* A line that is straight to the rules curves round a planet. */
static void curve_add(Curve *curve, double radius, Vec from, Vec to) {
  int arcs = 1 + (radius > 0 ? (int)(fabs(to.x - from.x) / (2 * M_PI * radius) * ARCS_A_LAP) : 0);
  RESERVE(curve->points, curve->capacity, curve->count + arcs + 1);
  for (int i = curve->count > 0; i <= arcs; i++)
    curve->points[curve->count++] =
        lander_to_scene(radius, vec_along(from, vec_sub(to, from), (double)i / arcs));
}

static void draw_round_world(Scene *scene, const LanderMission *mission) {
  const Vec centre = {0, 0}, *outline = mission->outline;
  double radius = mission->physics.radius, sky = lander_stage(mission).high.x - radius;
  for (int i = 1; i <= SHADES; i++) {
    scene_circle(scene, &HAZE, centre, radius + sky * i / SHADES);
    scene_circle(scene, &DUSK, centre, radius + 0.5 * sky * i / SHADES);
  }
  Curve rim = {0};
  Vec closing = {outline[0].x + lander_lap(&mission->physics), outline[0].y};
  for (size_t i = 0; i < mission->outline_count; i++)
    curve_add(&rim, radius, outline[i], i + 1 < mission->outline_count ? outline[i + 1] : closing);
  scene_polygon(scene, &ROCK, rim.points, rim.count);
  double core = radius + lander_ground_extent(&mission->ground).low.y;
  for (int i = 1; i < SHADES; i++)
    scene_circle(scene, &DEPTHS, centre, core * (1 - 0.8 * i * (i + 8) / (SHADES * (SHADES + 8))));
  scene_line(scene, &RIM, rim.points, rim.count);
  free(rim.points);
}

/* A narrow pad's glow fans out, so that it can still be found. */
static void draw_pad(Scene *scene, const LanderMission *mission, LanderPad pad) {
  enum { GLOWS = 5 };
  double radius = mission->physics.radius, size = lander_drawn_size(mission);
  Vec left = {pad.left, pad.y}, right = {pad.right, pad.y};
  Curve curve = {0};
  curve_add(&curve, radius, left, right);
  size_t deck = curve.count;
  for (int i = 1; i <= GLOWS; i++) {
    Vec up = {0, size * 0.9 * i * i / (GLOWS * GLOWS)};
    Vec out = {greater(size - (pad.right - pad.left), 0) * i / (2 * GLOWS), 0};
    Vec top_right = vec_add(vec_add(right, up), out), top_left = vec_sub(vec_add(left, up), out);
    curve.count = deck;
    curve_add(&curve, radius, right, top_right);
    curve_add(&curve, radius, top_right, top_left);
    scene_polygon(scene, &PAD_GLOW, curve.points, curve.count);
  }
  scene_line(scene, &PAD, curve.points, deck);
  scene_circle(scene, &BEACON, curve.points[0], 0.09 * size);
  scene_circle(scene, &BEACON, curve.points[deck - 1], 0.09 * size);
  free(curve.points);
}

void lander_draw_backdrop(const void *map, Scene *scene) {
  const LanderMission *mission = &((const LanderMap *)map)->mission;
  LanderBox stage = lander_stage(mission);
  scene_stage(scene, stage.low, stage.high, NIGHT, stage_span(mission) / 50000);
  Random random = random_seeded(mission->outline_count, 0);
  draw_heavens(scene, stage, lander_drawn_size(mission), &random);
  if (mission->physics.radius > 0)
    draw_round_world(scene, mission);
  else
    draw_flat_world(scene, mission, &random);
  for (size_t i = 0; i < mission->pad_count; i++)
    draw_pad(scene, mission, mission->pads[i]);
}
