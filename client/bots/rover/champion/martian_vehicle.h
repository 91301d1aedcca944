/* Learns the Martians' vehicle, which they all share, from how they move. Start with {0}. */
#pragma once

#include "client/bots/rover/champion/chase.h"

enum { MARTIAN_TURN_RATES = 64 };

/* A Martian's mean motion from one `T` to the next, in metres and degrees. */
typedef struct Gait {
  double speed, accel, turn_rate;
} Gait;

/* Sums for a straight line through accelerations (y) against squared speeds (x). */
typedef struct ThrustFit {
  double count, x, y, xx, xy;
} ThrustFit;

typedef struct MartianVehicle {
  double hard_turn, rot_accel, brake; /* the most that any has shown */
  ThrustFit thrust;
  uint32_t held_rates[MARTIAN_TURN_RATES]; /* how often each whole turn rate was kept up */
} MartianVehicle;

/* Takes two gaits in a row of one Martian, with no bounce in either. */
void martian_vehicle_learn(MartianVehicle *martian_vehicle, Gait before, Gait now);

/* What has not shown yet is a guess. */
Agility martian_vehicle_agility(const MartianVehicle *martian_vehicle);
