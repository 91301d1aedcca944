/* Tells thrust, mass, drag and wind apart, from how the velocity changes.
 *
 * What is left of a step's force after gravity and thrust is drag: r = -c |u| u, for an airspeed
 * u. The wind is level, so u's vertical part is the rocket's own, and r.y = -sqrt(c |r|) v.y
 * whatever the wind. That leaves three constants for least squares; the wind then follows. */
#pragma once

#include "common/games/lander/motion.h"

/* One step, as at its middle. */
typedef struct ForceSample {
  Vec push;         /* the throttle, along the thrust */
  Vec acceleration; /* beyond that of a free fall in a vacuum */
  Vec velocity;
  double fuel;
} ForceSample;

/* Masses are shares of the mass at the start. */
enum { FIT_THRUST, FIT_FUEL_SHARE, FIT_ROOT_DRAG, FIT_COUNT };
enum { FORCE_SAMPLE_LIMIT = 64 };

/* {0} is a ForceFit that has seen nothing. */
typedef struct ForceFit {
  ForceSample samples[FORCE_SAMPLE_LIMIT]; /* spread evenly over the flight, and the newest */
  int kept, thinnings;
  long seen;
  double values[FIT_COUNT];
} ForceFit;

ForceSample lander_force_sample(const LanderPhysics *physics, const LanderState *before,
                                const LanderState *after, double seconds);

/* Adds a sample, and sets the thrust, the masses and the drag. */
void lander_fit_forces(ForceFit *fit, ForceSample sample, double start_fuel,
                       LanderPhysics *physics);

/* The wind that blew in a sample, if the rest of `physics` is right. */
double lander_sample_wind(const LanderPhysics *physics, const ForceSample *sample);
