/* What the champion means to do. In the search, angles are radians and are never wrapped. */
#pragma once

#include "client/bots/rover/champion/chase.h"

/* A step lasts from one `T` to the next, and the steering can change in each of its two slots. */
enum { PLAN_STEP_MS = 100, PLAN_SLOT_MS = 50, PLAN_SLOTS = 2, PLAN_STEP_LIMIT = 128 };
#define PLAN_STEP_S 0.1F
#define PLAN_SLOT_S 0.05F

/* A step names a heading and leaves the steering that gets there soonest to the helm. So a command
 * that lands late shifts the rest of the route a little, but does not turn it. */
typedef struct Move {
  float heading;
  int8_t pedal;
} Move;

/* Martians that are played out against each imagined rover. */
enum { HUNTER_LIMIT = 6 };

typedef struct Pose {
  float x, y, cosine, sine;
  float heading, turn_rate, speed;
  float approach_speed; /* the speed a sight's length ago, when this place came into view */
  float cost;           /* seconds: all risks so far and, once ended, the time too */
  float capture;        /* the chance of it, so far */
  bool ended;           /* at home or in a crater */
  ChaserPose hunters[HUNTER_LIMIT];
} Pose;

typedef struct Plan {
  Move moves[PLAN_STEP_LIMIT];
  Pose poses[PLAN_STEP_LIMIT + 1]; /* before each move, and after the last */
  float value;                     /* seconds to get home, risks included */
} Plan;
