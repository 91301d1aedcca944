/* One job under way: its ports, its processes and its trial. Only the runner uses this. */
#pragma once

#include "server/contest/scheduler.h"

typedef struct Fixture Fixture;

typedef struct FixtureHooks {
  void (*on_start)(void *context, const Job *job, Trial *trial);
  /* The last call; the fixture is freed afterwards. `result` is NULL if it was abandoned. */
  void (*on_end)(void *context, const JobResult *result);
} FixtureHooks;

Fixture *fixture_create(EventLoop *loop, const Job *job, const RunnerOptions *options,
                        const FixtureHooks *hooks, void *context);

/* Starts the bots; no hook runs before this returns. On failure, abandon the fixture. */
bool fixture_launch(Fixture *fixture, Error *error);

/* Kills its bots. on_end follows, never before this returns. */
void fixture_abandon(Fixture *fixture);
