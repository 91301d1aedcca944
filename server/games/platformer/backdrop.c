/* What stands still: the sky, far mesas, the tiles and the platforms' rails. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/platformer/map.h"
#include "server/games/platformer/scene.h"

static const Style sky_bands[] = {
    {.fill = "#c2705f"}, {.fill = "#b06560"}, {.fill = "#9c5a61"}, {.fill = "#885061"},
    {.fill = "#754760"}, {.fill = "#633f5d"}, {.fill = "#533859"}, {.fill = "#453254"},
    {.fill = "#392c4e"}, {.fill = "#2f2747"}, {.fill = "#272240"}, {.fill = "#201e39"},
};
static const Style far_mesas = {.fill = "#3a244855"};
static const Style near_mesas = {.fill = "#2b1a3888"};
static const Style starlight = {.fill = "#ffffffaa"};
static const Style moon = {.fill = "#f3dcc866"};
static const Style moon_halo = {.fill = "#f3dcc814"};
static const Style rail = {.stroke = "#8be9fd77", .width = 1.5, .dashed = true};

static const Style rock = {.fill = "#a8502f"};
static const Style deep_rock = {.fill = "#7d3a26"};
static const Style pebble = {.fill = "#00000026"};
static const Style dust = {.fill = "#f5b377"};
static const Style steel = {.fill = "#cfd9e6"};
static const Style brass = {.fill = "#f0c96b"};
static const Style crystal = {.fill = "#ff4d6d"};
static const Style crystal_glint = {.fill = "#ffc2cd"};
static const Style gate = {.fill = "#3dffa866"};
static const Style gate_arrow = {.fill = "#d9ffee"};

PLATFORMER_FIGURE(crust, {0, 1}, {1, 1}, {1, .8}, {.8, .72}, {.6, .82}, {.35, .7}, {.15, .8},
                  {0, .8});
PLATFORMER_FIGURE(stone, {.15, .3}, {.3, .18}, {.52, .22}, {.58, .4}, {.4, .52}, {.2, .46});
PLATFORMER_FIGURE(seam, {.4, .62}, {.62, .55}, {.9, .62}, {.84, .76}, {.55, .78});
PLATFORMER_FIGURE(girder, {0, 1}, {1, 1}, {1, .84}, {.8, .84}, {.68, .66}, {.32, .66}, {.2, .84},
                  {0, .84});
PLATFORMER_FIGURE(ladder, {.14, 0}, {.24, 0}, {.24, .36}, {.76, .36}, {.76, 0}, {.86, 0}, {.86, 1},
                  {.76, 1}, {.76, .46}, {.24, .46}, {.24, 1}, {.14, 1});
PLATFORMER_FIGURE(rung, {.24, .88}, {.76, .88}, {.76, .98}, {.24, .98});
PLATFORMER_FIGURE(rope, {0, 1}, {.5, .95}, {1, 1}, {1, .9}, {.5, .85}, {0, .9});
PLATFORMER_FIGURE(spikes, {0, 0}, {.14, .85}, {.32, .25}, {.5, 1}, {.68, .25}, {.86, .85}, {1, 0});
PLATFORMER_FIGURE(icicles, {0, 1}, {.14, .15}, {.32, .75}, {.5, 0}, {.68, .75}, {.86, .15}, {1, 1});
PLATFORMER_FIGURE(glint, {.5, 1}, {.44, .15}, {.54, .15});
PLATFORMER_FIGURE(chevron, {.25, .2}, {.5, .2}, {.78, .5}, {.5, .8}, {.25, .8}, {.53, .5});

/* Looks of a block or a hazard, beside the tile's own. */
enum { LOOK_DEEP = 'd', LOOK_CRUST = 'c', LOOK_STONE = 's', LOOK_SEAM = 'm', LOOK_HANGING = 'v' };

static const TileKind bodies[] = {
    {TILE_BLOCK, &rock, NULL},
    {LOOK_DEEP, &deep_rock, NULL},
    {TILE_LEDGE, &steel, &girder},
    {TILE_LADDER, &brass, &ladder},
    {TILE_ROPE, &brass, &rope},
    {TILE_HAZARD, &crystal, &spikes},
    {LOOK_HANGING, &crystal, &icicles},
    {TILE_EXIT, &gate, NULL},
    {0},
};
static const TileKind details[] = {
    {LOOK_CRUST, &dust, &crust},
    {LOOK_STONE, &pebble, &stone},
    {LOOK_SEAM, &pebble, &seam},
    {TILE_LADDER, &brass, &rung},
    {TILE_HAZARD, &crystal_glint, &glint},
    {TILE_EXIT, &gate_arrow, &chevron},
    {0},
};

