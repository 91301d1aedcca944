/* Trigonometry and logarithms that give the same bits on every machine. The C library's do not: it
 * picks its code by the processor. Whatever decides a trial or a generated map uses these. Angles
 * are in radians. */
#pragma once

#include <stdbool.h>

typedef struct SineCosine {
  double sine, cosine;
} SineCosine;

SineCosine trig_sincos(double angle);
double trig_atan2(double y, double x);
double trig_asin(double sine);
double trig_acos(double cosine);
double trig_log(double value);
double trig_pow(double base, double exponent);

static inline double trig_sin(double angle) {
  return trig_sincos(angle).sine;
}

static inline double trig_cos(double angle) {
  return trig_sincos(angle).cosine;
}

/* Makes this thread use the C library's after all: only to verify recordings that were made so. */
void trig_use_system(bool used);
