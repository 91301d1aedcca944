#include "server/games/scene/shapes.h"

#include "common/base/alloc.h"

/* A gauge keeps about a thousand steps over its range, and never less than whole numbers. */
enum { GAUGE_STEPS = 1000, GAUGE_DECIMALS_LIMIT = 6 };

void scene_clear(Scene *scene) {
  scene->layer = NULL;
  scene->shape_count = scene->number_count = 0;
  text_truncate(&scene->strings, 0);
}

void scene_free(Scene *scene) {
  free(scene->shapes);
  free(scene->numbers);
  text_free(&scene->strings);
  *scene = (Scene){0};
}

static void add_numbers(Scene *scene, Shape *shape, const double *numbers, size_t count) {
  RESERVE(scene->numbers, scene->number_capacity, scene->number_count + count);
  for (size_t i = 0; i < count; i++)
    scene->numbers[scene->number_count++] = isfinite(numbers[i]) ? numbers[i] : 0;
  shape->numbers.length += count;
}

static Shape *add_shape(Scene *scene, Look look, const double *numbers, size_t count) {
  RESERVE(scene->shapes, scene->shape_capacity, scene->shape_count + 1);
  Shape *shape = &scene->shapes[scene->shape_count++];
  look.layer = scene->layer ? scene->layer : SCENE_WORLD;
  *shape = (Shape){.look = look, .numbers.start = scene->number_count};
  add_numbers(scene, shape, numbers, count);
  return shape;
}

static Stretch add_string(Scene *scene, Span string) {
  Stretch stretch = {scene->strings.length, string.length};
  text_add_span(&scene->strings, string);
  return stretch;
}

static void add_points(Scene *scene, Look look, const Vec *points, size_t count) {
  Shape *shape = add_shape(scene, look, NULL, 0);
  for (size_t i = 0; i < count; i++)
    add_numbers(scene, shape, (double[]){points[i].x, points[i].y}, 2);
}

static void add_grid(Scene *scene, Look look, Vec low, double size, size_t columns, Span cells) {
  if (!columns)
    return;
  cells.length -= cells.length % columns;
  Shape *shape = add_shape(scene, look, (double[]){low.x, low.y, size, (double)columns}, 4);
  shape->text = add_string(scene, cells);
}

void scene_stage(Scene *scene, Vec low, Vec high, const char *background, double resolution) {
  scene->stage = (Stage){low, high, background, resolution};
}

void scene_layer(Scene *scene, const char *name) {
  scene->layer = name;
}

void scene_circle(Scene *scene, const Style *style, Vec centre, double radius) {
  add_shape(scene, (Look){.kind = SHAPE_CIRCLE, .style = style},
            (double[]){centre.x, centre.y, radius}, 3);
}

void scene_ellipse(Scene *scene, const Style *style, Vec centre, Vec half_axes, double degrees) {
  add_shape(scene, (Look){.kind = SHAPE_ELLIPSE, .style = style},
            (double[]){centre.x, centre.y, half_axes.x, half_axes.y, degrees}, 5);
}

void scene_box(Scene *scene, const Style *style, Vec low, Vec high) {
  add_shape(scene, (Look){.kind = SHAPE_BOX, .style = style},
            (double[]){low.x, low.y, high.x, high.y}, 4);
}

void scene_line(Scene *scene, const Style *style, const Vec *points, size_t count) {
  add_points(scene, (Look){.kind = SHAPE_LINE, .style = style}, points, count);
}

void scene_polygon(Scene *scene, const Style *style, const Vec *points, size_t count) {
  add_points(scene, (Look){.kind = SHAPE_POLYGON, .style = style}, points, count);
}

void scene_figure(Scene *scene, const Style *style, const Figure *figure, Vec position,
                  double degrees, double scale) {
  add_shape(scene, (Look){.kind = SHAPE_FIGURE, .style = style, .figure = figure},
            (double[]){position.x, position.y, degrees, scale}, 4);
}

void scene_text(Scene *scene, const Style *style, Vec centre, double height, const char *text) {
  Shape *shape = add_shape(scene, (Look){.kind = SHAPE_TEXT, .style = style},
                           (double[]){centre.x, centre.y, height}, 3);
  shape->text = add_string(scene, span_of(text));
}

void scene_tiles(Scene *scene, const TileKind *kinds, Vec low, double tile_size, size_t columns,
                 Span cells) {
  add_grid(scene, (Look){.kind = SHAPE_TILES, .tiles = kinds}, low, tile_size, columns, cells);
}

void scene_picture(Scene *scene, Vec low, double pixel_size, size_t columns, Span pixels) {
  add_grid(scene, (Look){.kind = SHAPE_PICTURE}, low, pixel_size, columns, pixels);
}

void scene_clickable(Scene *scene, const char *command) {
  if (scene->shape_count)
    scene->shapes[scene->shape_count - 1].click = add_string(scene, span_of(command));
}

void scene_focus(Scene *scene, Vec position, double reach, double up_degrees) {
  add_shape(scene, (Look){.kind = SHAPE_FOCUS},
            (double[]){position.x, position.y, reach, up_degrees}, 4);
}

void scene_gauge(Scene *scene, const char *name, const char *unit, double value, double least,
                 double most) {
  Look look = {.kind = SHAPE_GAUGE, .gauge_name = name, .gauge_unit = unit};
  double steps = most - least;
  for (; steps < GAUGE_STEPS && look.gauge_decimals < GAUGE_DECIMALS_LIMIT; look.gauge_decimals++)
    steps *= 10;
  add_shape(scene, look, (double[]){value, least, most}, 3);
}

void scene_gauge_style(Scene *scene, const Style *style) {
  scene->shapes[scene->shape_count - 1].look.style = style;
}

void scene_view(Scene *scene, Vec low, Vec high) {
  add_shape(scene, (Look){.kind = SHAPE_VIEW}, (double[]){low.x, low.y, high.x, high.y}, 4);
}

void scene_body(Scene *scene, const Style *style, int seat, Vec position, double radius,
                bool named) {
  add_shape(scene, (Look){.kind = SHAPE_BODY, .style = style},
            (double[]){position.x, position.y, radius, seat, named}, 5);
}

void scene_standing(Scene *scene, const Style *style, int seat, const char *words, double share,
                    double lead, const char *unit) {
  Shape *shape =
      add_shape(scene, (Look){.kind = SHAPE_STANDING, .style = style, .gauge_unit = unit},
                (double[]){seat, share, lead}, 3);
  shape->text = add_string(scene, span_of(words));
}

void scene_mark(Scene *scene, const Style *style, int seat, const char *name) {
  Shape *shape = add_shape(scene, (Look){.kind = SHAPE_MARK, .style = style}, (double[]){seat}, 1);
  shape->text = add_string(scene, span_of(name));
}
