/* Writing observations. A world and a model must give the same bits, so a world first rounds its
 * numbers as telemetry does, and both then share the rest of the way. */
#pragma once

#include "common/base/geometry.h"
#include "server/library/syrtis.h"

/* What a bot reads back after `value` is printed with this many decimals. */
static inline double as_printed(double value, int decimals) {
  static const double scales[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5};
  double scale = scales[decimals], scaled = value * scale, whole = rint(scaled);
  if (fabs(scaled - whole) == 0.5) {
    /* It may be a tie only because the product was rounded. */
    double lost = fma(value, scale, -scaled);
    whole = lost == 0 ? whole : scaled + copysign(0.5, lost);
  }
  return whole / scale;
}

static inline void put(float **out, double value) {
  *(*out)++ = (float)clamp(value, -SYRTIS_OBSERVATION_BOUND, SYRTIS_OBSERVATION_BOUND);
}

static inline void put_vec(float **out, Vec value, double scale) {
  put(out, value.x * scale);
  put(out, value.y * scale);
}

static inline void put_zeros(float **out, int count) {
  for (int i = 0; i < count; i++)
    *(*out)++ = 0;
}

/* Ahead and to the left, for something that faces `direction`. */
static inline Vec seen_along(Vec direction, Vec offset) {
  return (Vec){vec_dot(direction, offset), vec_cross(direction, offset)};
}

enum { NEAREST_LIMIT = 8 };

/* The nearest of the things offered, nearest first; of equals, the first offered. */
typedef struct Nearest {
  int wanted, count;
  double distances[NEAREST_LIMIT];
  int indices[NEAREST_LIMIT];
} Nearest;

static inline void nearest_offer(Nearest *nearest, int index, double distance) {
  if (nearest->count == nearest->wanted && distance >= nearest->distances[nearest->count - 1])
    return;
  nearest->count += nearest->count < nearest->wanted;
  int place = nearest->count - 1;
  for (; place > 0 && distance < nearest->distances[place - 1]; place--) {
    nearest->distances[place] = nearest->distances[place - 1];
    nearest->indices[place] = nearest->indices[place - 1];
  }
  nearest->distances[place] = distance;
  nearest->indices[place] = index;
}
