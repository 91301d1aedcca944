/* The mistakes that new bots make, how to bring each out, and how to mend it. */
#pragma once

#include "server/contest/checkup/probe.h"

typedef enum TrapClock {
  CLOCK_THAT_WORKS, /* lockstep, if the bot has shown that it can play it */
  CLOCK_IN_LOCKSTEP,
  CLOCK_IN_REAL_TIME,
} TrapClock;

typedef struct Trap {
  const char *name;
  const char *advice;
  const char *rules;
  CourseWriter *course;
  Conditions conditions;
  TrapClock clock;
  bool optional; /* a bot can compete without it */
} Trap;

/* The first two are plain play, on which the rest depend. */
enum { TRAP_LOCKSTEP, TRAP_REAL_TIME, PLAIN_TRAPS, TRAP_RUNS = PLAIN_TRAPS };

/* Those of every game, and then this one's own. The caller frees them. */
Trap *traps_of(const Game *game, int *count);
