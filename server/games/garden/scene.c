/* A unit is a pixel of the board's picture, so that the picture can stand in for the tiles. */
#include "server/games/garden/world.h"

#include <stdio.h>

static const double tile_radius = 18;

#define FACE(colour)                                                                               \
  { .fill = (colour), .stroke = "#ffffff66", .width = 1.5 }
#define METAL FACE("#a9b1bf")
static const Style faces[GARDEN_KINDS] = {
    FACE("#ff7f5c"), FACE("#4fa8ff"), FACE("#bfe9f5"), FACE("#63cf7a"), FACE("#f4ecd8"),
    FACE("#ffa9cf"), FACE("#9a7fd1"), FACE("#7fe0d0"), METAL,           METAL,
    METAL,           METAL,           METAL,           FACE("#ffd24a")};
static const Style symbol_line = {.stroke = "#1a2030", .width = 3};
static const Style symbol_ink = {.fill = "#1a2030"};
static const Style shade = {.fill = "#141a2688"};
static const Style clear = {.fill = "#00000000"};
static const Style picked_ring = {.stroke = "#ffd75e", .width = 5};
static const Style unpaired_ring = {.stroke = "#ff6b6b", .width = 3, .dashed = true};
static const Style taken_ring = {.stroke = "#ffd75e", .width = 2, .dashed = true};

/* One pen line each. The elements and salt have their alchemical signs. */
static const struct {
  size_t count;
  Vec points[9];
} signs[GARDEN_QUICKSILVER] = {
    [GARDEN_FIRE] = {4, {{-9, -6}, {9, -6}, {0, 10}, {-9, -6}}},
    [GARDEN_WATER] = {4, {{-9, 6}, {9, 6}, {0, -10}, {-9, 6}}},
    [GARDEN_AIR] = {8, {{-9, 2}, {9, 2}, {4.5, 2}, {9, -6}, {-9, -6}, {0, 10}, {4.5, 2}, {0, 2}}},
    [GARDEN_EARTH] =
        {8, {{-9, -2}, {9, -2}, {4.5, -2}, {9, 6}, {-9, 6}, {0, -10}, {4.5, -2}, {0, -2}}},
    [GARDEN_SALT] = {2, {{-9, 0}, {9, 0}}},
    [GARDEN_LIFE] = {5, {{-7, 3}, {0, 10}, {0, -10}, {0, 10}, {7, 3}}},
    [GARDEN_DEATH] = {5, {{-7, -3}, {0, -10}, {0, 10}, {0, -10}, {7, -3}}},
};

static Vec centre_of(int cell) {
  Pixel corner = garden_patch_corner(cell);
  return (Vec){corner.x + GARDEN_PATCH / 2.0,
               GARDEN_PICTURE_HEIGHT - corner.y - GARDEN_PATCH / 2.0};
}

void garden_draw_backdrop(const void *opaque, Scene *scene) {
  /* A little smaller than the cell, to leave a gap. */
  static const Vec corners[] = {{0, 22}, {19, 11}, {19, -11}, {0, -22}, {-19, -11}, {-19, 11}};
  static const Figure hexagon = {corners, 6, 0};
  (void)opaque;
  scene_stage(scene, (Vec){-15, -15}, (Vec){GARDEN_PICTURE_WIDTH + 15, GARDEN_PICTURE_HEIGHT + 50},
              TURNS_BACKGROUND, 0.1);
  for (int cell = 0; cell < GARDEN_CELLS; cell++)
    scene_figure(scene, &turns_panel, &hexagon, centre_of(cell), 0, 1);
}

static void draw_sign(GardenKind kind, Vec centre, Scene *scene) {
  static const char *const names[] = {"Hg", "Pb", "Sn", "Fe", "Cu", "Ag", "Au"};
  if (kind >= GARDEN_QUICKSILVER) {
    scene_text(scene, &symbol_ink, centre, 15, names[kind - GARDEN_QUICKSILVER]);
    return;
  }
  Vec points[sizeof signs->points / sizeof(Vec)];
  for (size_t i = 0; i < signs[kind].count; i++)
    points[i] = vec_add(centre, signs[kind].points[i]);
  scene_line(scene, &symbol_line, points, signs[kind].count);
  if (kind == GARDEN_SALT)
    scene_circle(scene, &symbol_line, centre, 9);
}

static Vec place_point(int point, Vec centre) {
  Vec offset = vec_scale(glyph_point(point), GLYPH_STEP);
  return (Vec){centre.x + offset.x, centre.y - offset.y};
}

