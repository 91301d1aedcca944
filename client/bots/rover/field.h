/* `field`: the potential-field controller that a contestant described after the 2008 contest. The
 * ground slopes down to home, and each obstacle stands on a hill (field_potential.h).
 *
 * At each `T` the bot tries all sequences of three commands, from where the rover will be when its
 * reply takes effect. It sends the first command of the one that ends lowest, and brakes when home
 * lies inside its turning circle. It remembers every obstacle but finds no routes, so walls and
 * dead ends trap it. In the viewer it draws its field as a heat map, and its next second as a
 * line. */
#pragma once

#include "client/runtime/strategy.h"

extern const Strategy rover_field;
