/* Starts a bot, plays one short trial with it under awkward conditions, and says what went wrong.
 * In a game for two the bot plays itself. */
#pragma once

#include "server/contest/checkup/probe_stream.h"
#include "server/contest/job.h"

typedef struct Conditions {
  const char *host; /* as the bot is told it; NULL for 127.0.0.1 */
  Delivery delivery;
  bool whole_trial;     /* otherwise only the first turns */
  bool each_run_starts; /* no run can do without a command */
  const char *override; /* as in a ProbeStream */
  double silence_s;     /* before the first message */
} Conditions;

typedef struct Findings {
  bool connected;
  Error problem;       /* empty if there is none */
  Error ending;        /* what was wrong with the way that it exited, or empty */
  Text log;            /* the caller frees it */
  double start_s;      /* until it connected */
  double mean_reply_s; /* in lockstep, but for the first */
  double tick_s;       /* simulated time between two prompts */
} Findings;

/* All is borrowed until the loop has run out, and by then `findings` is filled in. */
typedef struct ProbePlan {
  const Bot *bot;
  const JobOptions *options; /* for its limits and allowances */
  TrialSetup setup;
  Conditions conditions;
  Findings *findings;
} ProbePlan;

/* False if the arena could not start it; the loop must still be run. */
bool probe_start(EventLoop *loop, const ProbePlan *plan, Error *error);
