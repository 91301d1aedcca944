#include "server/maps/svg.h"

#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/games/scene/shapes.h"
#include "server/referee/trial.h"

/* A long, thin stage gets more than the usual size, so that its short side stays legible. */
enum { USUAL_SIDE_PIXELS = 1000, SHORT_SIDE_PIXELS = 240, LONGEST_SIDE_PIXELS = 8000 };
enum { RGB_LENGTH = sizeof "#rrggbb" - 1 };

typedef struct Canvas {
  Text *out;
  Vec top_left;
  double scale; /* pixels for each of the game's units */
} Canvas;

static Vec to_pixels(const Canvas *canvas, Vec point) {
  return (Vec){(point.x - canvas->top_left.x) * canvas->scale,
               (canvas->top_left.y - point.y) * canvas->scale};
}

static void add_attribute(Text *out, const char *name, double value) {
  text_format(out, " %s=\"", name);
  text_add_decimal(out, value, 2);
  text_add_char(out, '"');
}

/* SVG 1.1 has no alpha in its colours. */
static void add_paint(Text *out, const char *name, const char *colour) {
  text_format(out, " %s=\"%.*s\"", name, RGB_LENGTH, colour ? colour : "none");
  if (colour && strlen(colour) > RGB_LENGTH)
    text_format(out, " %s-opacity=\"%.2f\"", name,
                (double)strtol(colour + RGB_LENGTH, NULL, 16) / UINT8_MAX);
}

static void open_group(Text *out, const Style *style) {
  text_add(out, "<g");
  add_paint(out, "fill", style->fill);
  if (style->stroke) {
    add_paint(out, "stroke", style->stroke);
    add_attribute(out, "stroke-width", style->width > 0 ? style->width : 1);
  }
  text_add(out, style->dashed ? " stroke-dasharray=\"6 5\">\n" : ">\n");
}

static void add_vertex(const Canvas *canvas, bool first, Vec point) {
  Vec pixel = to_pixels(canvas, point);
  text_add_char(canvas->out, first ? 'M' : 'L');
  text_add_decimal(canvas->out, pixel.x, 2);
  text_add_char(canvas->out, ' ');
  text_add_decimal(canvas->out, pixel.y, 2);
}

static void add_box(const Canvas *canvas, Vec low, Vec high) {
  const Vec corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
  for (size_t i = 0; i < 4; i++)
    add_vertex(canvas, !i, corners[i]);
  text_add_char(canvas->out, 'Z');
}

/* `axis` is where the figure's own (1, 0) goes. */
static void add_outline(const Canvas *canvas, const Figure *figure, Vec origin, Vec axis) {
  for (size_t i = 0; i < figure->count; i++)
    add_vertex(canvas, !i, vec_add(origin, vec_rotate(figure->outline[i], axis)));
  text_add_char(canvas->out, 'Z');
}

static double visible_scale(const Canvas *canvas, const Figure *figure, double scale) {
  double back = INFINITY;
  double front = -INFINITY;
  for (size_t i = 0; i < figure->count; i++) {
    back = lesser(back, figure->outline[i].x);
    front = greater(front, figure->outline[i].x);
  }
  return front > back ? greater(scale, figure->least_pixels / canvas->scale / (front - back))
                      : scale;
}

static void draw_path(const Canvas *canvas, const Shape *shape, const double *numbers) {
  const Look *look = &shape->look;
  text_add(canvas->out, look->kind == SHAPE_LINE ? "<path fill=\"none\" d=\"" : "<path d=\"");
  if (look->kind == SHAPE_BOX) {
    add_box(canvas, (Vec){numbers[0], numbers[1]}, (Vec){numbers[2], numbers[3]});
  } else if (look->kind == SHAPE_FIGURE) {
    double scale = visible_scale(canvas, look->figure, numbers[3]);
    add_outline(canvas, look->figure, (Vec){numbers[0], numbers[1]},
                vec_scale(vec_from_degrees(numbers[2]), scale));
  } else {
    for (size_t i = 0; i < shape->numbers.length; i += 2)
      add_vertex(canvas, !i, (Vec){numbers[i], numbers[i + 1]});
    if (look->kind == SHAPE_POLYGON && shape->numbers.length)
      text_add_char(canvas->out, 'Z');
  }
  text_add(canvas->out, "\"/>\n");
}

static void draw_circle(const Canvas *canvas, const double *numbers) {
  Vec centre = to_pixels(canvas, (Vec){numbers[0], numbers[1]});
  text_add(canvas->out, "<circle");
  add_attribute(canvas->out, "cx", centre.x);
  add_attribute(canvas->out, "cy", centre.y);
  add_attribute(canvas->out, "r", numbers[2] * canvas->scale);
  text_add(canvas->out, "/>\n");
}

static void draw_ellipse(const Canvas *canvas, const double *numbers) {
  Vec centre = to_pixels(canvas, (Vec){numbers[0], numbers[1]});
  text_format(canvas->out, "<ellipse transform=\"translate(%.2f %.2f) rotate(%.2f)\"", centre.x,
              centre.y, -numbers[4]);
  add_attribute(canvas->out, "rx", numbers[2] * canvas->scale);
  add_attribute(canvas->out, "ry", numbers[3] * canvas->scale);
  text_add(canvas->out, "/>\n");
}

static void draw_text(const Canvas *canvas, const double *numbers, Span text) {
  const double baseline_drop = 0.35; /* of the height, below the middle of a capital */
  Vec baseline = to_pixels(canvas, (Vec){numbers[0], numbers[1] - baseline_drop * numbers[2]});
  text_add(canvas->out, "<text stroke=\"none\"");
  add_attribute(canvas->out, "x", baseline.x);
  add_attribute(canvas->out, "y", baseline.y);
  add_attribute(canvas->out, "font-size", numbers[2] * canvas->scale);
  text_add_char(canvas->out, '>');
  text_add_markup(canvas->out, text);
  text_add(canvas->out, "</text>\n");
}

