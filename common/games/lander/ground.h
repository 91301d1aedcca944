/* The ground: a polyline with rock on its right-hand side, so below where it runs to the right.
 * Edge N joins points N and N + 1. */
#pragma once

#include "common/base/geometry.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct LanderBox {
  Vec low, high;
} LanderBox;

/* Level ground on which a landing counts. */
typedef struct LanderPad {
  double left, right, y;
} LanderPad;

static inline Vec lander_pad_middle(const LanderPad *pad) {
  return (Vec){(pad->left + pad->right) / 2, pad->y};
}

typedef struct LanderGround {
  Vec *points;
  size_t count;
  LanderBox *boxes; /* a binary tree over the edges: the root is 1, and edge N is leaves + N */
  size_t leaves;
} LanderGround;

typedef struct LanderContact {
  double fraction; /* of the way along the chord */
  size_t edge;
  Vec point;
} LanderContact;

/* A round planet's ground is repeated this many times to either side. */
enum { LANDER_SPARE_LAPS = 2 };

/* Copies at least two points, moved down by `sink`. `lap` is 0 on a flat world. */
LanderGround lander_ground_make(const Vec *points, size_t count, double lap, double sink);
void lander_ground_free(LanderGround *ground);

static inline LanderBox lander_box_around(Vec a, Vec b, double reach) {
  return (LanderBox){{lesser(a.x, b.x) - reach, lesser(a.y, b.y) - reach},
                     {greater(a.x, b.x) + reach, greater(a.y, b.y) + reach}};
}

static inline LanderBox lander_ground_extent(const LanderGround *ground) {
  return ground->boxes[1];
}

/* Moves `edge` on to the first edge, itself included, whose box meets `box`:
 * `for (size_t edge = 0; lander_ground_next(ground, box, &edge); edge++)`. */
bool lander_ground_next(const LanderGround *ground, LanderBox box, size_t *edge);

/* Whether a chord meets an edge, and how far along the chord. */
bool lander_ground_crosses(const LanderGround *ground, size_t edge, Vec from, Vec to,
                           double *fraction);

/* The first place where a chord meets the ground. */
bool lander_ground_contact(const LanderGround *ground, Vec from, Vec to, LanderContact *contact);

/* The height of the ground straight below a point; the lowest ground's where there is none. */
double lander_ground_below(const LanderGround *ground, Vec point);

/* Whether a point lies in the open: the ground straight below it faces up. */
bool lander_ground_is_open(const LanderGround *ground, Vec point);

/* Fills `pads`, which has room for `count`, with each level stretch that faces up. */
size_t lander_level_stretches(const Vec *points, size_t count, LanderPad *pads);
