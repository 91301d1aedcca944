/* What the scene_*() calls of a game leave behind, for the encoder and the SVG output to read.
 * {0} is an empty Scene. */
#pragma once

#include "common/base/text.h"
#include "server/games/scene/scene.h"

/* With the numbers of each. */
typedef enum ShapeKind {
  SHAPE_CIRCLE,   /* x y radius */
  SHAPE_ELLIPSE,  /* x y half_x half_y degrees */
  SHAPE_BOX,      /* low_x low_y high_x high_y */
  SHAPE_LINE,     /* x y ... */
  SHAPE_POLYGON,  /* x y ... */
  SHAPE_FIGURE,   /* x y degrees scale */
  SHAPE_TEXT,     /* x y height */
  SHAPE_TILES,    /* low_x low_y size columns */
  SHAPE_PICTURE,  /* low_x low_y size columns */
  SHAPE_FOCUS,    /* x y reach up_degrees */
  SHAPE_GAUGE,    /* value least most */
  SHAPE_VIEW,     /* low_x low_y high_x high_y */
  SHAPE_BODY,     /* x y radius seat named */
  SHAPE_STANDING, /* seat share lead */
  SHAPE_MARK,     /* seat */
} ShapeKind;

/* All about a shape that is constant. Members that its kind does not use are NULL. */
typedef struct Look {
  ShapeKind kind;
  int gauge_decimals;
  const char *layer;
  const Style *style;
  const Figure *figure;
  const TileKind *tiles;
  const char *gauge_name, *gauge_unit;
} Look;

/* A stretch of a scene's `numbers` or `strings`. */
typedef struct Stretch {
  size_t start, length;
} Stretch;

typedef struct Shape {
  Look look;
  Stretch numbers;
  Stretch text; /* the words, cells or pixels */
  Stretch click;
} Shape;

typedef struct Stage {
  Vec low, high;
  const char *background;
  double resolution;
} Stage;

struct Scene {
  Stage stage;
  const char *layer;
  Shape *shapes;
  size_t shape_count, shape_capacity;
  double *numbers;
  size_t number_count, number_capacity;
  Text strings;
};

/* Readies the scene for another frame. It keeps its stage and its memory. */
void scene_clear(Scene *scene);
void scene_free(Scene *scene);

static inline Span scene_string(const Scene *scene, Stretch stretch) {
  return (Span){text_string(&scene->strings) + stretch.start, stretch.length};
}
