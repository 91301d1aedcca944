/* The soonest landing on flat ground, with constant gravity and instant turns: a tilted burn that
 * ends the horizontal speed, a coast, and a vertical burn. The problem is James McNeill's. */
#pragma once

#include "common/games/lander/motion.h"

#include <stdbool.h>

typedef struct SoonestBurn {
  bool possible;
  bool grazes;    /* the tilt is set by the lowest point of the first burn */
  double degrees; /* from the vertical, against the motion; 0 if there is no first burn */
  double seconds, distance;
} SoonestBurn;

/* `push` is the engine's acceleration, and `height` is above the ground. */
SoonestBurn lander_soonest_burn(double push, double gravity, double height, Vec velocity);

/* The height from which a vertical burn just ends a fall; infinite if none can. */
double lander_braking_height(double push, double gravity, double vertical_speed);

/* The gravity to put into these on a round planet: that at the ground, less the mean lift that
 * the horizontal speed gives while it is being braked. */
double lander_felt_gravity(const LanderPhysics *physics, double ground_y, double horizontal_speed);
