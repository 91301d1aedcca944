/* Plays trials side by side, starting each bot as its own process on a port of its own. */
#pragma once

#include "server/net/session.h"
#include "server/process/bot_process.h"
#include "server/process/bots.h"

enum { REPLAY_LIMIT = 3 };

typedef struct RunnerOptions {
  int64_t jobs;
  double start_s; /* a bot's allowance for connecting */
  ProcessLimits limits;
  Pace pace;
  bool replays; /* a trial that the server delayed by more than `max_delay_ms` */
  int64_t max_delay_ms;
  bool drawing;
  const char *stdio; /* the dialect in which commands talk on stdin and stdout, or NULL */
} RunnerOptions;

typedef struct Job {
  TrialSetup setup; /* the runner fills in the labels */
  const Bot *bots[SEAT_LIMIT];
  uint64_t number; /* the caller's */
  size_t slot;     /* set by the runner: below `jobs`, and no other job under way has it */
} Job;

/* Valid during the hook. */
typedef struct JobResult {
  const Job *job;
  SeatResult seats[SEAT_LIMIT]; /* with CPU times, and reasons that say how the process ended */
  Span logs[SEAT_LIMIT];
  bool delayed; /* by the server, in each of REPLAY_LIMIT tries */
} JobResult;

typedef struct RunnerHooks {
  /* False if there is no job for now. It is asked again after each result. */
  bool (*next)(void *context, Job *job);
  /* Optional: the time to add observers. It comes again for a trial that is played again. */
  void (*on_start)(void *context, const Job *job, Trial *trial);
  /* The trial is over and its processes are gone. False, with an error, stops the runner. */
  bool (*on_result)(void *context, const JobResult *result, Error *error);
} RunnerHooks;

/* Runs the loop until there are no more jobs, whatever else is open on it. False if it was
 * interrupted, or if the arena itself failed; the jobs then under way give no result. No process
 * is left either way. */
bool runner_run(EventLoop *loop, const RunnerOptions *options, const RunnerHooks *hooks,
                void *context, Error *error);
