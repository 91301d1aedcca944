/* What both bots do besides finding routes: read messages, make the experiments, and keep track of
 * which plan the server has.
 *
 * A plan starts a few frames ahead, from the state that the plan in force leads to. The server
 * takes it whole or, if it comes late, not at all; so the plan in force is always known. */
#pragma once

#include "client/bots/platformer/survey.h"
#include "client/runtime/strategy.h"

typedef struct SentPlan {
  bool awaits_receipt;
  Route route;
  int frame; /* in which it was sent */
} SentPlan;

/* {0} at first. */
typedef struct Pilot {
  Belief belief;
  Survey survey;
  Survey survey_before; /* the last experiment, in case that is refused */
  int run;
  Route victory;  /* the keys of the last run that was won */
  Route schedule; /* this run's keys from frame 0, as the server has them */
  Route opening;  /* the same for the next run */
  bool wins;      /* the schedule does, as far as is known */
  bool stale;     /* that must be worked out again */
  unsigned checked_version;
  int experiment_end;          /* frame */
  int lead;                    /* frames that a plan needs to get to the server */
  SentPlan sent, sent_opening; /* the last for this run, and for the next */
} Pilot;

typedef enum PilotState {
  PILOT_ABSENT,      /* there is no news, or later news is waiting */
  PILOT_BUSY,        /* no plan for this run may be sent now */
  PILOT_NEEDS_ROUTE, /* the schedule does not win */
  PILOT_CRUISING,
} PilotState;

/* Takes any message. */
bool platformer_pilot_receive(Pilot *pilot, Span message, Link *link, PilotState *state,
                              Error *error);

/* The state from which a plan could start, `spare` frames later than it must. */
Attempt platformer_pilot_outlook(const Pilot *pilot, int spare);

/* Moves a route for this run on to the first frame for which it is in time. False unless it then
 * wins. */
bool platformer_pilot_fit(const Pilot *pilot, Route *route);

/* Sends a plan for this run or the next, and draws one for this. The last one for that run must
 * have had its receipt. */
void platformer_pilot_send(Pilot *pilot, int run, const Route *route, Link *link);

void platformer_pilot_free(Pilot *pilot);
