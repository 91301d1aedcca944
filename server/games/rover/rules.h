/* The points at which the rover's two rule sets differ. */
#pragma once

#include "server/games/rover/world.h"

/* Something that a body touches. {0} is nothing. */
typedef struct RoverContact {
  enum { TOUCHES_NOTHING, TOUCHES_EDGE, TOUCHES_MARTIAN, TOUCHES_DISC } kind;
  const RoverDisc *disc; /* NULL for the other kinds */
  Vec position;          /* of the body, as it touches the disc */
} RoverContact;

/* What is due at one moment, as a string of up to three of these in their order. */
#define DUE_MOVE "M"
#define DUE_TELEMETRY "T"
#define DUE_POLL "P"
#define DUE_DISCARD "D" /* a poll whose commands are thrown away */

typedef struct RoverRules {
  /* Called once for each multiple of ROVER_STEP_MS up to the time limit. Time is up after the
   * last of them. */
  const char *(*agenda)(RoverHistory *history, int64_t now, int64_t time_limit);
  void (*hide)(RoverSight *sight, Vec eye);
  /* Optional: called at each `T`, for rules under which what was seen matters later. */
  void (*note_telemetry)(RoverWorld *world, const RoverMap *map);
  /* What ends the step that a body has just made. */
  RoverContact (*rover_contact)(const RoverWorld *world, const RoverMap *map, Vec from);
  RoverContact (*martian_contact)(const RoverMap *map, Vec from, Vec to);
  /* Chooses a Martian's controls, and may change its `wander`. */
  RoverControls (*think)(RoverWorld *world, const RoverMap *map, const RoverEnemy *enemy,
                         const RoverBody *body, double *wander);
  int think_ms;
} RoverRules;

extern const RoverRules rover_rules_task, rover_rules_2008;
