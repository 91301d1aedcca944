/* A plan, as the champion's searches share it. Its angles are radians, and are never wrapped. */
#pragma once

#include "client/bots/rover/champion/chase.h"

/* A step lasts from one `T` to the next, and the controls can change in each of its two slots. */
enum { PLAN_STEP_MS = 100, PLAN_SLOT_MS = 50, PLAN_SLOTS = 2, PLAN_STEP_LIMIT = 256 };
#define PLAN_STEP_S 0.1F

/* A step names a heading for its turn to settle at, and a speed, and comes as near to them as it
 * can. So a command that lands late shifts the rest of the route a little, but does not turn it. */
typedef struct Move {
  float heading, speed;
} Move;

#define FULL_SPEED 1e9F /* asks for full throttle, whatever the speed */

/* Martians that are played out against each simulated rover. */
enum { HUNTER_LIMIT = 12 };

typedef struct Pose {
  float x, y, cosine, sine;
  float heading, turn_rate, speed;
  float cost;    /* seconds: all risks so far and, once ended, the time too */
  float capture; /* the chance of it, so far */
  bool ended;    /* at home or in a crater */
  ChaserPose hunters[HUNTER_LIMIT];
} Pose;

typedef struct Plan {
  Move moves[PLAN_STEP_LIMIT];
  Pose poses[PLAN_STEP_LIMIT + 1]; /* before each move, and after the last */
  int steps;
  float value; /* seconds to get home, risks included */
} Plan;
