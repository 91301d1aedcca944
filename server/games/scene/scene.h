/* What a game looks like, as plain shapes in its own units with y up. The viewer and the SVG
 * output draw these and know no game. Later shapes cover earlier ones.
 *
 * A recording stores a frame as differences from the one before, and the viewer glides between
 * frames, while the list of shapes stays the same and only their numbers change. So give moving
 * things in a steady order, and put changing numbers in gauges rather than in text. */
#pragma once

#include "common/base/geometry.h"
#include "common/base/span.h"

typedef struct Scene Scene;

/* Styles are told apart by address, so make them static constants. */
typedef struct Style {
  const char *fill;   /* "#rrggbb" or "#rrggbbaa"; NULL for none. Text uses it too */
  const char *stroke; /* the same */
  double width;       /* of the stroke, in screen pixels */
  bool dashed;
  bool reveals; /* ground that such a shape has covered is "seen"; the rest is drawn dimmed */
  bool casts_shadow;
  bool jumps; /* from one frame to the next, where other shapes glide */
} Style;

/* A small body's outline, facing +x. A static constant, like a style. */
typedef struct Figure {
  const Vec *outline;
  size_t count;
  double least_pixels; /* it is enlarged so that its length on screen is at least this */
} Figure;

/* How one character of a tile grid looks. A list of these is a static constant that ends with
 * a row of zeros. */
typedef struct TileKind {
  char symbol;
  const Style *style;
  const Figure *figure; /* in the unit square; NULL fills the square */
} TileKind;

/* Backdrop only: the part of the plane to show, the colour behind it, and the finest distance
 * worth storing. */
void scene_stage(Scene *scene, Vec low, Vec high, const char *background, double resolution);

/* Shapes from here on belong to a layer (a string constant) that people can switch off. Each
 * backdrop and frame starts in SCENE_WORLD. A ghost shows only its SCENE_PLAYER layer. */
#define SCENE_WORLD "world"
#define SCENE_PLAYER "player"
void scene_layer(Scene *scene, const char *name);

void scene_circle(Scene *scene, const Style *style, Vec centre, double radius);
void scene_ellipse(Scene *scene, const Style *style, Vec centre, Vec half_axes, double degrees);
void scene_box(Scene *scene, const Style *style, Vec low, Vec high);
void scene_line(Scene *scene, const Style *style, const Vec *points, size_t count);
void scene_polygon(Scene *scene, const Style *style, const Vec *points, size_t count);
void scene_figure(Scene *scene, const Style *style, const Figure *figure, Vec position,
                  double degrees, double scale);

/* Centred on `centre`; `height` is in the game's units. The text is copied. */
void scene_text(Scene *scene, const Style *style, Vec centre, double height, const char *text);

/* `cells` is rows of `columns` characters, top row first, and is copied. A symbol that is not in
 * `kinds` is left empty. */
void scene_tiles(Scene *scene, const TileKind *kinds, Vec low, double tile_size, size_t columns,
                 Span cells);

/* A grey picture, one byte a pixel, laid out like tiles. */
void scene_picture(Scene *scene, Vec low, double pixel_size, size_t columns, Span pixels);

/* A person's click on the shape just added sends `command` (with its ";"). It is copied. */
void scene_clickable(Scene *scene, const char *command);

/* Frames only: where the player is, for the trail, the label and the following camera. That
 * camera shows `reach` units all round, and turns so that direction `up_degrees` is up (90 for no
 * turn). */
void scene_focus(Scene *scene, Vec position, double reach, double up_degrees);

/* Frames only: a number to show and plot. `name` and `unit` are string constants. */
void scene_gauge(Scene *scene, const char *name, const char *unit, double value, double least,
                 double most);

/* The gauge by which ghosts are ranked while they race: the less, the further ahead. */
#define SCENE_TO_GO "to go"

/* Plots the gauge just added in `fill`, and any part of it below zero in `stroke` if that is set.
 */
void scene_gauge_style(Scene *scene, const Style *style);

/* The rest is for frames only, and for games in which each seat has a colour: the style's `fill`,
 * as "#rrggbb". */

/* The box that the following camera should show, in place of a focus. The viewer smooths its
 * changes, and widens it to hold every body. */
void scene_view(Scene *scene, Vec low, Vec high);

/* One of a seat's bodies, which leaves a short trail. Give each a style of its own; a change of
 * style breaks the trail. The seat's name is shown over a `named` one. A person who shares the seat
 * has the first. */
void scene_body(Scene *scene, const Style *style, int seat, Vec position, double radius,
                bool named);

/* The seat's row on the board: a few words, the share of the way that it has come, and by how much
 * it is ahead, which is negative if it is behind. `unit` is a string constant. */
void scene_standing(Scene *scene, const Style *style, int seat, const char *words, double share,
                    double lead, const char *unit);

/* Marks this frame on the timeline, for something that befell a seat or SCENE_NO_SEAT. */
enum { SCENE_NO_SEAT = -1 };
void scene_mark(Scene *scene, const Style *style, int seat, const char *name);