/* One path for all the cells that hold the kind's symbol. */
static void draw_cells(const Canvas *canvas, const TileKind *kind, const double *numbers,
                       Span cells) {
  const char *cell = memchr(cells.data, kind->symbol, cells.length);
  if (!cell)
    return;
  double size = numbers[2];
  size_t columns = (size_t)numbers[3];
  size_t rows = cells.length / columns;
  open_group(canvas->out, kind->style);
  text_add(canvas->out, "<path d=\"");
  for (size_t i; cell; cell = memchr(cell + 1, kind->symbol, cells.length - i - 1)) {
    i = (size_t)(cell - cells.data);
    size_t rows_below = rows - 1 - i / columns;
    Vec low = {numbers[0] + size * (double)(i % columns), numbers[1] + size * (double)rows_below};
    if (kind->figure)
      add_outline(canvas, kind->figure, low, (Vec){size, 0});
    else
      add_box(canvas, low, vec_add(low, (Vec){size, size}));
  }
  text_add(canvas->out, "\"/></g>\n");
}

static void draw_picture(const Canvas *canvas, const double *numbers, Span pixels) {
  text_add(canvas->out, "<g shape-rendering=\"crispEdges\">\n");
  for (unsigned grey = 0; grey <= UINT8_MAX; grey++) {
    char *colour = alloc_format("#%02x%02x%02x", grey, grey, grey);
    TileKind kind = {.symbol = (char)grey, .style = &(Style){.fill = colour}};
    draw_cells(canvas, &kind, numbers, pixels);
    free(colour);
  }
  text_add(canvas->out, "</g>\n");
}

static void draw_shape(const Canvas *canvas, const Scene *scene, const Shape *shape) {
  const double *numbers = scene->numbers + shape->numbers.start;
  Span text = scene_string(scene, shape->text);
  switch (shape->look.kind) {
  case SHAPE_CIRCLE:
    draw_circle(canvas, numbers);
    break;
  case SHAPE_ELLIPSE:
    draw_ellipse(canvas, numbers);
    break;
  case SHAPE_BOX:
  case SHAPE_LINE:
  case SHAPE_POLYGON:
  case SHAPE_FIGURE:
    draw_path(canvas, shape, numbers);
    break;
  case SHAPE_TEXT:
    draw_text(canvas, numbers, text);
    break;
  case SHAPE_TILES:
    for (const TileKind *kind = shape->look.tiles; kind->symbol; kind++)
      draw_cells(canvas, kind, numbers, text);
    break;
  case SHAPE_PICTURE:
    draw_picture(canvas, numbers, text);
    break;
  case SHAPE_FOCUS:
  case SHAPE_GAUGE:
  case SHAPE_VIEW:
  case SHAPE_BODY:
  case SHAPE_STANDING:
  case SHAPE_MARK:
    break;
  }
}

/* Neighbours of one style share a group. */
static void draw_scene(const Canvas *canvas, const Scene *scene) {
  for (size_t i = 0; i < scene->shape_count;) {
    const Style *style = scene->shapes[i].look.style;
    if (style)
      open_group(canvas->out, style);
    for (; i < scene->shape_count && scene->shapes[i].look.style == style; i++)
      draw_shape(canvas, scene, &scene->shapes[i]);
    if (style)
      text_add(canvas->out, "</g>\n");
  }
}

void svg_render(const char *title, const Scene *backdrop, const Scene *frame, Text *out) {
  const Stage *stage = &backdrop->stage;
  Vec size = vec_sub(stage->high, stage->low);
  double longer = greater(size.x, size.y);
  double scale = clamp(SHORT_SIDE_PIXELS / lesser(size.x, size.y), USUAL_SIDE_PIXELS / longer,
                       LONGEST_SIDE_PIXELS / longer);
  Vec pixels = {greater(1, round(size.x * scale)), greater(1, round(size.y * scale))};
  text_format(out,
              "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
              "viewBox=\"0 0 %.0f %.0f\" font-family=\"sans-serif\" font-weight=\"600\" "
              "text-anchor=\"middle\" stroke-linejoin=\"round\">\n<title>",
              pixels.x, pixels.y, pixels.x, pixels.y);
  text_add_markup(out, span_of(title));
  text_add(out, "</title>\n<rect width=\"100%\" height=\"100%\"");
  add_paint(out, "fill", stage->background);
  text_add(out, "/>\n");
  Canvas canvas = {out, {stage->low.x, stage->high.y}, scale};
  draw_scene(&canvas, backdrop);
  draw_scene(&canvas, frame);
  text_add(out, "</svg>\n");
}

static void draw_first_frame(void *context, const Trial *trial, const TrialEvent *event) {
  Scene *frame = context;
  if (event->kind == TRIAL_CHANGED && !frame->shape_count)
    trial_draw_frame(trial, frame);
}

void svg_render_map(const Map *map, Text *out) {
  Scene backdrop = {0};
  Scene frame = {0};
  Error unused;
  TrialSetup setup = {.map = map,
                      .rules = game_rules(map->game, NULL, &unused),
                      .seed = 1,
                      .lockstep = true,
                      .labels = {"", ""}};
  Trial *trial = trial_create(&setup);
  trial_observe(trial, draw_first_frame, &frame);
  trial_start(trial);
  trial_free(trial);
  map->game->draw_backdrop(map->data, &backdrop);
  svg_render(map->name, &backdrop, &frame, out);
  scene_free(&backdrop);
  scene_free(&frame);
}
