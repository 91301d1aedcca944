/* The constant part of a shape, as it is stored. */
#pragma once

#include "server/games/scene/shapes.h"

enum { LOOK_UNIT_LIMIT = 5 };

/* A shape's numbers are stored as whole multiples of these, which repeat along a line. */
typedef struct LookUnits {
  double each[LOOK_UNIT_LIMIT];
  size_t count;
} LookUnits;

LookUnits look_units(const Look *look, double resolution);
bool look_equal(const Look *a, const Look *b);
void look_add_json(Text *out, const Look *look, const LookUnits *units);

static inline bool look_has_points(const Look *look) {
  return look->kind == SHAPE_LINE || look->kind == SHAPE_POLYGON;
}
