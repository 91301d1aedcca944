/* Learns the Martians' vehicle, which they all share, from how they move. Start with {0}. */
#pragma once

#include "client/bots/rover/champion/chase.h"

enum { MARTIAN_TURN_RATES = 256 };

/* A Martian's mean motion from one `T` to the next, in metres and degrees. */
typedef struct MeanMotion {
  double speed, accel, turn_rate;
} MeanMotion;

/* Sums for a straight line through accelerations (y) against squared speeds (x). */
typedef struct ThrustFit {
  double count, x, y, xx, xy;
} ThrustFit;

/* Readings in degrees a second, by the nearest whole number. */
typedef struct RateTally {
  double counts[MARTIAN_TURN_RATES], sums[MARTIAN_TURN_RATES];
} RateTally;

typedef struct MartianVehicle {
  ThrustFit thrust, braking;
  RateTally held, changes; /* turn rates that were kept up, and changes from a step to the next */
  double fastest_turn;
} MartianVehicle;

/* Takes two steps in a row of one Martian, with no bounce in either. */
void martian_vehicle_learn(MartianVehicle *martian_vehicle, MeanMotion before, MeanMotion now);

/* What has not shown yet is a guess. */
MartianLimits martian_vehicle_limits(const MartianVehicle *martian_vehicle);
