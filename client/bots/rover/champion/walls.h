/* Guesses at what unseen ground hides: a wall that runs out of sight probably goes on as it was,
 * straight or curved, and the farther the longer it is already. */
#pragma once

#include "client/bots/rover/champion/blind_risk.h"
#include "client/bots/rover/champion/ground.h"

/* Raises the ground's `detours` where walls may go on. False if none may. */
bool walls_extend(Ground *ground, const RoverObstacles *obstacles, BlindRisk *risk);
