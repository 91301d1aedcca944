/* Plane geometry. y points up; angles are degrees, anticlockwise from +x. */
#pragma once

#include "common/base/trig.h"

#include <math.h>

typedef struct Vec {
  double x, y;
} Vec;

/* Unlike fmin and fmax these compile to one instruction; they do not care for NaN. */
static inline double lesser(double a, double b) {
  return a < b ? a : b;
}

static inline double greater(double a, double b) {
  return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
  return lesser(greater(value, low), high);
}

static inline double to_radians(double degrees) {
  return degrees * M_PI / 180;
}

static inline double to_degrees(double radians) {
  return radians * 180 / M_PI;
}

/* Into [-180, 180]; both ends stay as they are. */
static inline double wrap_degrees(double angle) {
  if (fabs(angle) > 3600)
    angle = fmod(angle, 360);
  while (angle > 180)
    angle -= 360;
  while (angle < -180)
    angle += 360;
  return angle;
}

static inline Vec vec_add(Vec a, Vec b) {
  return (Vec){a.x + b.x, a.y + b.y};
}

static inline Vec vec_sub(Vec a, Vec b) {
  return (Vec){a.x - b.x, a.y - b.y};
}

static inline Vec vec_scale(Vec a, double factor) {
  return (Vec){a.x * factor, a.y * factor};
}

/* from + direction * amount */
static inline Vec vec_along(Vec from, Vec direction, double amount) {
  return vec_add(from, vec_scale(direction, amount));
}

static inline double vec_dot(Vec a, Vec b) {
  return a.x * b.x + a.y * b.y;
}

static inline double vec_cross(Vec a, Vec b) {
  return a.x * b.y - a.y * b.x;
}

static inline double vec_length(Vec a) {
  return sqrt(vec_dot(a, a));
}

static inline double vec_distance_squared(Vec a, Vec b) {
  return vec_dot(vec_sub(a, b), vec_sub(a, b));
}

static inline double vec_distance(Vec a, Vec b) {
  return sqrt(vec_distance_squared(a, b));
}

/* A vector too short to have a direction comes back unchanged. */
static inline Vec vec_unit(Vec a) {
  double length = vec_length(a);
  return length < 1e-5 ? a : (Vec){a.x / length, a.y / length};
}

static inline Vec vec_from_degrees(double angle) {
  SineCosine both = trig_sincos(to_radians(angle));
  return (Vec){both.cosine, both.sine};
}

static inline double vec_degrees(Vec a) {
  return to_degrees(trig_atan2(a.y, a.x));
}

/* Turns `a` by the angle of the unit vector `turn`. */
static inline Vec vec_rotate(Vec a, Vec turn) {
  return (Vec){a.x * turn.x - a.y * turn.y, a.x * turn.y + a.y * turn.x};
}

/* The point of the segment that is nearest to `point`. */
static inline Vec segment_nearest(Vec from, Vec to, Vec point) {
  Vec span = vec_sub(to, from);
  double squared = vec_dot(span, span);
  if (squared <= 0)
    return from;
  return vec_along(from, span, clamp(vec_dot(vec_sub(point, from), span) / squared, 0, 1));
}
