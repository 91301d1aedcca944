#include "common/games/lander/ground.h"

#include "common/base/alloc.h"

static void build_boxes(LanderGround *ground) {
  size_t edges = ground->count - 1;
  for (ground->leaves = 1; ground->leaves < edges;)
    ground->leaves *= 2;
  LanderBox *boxes = ground->boxes = NEW(LanderBox, 2 * ground->leaves);
  const LanderBox empty = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  for (size_t edge = 0; edge < ground->leaves; edge++)
    boxes[ground->leaves + edge] =
        edge < edges ? lander_box_around(ground->points[edge], ground->points[edge + 1], 0) : empty;
  for (size_t node = ground->leaves - 1; node; node--) {
    LanderBox a = boxes[2 * node], b = boxes[2 * node + 1];
    boxes[node] = (LanderBox){{lesser(a.low.x, b.low.x), lesser(a.low.y, b.low.y)},
                              {greater(a.high.x, b.high.x), greater(a.high.y, b.high.y)}};
  }
}

LanderGround lander_ground_make(const Vec *points, size_t count, double lap, double sink) {
  int spare = lap > 0 ? LANDER_SPARE_LAPS : 0;
  LanderGround ground = {.points = NEW(Vec, count * (2 * spare + 1) + 1)};
  for (int turn = -spare; turn <= spare; turn++)
    for (size_t i = 0; i < count; i++)
      ground.points[ground.count++] = (Vec){points[i].x + turn * lap, points[i].y - sink};
  if (spare)
    ground.points[ground.count++] = (Vec){points[0].x + (spare + 1) * lap, points[0].y - sink};
  build_boxes(&ground);
  return ground;
}

void lander_ground_free(LanderGround *ground) {
  free(ground->points);
  free(ground->boxes);
  *ground = (LanderGround){0};
}

static bool boxes_meet(const LanderBox *a, const LanderBox *b) {
  return a->low.x <= b->high.x && b->low.x <= a->high.x && a->low.y <= b->high.y &&
         b->low.y <= a->high.y;
}

bool lander_ground_next(const LanderGround *ground, LanderBox box, size_t *edge) {
  if (*edge + 1 >= ground->count)
    return false;
  size_t node = *edge ? ground->leaves + *edge : 1;
  for (;;) {
    if (!boxes_meet(&ground->boxes[node], &box)) {
      /* On to the largest subtree that starts where this one ends. */
      node++;
      node >>= __builtin_ctzl(node);
      if (node == 1)
        return false;
    } else if (node < ground->leaves) {
      node *= 2;
    } else {
      *edge = node - ground->leaves;
      return *edge + 1 < ground->count;
    }
  }
}

bool lander_ground_crosses(const LanderGround *ground, size_t edge, Vec from, Vec to,
                           double *fraction) {
  Vec a = ground->points[edge], b = ground->points[edge + 1];
  /* Each corner's side is computed alike for both its edges, so no chord slips between them. */
  Vec chord = vec_sub(to, from), span = vec_sub(b, a);
  if (vec_cross(chord, vec_sub(a, from)) * vec_cross(chord, vec_sub(b, from)) > 0)
    return false;
  double before = vec_cross(span, vec_sub(from, a)), after = vec_cross(span, vec_sub(to, a));
  if (!(before * after <= 0) || before == after)
    return false;
  *fraction = before / (before - after);
  return true;
}

bool lander_ground_contact(const LanderGround *ground, Vec from, Vec to, LanderContact *contact) {
  LanderBox box = lander_box_around(from, to, 0);
  *contact = (LanderContact){.fraction = INFINITY};
  for (size_t edge = 0; lander_ground_next(ground, box, &edge); edge++) {
    double fraction;
    if (lander_ground_crosses(ground, edge, from, to, &fraction) && fraction < contact->fraction)
      *contact = (LanderContact){fraction, edge, vec_along(from, vec_sub(to, from), fraction)};
  }
  return contact->fraction <= 1;
}

static bool look_down(const LanderGround *ground, Vec point, LanderContact *contact) {
  Vec bottom = {point.x, lander_ground_extent(ground).low.y - 1};
  return point.y > bottom.y && lander_ground_contact(ground, point, bottom, contact);
}

double lander_ground_below(const LanderGround *ground, Vec point) {
  LanderContact contact;
  return look_down(ground, point, &contact) ? contact.point.y : lander_ground_extent(ground).low.y;
}

bool lander_ground_is_open(const LanderGround *ground, Vec point) {
  /* Counts the edges below, each without its right-hand end, so that corners count once. */
  LanderBox column = {{point.x, lander_ground_extent(ground).low.y}, point};
  bool open = false;
  for (size_t edge = 0; lander_ground_next(ground, column, &edge); edge++) {
    Vec a = ground->points[edge], b = ground->points[edge + 1];
    if ((a.x <= point.x) != (b.x <= point.x))
      open ^= a.y + (b.y - a.y) * (point.x - a.x) / (b.x - a.x) < point.y;
  }
  return open;
}

size_t lander_level_stretches(const Vec *points, size_t count, LanderPad *pads) {
  size_t found = 0;
  for (size_t i = 0; i + 1 < count; i++) {
    Vec a = points[i], b = points[i + 1];
    if (a.y != b.y || a.x >= b.x)
      continue;
    if (found && pads[found - 1].right == a.x && pads[found - 1].y == a.y)
      pads[found - 1].right = b.x;
    else
      pads[found++] = (LanderPad){a.x, b.x, a.y};
  }
  return found;
}
