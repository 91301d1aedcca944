/* What both bots do besides finding routes: read messages, make the experiments, and keep track of
 * which plan the server has.
 *
 * A plan starts a little more than the delay ahead, from the state to which the plan in force
 * leads. The server takes it whole or, if it comes late, not at all. So the plan in force is always
 * known, and a stall costs time but not the run. Whenever telemetry differs from the prediction,
 * that plan is replayed under the new belief, and replaced if it no longer wins.
 *
 * A moving part's whole path is known once it has turned, and the bot waits a while for that if it
 * is safe to. A target is expected to keep its course until it has landed, and its track is
 * remembered for later runs (common/models/platformer/). */
#pragma once

#include "client/bots/platformer/experiments.h"
#include "client/runtime/strategy.h"

typedef struct SentPlan {
  bool awaits_receipt;
  Route route;
  int frame; /* in which it was sent */
} SentPlan;

/* {0} at first. */
typedef struct Executor {
  Belief belief;
  Experiments experiments;
  Experiments experiments_before; /* the last experiment, in case that is refused */
  int run;
  Route winning_route; /* the keys of the last run that was won */
  Route schedule;      /* this run's keys from frame 0, as the server has them */
  Route opening;       /* the same for the next run */
  bool wins;           /* the schedule does, as far as is known */
  bool stale;          /* that must be worked out again */
  unsigned checked_version;
  int experiment_end;          /* frame */
  int lead;                    /* frames that a plan needs to get to the server */
  SentPlan sent, sent_opening; /* the last for this run, and for the next */
} Executor;

typedef enum ExecutorState {
  EXECUTOR_NO_NEWS,     /* there is no news, or later news is waiting */
  EXECUTOR_BUSY,        /* no plan for this run may be sent now */
  EXECUTOR_NEEDS_ROUTE, /* the schedule does not win */
  EXECUTOR_ON_ROUTE,
} ExecutorState;

/* Takes any message. */
bool platformer_executor_receive(Executor *executor, Span message, Link *link, ExecutorState *state,
                                 Error *error);

/* The state from which a plan could start, `spare` frames later than it must. */
Attempt platformer_executor_outlook(const Executor *executor, int spare);

/* Moves a route for this run on to the first frame for which it is in time. False unless it then
 * wins. */
bool platformer_executor_fit(const Executor *executor, Route *route);

/* Sends a plan for this run or the next, and draws one for this. The last one for that run must
 * have had its receipt. */
void platformer_executor_send(Executor *executor, int run, const Route *route, Link *link);

void platformer_executor_free(Executor *executor);