enum { TILES_PER_STAR = 28, STAR_LIMIT = 300, TILES_PER_MOON = 60 };

static void draw_sky(Scene *scene, Vec size, Random *random) {
  size_t bands = COUNT_OF(sky_bands);
  for (size_t i = 0; i < bands; i++)
    scene_box(scene, &sky_bands[i], (Vec){0, size.y * (double)i / (double)bands}, size);
  for (int i = 0; i < STAR_LIMIT && i < size.x * size.y / TILE / TILE / TILES_PER_STAR; i++) {
    double x = random_uniform(random, 0, size.x);
    double y = random_uniform(random, size.y * .4, size.y);
    scene_circle(scene, &starlight, (Vec){x, y}, random_uniform(random, 5, 13));
  }
  double radius = lesser(TILE, lesser(size.x, size.y) / 12);
  for (int i = 0; i * TILES_PER_MOON * TILE < size.x; i++) {
    double span = lesser(TILES_PER_MOON * TILE, size.x - i * TILES_PER_MOON * TILE);
    Vec centre = {i * TILES_PER_MOON * TILE + span * .3, size.y - 3 * radius};
    scene_circle(scene, &moon_halo, centre, radius * 1.6);
    scene_circle(scene, &moon, centre, radius);
  }
}

static void draw_mesas(Scene *scene, const Style *style, Vec size, double height, Random *random) {
  Vec *points = NEW(Vec, (size_t)(size.x / TILE) + 8);
  size_t count = 1;
  for (double x = 0; x < size.x;) {
    double y = height * random_uniform(random, .35, 1);
    points[count++] = (Vec){x, y};
    x = lesser(x + random_uniform(random, 2, 6) * TILE, size.x);
    points[count++] = (Vec){x, y * random_uniform(random, .94, 1)};
    x += random_uniform(random, .6, 1.8) * TILE;
  }
  points[count++] = (Vec){size.x, 0};
  scene_polygon(scene, style, points, count);
  free(points);
}

static bool is_buried(const Level *level, int column, int row) {
  for (int up = -1; up <= 1; up++)
    for (int right = -1; right <= 1; right++)
      if (row + up >= 0 && platformer_tile(level, column + right, row + up) != TILE_BLOCK)
        return false;
  return true;
}

static void draw_tiles(Scene *scene, const Level *level, Random *random) {
  static const char speckles[] = {LOOK_STONE, LOOK_SEAM, TILE_EMPTY, TILE_EMPTY};
  char *body = alloc_string(level->tiles);
  char *detail = alloc_string(level->tiles);
  for (int i = 0; body[i]; i++) {
    int column = i % level->columns;
    int row = level->rows - 1 - i / level->columns;
    if (body[i] == TILE_HAZARD && platformer_tile(level, column, row + 1) == TILE_BLOCK &&
        platformer_tile(level, column, row - 1) != TILE_BLOCK)
      body[i] = detail[i] = LOOK_HANGING;
    if (body[i] != TILE_BLOCK)
      continue;
    if (is_buried(level, column, row))
      body[i] = LOOK_DEEP;
    detail[i] = (char)(platformer_tile(level, column, row + 1) != TILE_BLOCK
                           ? LOOK_CRUST
                           : speckles[random_between(random, 0, sizeof speckles - 1)]);
  }
  scene_tiles(scene, bodies, (Vec){0, 0}, TILE, (size_t)level->columns, span_of(body));
  scene_tiles(scene, details, (Vec){0, 0}, TILE, (size_t)level->columns, span_of(detail));
  free(body);
  free(detail);
}

void platformer_draw_backdrop(const void *map, Scene *scene) {
  const Level *level = &((const PlatformerMap *)map)->level;
  Vec size = {level->columns * TILE, level->rows * TILE};
  Random random = random_seeded((uint64_t)level->columns, (uint64_t)level->rows);
  scene_stage(scene, (Vec){0, 0}, size, "#14121f", 1);
  scene_layer(scene, "sky");
  draw_sky(scene, size, &random);
  draw_mesas(scene, &far_mesas, size, lesser(size.y * .6, 12 * TILE), &random);
  draw_mesas(scene, &near_mesas, size, lesser(size.y * .38, 7 * TILE), &random);
  scene_layer(scene, SCENE_WORLD);
  for (const MovingPart *part = level->parts; part < level->parts + level->part_count; part++) {
    double middle = part->width / 2.0;
    Vec ends[] = {{part->from.x + middle, part->from.y - TILE / 8.0},
                  {part->to.x + middle, part->to.y - TILE / 8.0}};
    if (!part->deadly)
      scene_line(scene, &rail, ends, 2);
  }
  draw_tiles(scene, level, &random);
}
