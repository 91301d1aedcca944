/* Plays plans for all four rovers a second or two ahead. Vector instructions play up to sixteen
 * variations at once. Units are metres, seconds and radians. Rovers 0 and 1 are the bot's own. */
#pragma once

#include "client/bots/rally/route.h"

enum { ROLLOUT_ROVERS = 4, ROLLOUT_BATCH = 16, ROLLOUT_PATCHES = 2 };
enum { PLAN_TICKS = 24, SCENE_LEGS = 5, SCENE_HAZARDS = 24 };
#define PLAN_TICK_S 0.1F
#define STEERING_GAIN 4.0F /* the turn rate wanted for each radian of heading error */

/* What a rover does for a tick, as a change to what its role's policy would do. */
typedef struct Action {
  float manual; /* 1 leaves the policy's steering out, 0 keeps it */
  float turn;   /* added to the policy's heading error */
  float pedal;  /* -1 brakes, 1 accelerates, 0 leaves it to the policy */
} Action;

/* {0} drives by its policy. */
typedef struct RoverPlan {
  Action actions[PLAN_TICKS];
} RoverPlan;

/* For each variation, an action that replaces the plan's from tick `from` to just before `to`. */
typedef struct Patch {
  float from[ROLLOUT_BATCH], to[ROLLOUT_BATCH];
  float manual[ROLLOUT_BATCH], turn[ROLLOUT_BATCH], pedal[ROLLOUT_BATCH];
} Patch;

/* Of the plans of one team's two rovers. */
typedef struct Variations {
  int team;
  Patch patches[2][ROLLOUT_PATCHES]; /* a later one covers an earlier one */
} Variations;

/* A beacon that a rover has yet to pass. */
typedef struct Leg {
  float x, y;
  float out_x, out_y; /* unit vector to the beacon after it; 0 for the last of the race */
  float first_cell;   /* of its grid in the routes */
  float rest_s;       /* from here to the finish */
} Leg;

typedef struct Hazard {
  float x, y;
  float reach;     /* the distance between centres at which it takes effect */
  float soonest_s; /* before which the rover cannot get there */
  bool crater;
} Hazard;

typedef struct SceneRover {
  float x, y, cosine, sine, speed, turn_rate, frozen_s;
  Leg last;             /* where a fall returns it to */
  Leg legs[SCENE_LEGS]; /* the next first */
  int legs_left;
  bool blocks;
  Leg station; /* where it would wait to block; `out` points to where the racer will come from */
  Hazard hazards[SCENE_HAZARDS]; /* the nearest first */
  int hazard_count;
} SceneRover;

/* The race at the moment when the next command takes effect. */
typedef struct RaceScene {
  float max_speed, accel, brake, drag, turn, hard_turn, rot_accel;
  float rover_radius, beacon_radius;
  float edge; /* the largest coordinate of a rover's centre */
  float fall_s;
  const Routes *routes;
  bool alone; /* only the time of the own rovers counts */
  SceneRover rovers[ROLLOUT_ROVERS];
  int leaders[2];   /* of each team, the rover that is nearer to the finish */
  bool contends[2]; /* the team's second is close behind its leader */
  int fine_ticks;   /* that are stepped singly; later ones go in pairs */
  int ticks;
} RaceScene;

typedef struct Outcomes {
  /* For each rover of the varied team, what its duel is worth to that team, in seconds. A duel is
   * between one team's leader and the other's second. */
  float worth_s[2][ROLLOUT_BATCH];
  float duels_met[ROLLOUT_BATCH]; /* 1 if rovers of different duels collided, else 0 */
  /* The first controls of the bot's own rovers. */
  float steer[2][ROLLOUT_BATCH], pedal[2][ROLLOUT_BATCH];
} Outcomes;

typedef void Rollout(const RaceScene *scene, const RoverPlan *const plans[ROLLOUT_ROVERS],
                     const Variations *variations, Outcomes *outcomes);

/* All give the same bits. They differ in the instructions that they need. */
Rollout rollout_baseline, rollout_avx2, rollout_avx512;

/* The fastest that this processor can run. */
Rollout *rollout_fastest(void);
