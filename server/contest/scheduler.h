/* Plays jobs side by side, in a worker process for each core. What is played, and what becomes of
 * the results, is up to a policy, which runs in this process alone. A worker that dies is replaced,
 * and its jobs start again. */
#pragma once

#include "server/contest/job.h"
#include "server/referee/recording/recorder.h"
#include "server/referee/recording/transcript_stream.h"

typedef struct Scheduler Scheduler;

/* Where trials are recorded and shown. {0} is nowhere. */
typedef struct JobOutputs {
  Destination destination; /* without a path if nothing is recorded */
  RecorderFailure *on_recording_failure;
  void *context;
  TranscriptSink viewer; /* without functions if nobody watches */
} JobOutputs;

typedef struct Policy {
  /* False if there is no job for now. It is asked again after each result, and after
   * scheduler_wake(). */
  bool (*next)(void *context, Job *job);
  /* The trial is over and its processes are gone. Takes over the result. */
  void (*on_result)(void *context, JobResult *result);
  /* For jobs with connections: these ended with their worker, so the job cannot start again. */
  void (*on_lost)(void *context, const Job *job);
  bool waits;      /* for more jobs, until it is stopped */
  bool keeps_maps; /* jobs come in no order of maps, so workers keep every map */
} Policy;

/* `options` and `policy` outlive it. Workers are started as they are needed. */
Scheduler *scheduler_create(EventLoop *loop, const JobOptions *options, JobOutputs outputs,
                            const Policy *policy, void *context);

/* Runs the loop until there are no more jobs, and may then be called again. False if it failed or
 * was interrupted. */
bool scheduler_run(Scheduler *scheduler, Error *error);

/* The policy has new jobs. */
void scheduler_wake(Scheduler *scheduler);

/* For good: the jobs under way give no result. `failure` is NULL for an ordinary stop. */
void scheduler_stop(Scheduler *scheduler, const Error *failure);

/* Jobs under way. */
size_t scheduler_running(const Scheduler *scheduler);

/* Frees a result. Only now do the connections that came with its job see their end. */
void scheduler_release(Scheduler *scheduler, JobResult *result);

/* Before a map that has been played is freed. */
void scheduler_forget_map(Scheduler *scheduler, const Map *map);

/* Stops it, and runs the loop until no process is left. Release every result first. Gives
 * `ok`, unless a worker has exited with a failure. */
bool scheduler_close(Scheduler *scheduler, bool ok, Error *error);
