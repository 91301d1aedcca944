#include "server/contest/match.h"

#include "server/contest/job_logs.h"
#include "server/contest/pairings.h"
#include "server/support/file.h"

typedef struct Match {
  const MatchPlan *plan;
  Pairings pairings;
  Scheduler *scheduler;
  MatchListener *listener;
  void *context;
} Match;

bool match_count_trials(const MatchPlan *plan, uint64_t *count, Error *error) {
  *count = 0;
  for (size_t i = 0; i < plan->maps.count; i++) {
    uint64_t pairings = pairing_count(plan->bots.count, plan->maps.maps[i]);
    if (!pairings)
      return FAIL(error, "%s has two seats: give --bot twice", plan->maps.operands[i]);
    *count += pairings * (uint64_t)plan->play->seeds;
  }
  return true;
}

static bool next_job(void *context, Job *job) {
  Match *match = context;
  Pairings *pairings = &match->pairings;
  if (!pairings_next(pairings))
    return false;
  job->setup =
      play_options_setup(match->plan->play, pairings->maps[pairings->map], pairings->seed_index);
  job->number = pairings->number - 1;
  for (int seat = 0; seat < job->setup.map->facts.seats; seat++)
    job->bots[seat] = &match->plan->bots.bots[pairings->seated[seat]];
  return true;
}

static void on_result(void *context, JobResult *result) {
  Match *match = context;
  Error error;
  if (!match->listener(match->context, result, &error) ||
      (match->plan->logs && !job_logs_write(match->plan->logs, result, &error)))
    scheduler_stop(match->scheduler, &error);
  scheduler_release(match->scheduler, result);
}

bool match_play(EventLoop *loop, const MatchPlan *plan, JobOutputs outputs, MatchListener *listener,
                void *context, Error *error) {
  static const Policy policy = {.next = next_job, .on_result = on_result};
  uint64_t count = 0;
  if (!match_count_trials(plan, &count, error) ||
      (plan->logs && !file_make_folder(plan->logs, error)))
    return false;
  /* Fewer workers have more cores each. */
  JobOptions options = *plan->options;
  options.jobs = (uint64_t)options.jobs < count ? options.jobs : (int64_t)count;
  Match match = {.plan = plan,
                 .pairings = {.maps = plan->maps.maps,
                              .map_count = plan->maps.count,
                              .players = plan->bots.count,
                              .seeds = plan->play->seeds},
                 .listener = listener,
                 .context = context};
  match.scheduler = scheduler_create(loop, &options, outputs, &policy, &match);
  return scheduler_close(match.scheduler, scheduler_run(match.scheduler, error), error);
}