static void draw_glyph(Glyph glyph, Vec centre, Scene *scene) {
  for (int number = 0; number < GLYPH_STROKES; number++) {
    Stroke stroke = glyph_stroke(number);
    if (glyph >> number & 1)
      scene_line(scene, &symbol_line,
                 (Vec[]){place_point(stroke.from, centre), place_point(stroke.to, centre)}, 2);
  }
}

static void draw_tile(const Garden *world, GardenKind kind, Vec centre, bool playable,
                      Scene *scene) {
  scene_circle(scene, &faces[kind], centre, tile_radius);
  if (world->camera)
    draw_glyph(world->camera->glyphs[kind], centre, scene);
  else
    draw_sign(kind, centre, scene);
  if (!playable)
    scene_circle(scene, &shade, centre, tile_radius + 0.5);
}

static void draw_marks(const Garden *world, Scene *scene) {
  for (CellSet rest = world->last_taken; rest; rest &= rest - 1)
    scene_circle(scene, &taken_ring, centre_of(garden_cell(rest)), tile_radius - 3);
  if (world->unpaired)
    scene_circle(scene, &unpaired_ring, centre_of(garden_cell(world->unpaired)), tile_radius + 1);
  if (world->picked)
    scene_circle(scene, &picked_ring, centre_of(garden_cell(world->picked)), tile_radius + 1);
  if (world->turns.outcome)
    return;
  for (CellSet rest = garden_playable(&world->board); rest; rest &= rest - 1) {
    char command[24];
    snprintf(command, sizeof command, "pick %d;", garden_cell(rest));
    scene_circle(scene, &clear, centre_of(garden_cell(rest)), tile_radius);
    scene_clickable(scene, command);
  }
  turns_draw_button(scene, (Vec){GARDEN_PICTURE_WIDTH - 35, 15}, (Vec){30, 11}, "resign",
                    "resign;");
}

/* The mount hides the tips of the outer cells. */
static void draw_picture(const Garden *world, Scene *scene) {
  scene_box(scene, &turns_panel, (Vec){-5, -5},
            (Vec){GARDEN_PICTURE_WIDTH + 5, GARDEN_PICTURE_HEIGHT + 5});
  scene_picture(scene, (Vec){0, 0}, 1, GARDEN_PICTURE_WIDTH,
                (Span){(const char *)world->camera->picture, GARDEN_PICTURE_SIZE});
}

static const char *advice(const Garden *world) {
  static const char *const pairings[GARDEN_LEAD] = {
      [GARDEN_FIRE] = "No pair: fire needs fire or salt",
      [GARDEN_WATER] = "No pair: water needs water or salt",
      [GARDEN_AIR] = "No pair: air needs air or salt",
      [GARDEN_EARTH] = "No pair: earth needs earth or salt",
      [GARDEN_SALT] = "No pair: salt needs an element or salt",
      [GARDEN_LIFE] = "No pair: life needs death",
      [GARDEN_DEATH] = "No pair: death needs life",
      [GARDEN_QUICKSILVER] = "No pair: quicksilver needs a metal"};
  if (!world->unpaired)
    return "Take the bright tiles in pairs";
  GardenKind kind = garden_kind(garden_text(&world->board).cells[garden_cell(world->unpaired)]);
  return kind < GARDEN_LEAD ? pairings[kind] : "No pair: a metal needs quicksilver";
}

void garden_draw_frame(const void *opaque, Scene *scene) {
  const Garden *world = opaque;
  /* The picture is large to record, so only the run's first frame has it. */
  bool pictured = world->camera && table_now(world->turns.table) == 0;
  turns_draw_caption(&world->turns, scene,
                     (Vec){GARDEN_PICTURE_WIDTH / 2.0, GARDEN_PICTURE_HEIGHT + 26}, 18,
                     pictured ? "What the bot sees" : advice(world));
  if (pictured)
    draw_picture(world, scene);
  BoardText text = garden_text(&world->board);
  CellSet playable = garden_playable(&world->board);
  for (int cell = 0; cell < GARDEN_CELLS && !pictured; cell++)
    if (text.cells[cell] != GARDEN_EMPTY)
      draw_tile(world, garden_kind(text.cells[cell]), centre_of(cell),
                (playable & garden_set_of(cell)) != 0, scene);
  draw_marks(world, scene);
  scene_gauge(scene, "tiles", "", garden_count(world->board.tiles), 0, GARDEN_CELLS);
}
