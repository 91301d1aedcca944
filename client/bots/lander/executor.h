/* What both bots share: reading the messages, and flying by a schedule of controls.
 *
 * Each reply is a `plan` for several steps, so a stalled bot's rocket keeps its course. A reply may
 * take some steps to reach the server. Those steps are left as they were last scheduled, and a bot
 * decides only what comes after them, from the state predicted for then. */
#pragma once

#include "client/bots/lander/probe.h"
#include "client/runtime/strategy.h"

/* In steps: the longest round trip that is provided for. */
enum { MOST_LEAD = 500, SCHEDULE_LENGTH = MOST_LEAD + LANDER_PLAN_LIMIT };

/* A plan that was sent, as the steps that it covers. */
typedef struct SentPlan {
  int64_t start, end;
  LanderControls last;
} SentPlan;

typedef struct LanderExecutor {
  LanderMission mission;
  bool has_mission;
  LanderEstimator estimator;
  LanderState state; /* after `step` steps; unrounded, also where telemetry is not */
  int64_t step;
  int lead;                                 /* steps that a reply is taken to need */
  bool was_heard;                           /* a reply has acted */
  LanderControls schedule[SCHEDULE_LENGTH]; /* from `step` on */
  SentPlan sent[SCHEDULE_LENGTH];           /* a ring: the newest plan as of each recent step */
  Probe probe;
} LanderExecutor;

typedef enum LanderEvent {
  EVENT_ERROR,
  EVENT_NONE,
  EVENT_MISSION, /* a mission has come, and there is time to think */
  EVENT_DECIDE,  /* answer with lander_executor_fly() */
} LanderEvent;

LanderEvent lander_executor_receive(LanderExecutor *executor, Span message, Link *link,
                                    Error *error);
void lander_executor_free(LanderExecutor *executor);

/* The state `ahead` steps from now, under the schedule. */
LanderState lander_executor_outlook(const LanderExecutor *executor, int ahead);

/* The controls that the rocket should have during a step, which starts from `state`. */
typedef LanderControls LanderLaw(void *context, const LanderState *state, int64_t step);

/* Schedules the steps from `ahead` on by a law, and sends the schedule. */
void lander_executor_fly(LanderExecutor *executor, int ahead, LanderLaw *law, void *context,
                         Link *link);

/* Whether that would end in a safe landing within a few seconds. */
bool lander_executor_would_land(const LanderExecutor *executor, int ahead, LanderLaw *law,
                                void *context);

/* Comes straight down at half the speed that a landing allows, but hovers while it is too fast
 * sideways or too tilted to land. */
LanderControls lander_executor_settle(const LanderExecutor *executor, const LanderState *state);
