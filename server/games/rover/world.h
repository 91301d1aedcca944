/* One rover trial as it stands, and the points at which the two rule sets differ. */
#pragma once

#include "common/base/random.h"
#include "server/games/rover/herd.h"
#include "server/games/rover/map.h"
#include "server/games/rover/sight.h"

/* Something that a body touches. {0} is nothing. */
typedef struct RoverContact {
  enum { TOUCHES_NOTHING, TOUCHES_EDGE, TOUCHES_MARTIAN, TOUCHES_DISC } kind;
  const RoverDisc *disc; /* NULL for the other kinds */
  Vec position;          /* of the body, as it touches the disc */
} RoverContact;

/* What is due at one moment, as a string of these in their order. */
#define DUE_MOVE "M"
#define DUE_TELEMETRY "T"
#define DUE_POLL "P"
#define DUE_DISCARD "D" /* a poll whose commands are thrown away */

/* What the order of events depends on, under the 2008 rules. */
typedef struct RoverHistory {
  uint8_t bounces; /* bit i: the rover bounced i moves before the last */
  uint8_t queue_state;
} RoverHistory;

typedef struct RoverWorld RoverWorld;

/* A Rules' `detail`. */
typedef struct RoverRules {
  /* Called once for each multiple of ROVER_STEP_MS up to the time limit. Time is up after the
   * last of them. */
  const char *(*agenda)(RoverHistory *history, int64_t now, int64_t time_limit);
  void (*hide)(RoverSight *sight, Vec eye);
  /* What ends the step that a body has just made. */
  RoverContact (*rover_contact)(const RoverWorld *world, Vec from);
  RoverContact (*martian_contact)(const RoverMap *map, Vec from, Vec to);
  /* Chooses a Martian's controls, and may change its `wander`. */
  RoverControls (*think)(RoverWorld *world, const RoverEnemy *nature, const RoverBody *body,
                         double *wander);
  int think_ms;
} RoverRules;

extern const RoverRules rover_rules_task, rover_rules_2008;

struct RoverWorld {
  const RoverMap *map;
  const RoverRules *rules;
  Table *table;
  uint64_t seed;

  const RoverRun *run;
  Random random;
  const char *agenda; /* the rest of this moment's; NULL before it begins */
  RoverHistory history;
  RoverBody rover;
  RoverControls controls;
  RoverClearing clearing;
  RoverSight sight; /* as of the last `T` */
  RoverHerd herd;   /* a place for each of the run's enemies */
};

/* Game.open, close, start_run, step and quiet_until. */
void *rover_world_open(const void *map, const Rules *rules, uint64_t seed, Table *table);
void rover_world_close(void *world);
void rover_world_start_run(void *world, int run);
int64_t rover_world_step(void *world);
int64_t rover_world_quiet_until(const void *world, int64_t next_ms);
