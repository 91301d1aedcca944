/* One try at a job, in a worker: its bots' processes and its trial. */
#pragma once

#include "server/contest/job.h"

typedef struct RunningJob RunningJob;

typedef struct RunningJobHooks {
  /* The time to add observers. */
  void (*on_start)(void *context, Trial *trial);
  /* The last call. No process is left, and the trial is freed. `result` is NULL if the job was
   * abandoned; otherwise the hook takes over its connections, which are still open. */
  void (*on_end)(void *context, JobResult *result);
} RunningJobHooks;

RunningJob *running_job_create(EventLoop *loop, const Job *job, const JobOptions *options,
                               const RunningJobHooks *hooks, void *context);

/* Starts the bots; no hook runs before this returns. On failure, abandon the job. */
bool running_job_launch(RunningJob *running, Error *error);

/* Kills its bots. on_end follows, never before this returns. */
void running_job_abandon(RunningJob *running);
