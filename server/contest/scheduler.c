#include "server/contest/scheduler.h"

#include "common/base/alloc.h"
#include "server/contest/running_job.h"

typedef struct Runner Runner;

typedef struct Slot {
  Runner *runner;
  Fixture *fixture; /* NULL while free */
  int tries;
} Slot;

struct Runner {
  EventLoop *loop;
  const RunnerOptions *options;
  const RunnerHooks *hooks;
  void *context;
  Slot *slots;
  int64_t running;
  bool stopped;
  Error *error;
};

static void stop(Runner *runner) {
  runner->stopped = true;
  for (int64_t i = 0; i < runner->options->jobs; i++)
    if (runner->slots[i].fixture)
      fixture_abandon(runner->slots[i].fixture);
}

static void on_start(void *context, const Job *job, Trial *trial) {
  Runner *runner = ((Slot *)context)->runner;
  if (runner->hooks->on_start)
    runner->hooks->on_start(runner->context, job, trial);
}

static void on_end(void *context, const JobResult *result);

static void launch(Slot *slot, const Job *job) {
  static const FixtureHooks hooks = {on_start, on_end};
  Runner *runner = slot->runner;
  runner->running++;
  slot->tries++;
  slot->fixture = fixture_create(runner->loop, job, runner->options, &hooks, slot);
  if (!fixture_launch(slot->fixture, runner->error))
    stop(runner);
}

static void fill_slots(Runner *runner) {
  for (int64_t i = 0; i < runner->options->jobs && !runner->stopped; i++) {
    Slot *slot = &runner->slots[i];
    Job job = {.slot = (size_t)i};
    if (slot->fixture)
      continue;
    if (!runner->hooks->next(runner->context, &job))
      break;
    *slot = (Slot){.runner = runner};
    launch(slot, &job);
  }
}

static void on_end(void *context, const JobResult *result) {
  Slot *slot = context;
  Runner *runner = slot->runner;
  slot->fixture = NULL;
  runner->running--;
  if (result && result->delayed && slot->tries < REPLAY_LIMIT)
    launch(slot, result->job);
  else if (result && !runner->hooks->on_result(runner->context, result, runner->error))
    stop(runner);
  fill_slots(runner);
  if (!runner->running)
    uv_stop(event_loop_uv(runner->loop));
}

static void on_signal(void *context) {
  Runner *runner = context;
  if (!runner->stopped)
    error_set(runner->error, "interrupted");
  stop(runner);
}

bool runner_run(EventLoop *loop, const RunnerOptions *options, const RunnerHooks *hooks,
                void *context, Error *error) {
  Runner runner = {.loop = loop,
                   .options = options,
                   .hooks = hooks,
                   .context = context,
                   .slots = NEW(Slot, (size_t)options->jobs),
                   .error = error};
  event_loop_on_signal(loop, on_signal, &runner);
  fill_slots(&runner);
  while (runner.running)
    event_loop_run(loop);
  event_loop_on_signal(loop, NULL, NULL);
  free(runner.slots);
  return !runner.stopped;
}
