#include "server/cli/simulator.h"

#include "common/base/alloc.h"
#include "server/cli/serving.h"

static const char *wording(const char *outcome) {
  static const char *const endings[][2] = {{"home", "reached home"},
                                           {"crater", "crashed into crater"},
                                           {"killed", "killed by Martian"},
                                           {"timeout", "time limit exceeded"}};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (!strcmp(outcome, endings[i][0]))
      return endings[i][1];
  return outcome;
}

static void report(void *context, const Trial *trial, const TrialEvent *event) {
  (void)context;
  const SeatResult *result = trial_result(trial, 0);
  const RunResult *run = &result->runs[event->at.run];
  uint64_t prompts = trial_run_prompts(trial, 0);
  bool scored = event->kind == TRIAL_RUN_ENDED && !result->fault;
  /* With a time limit of 0 a run ends without a `T`. */
  if ((event->prompt && prompts == 1) || (scored && prompts == 0))
    puts("starting round");
  if (scored)
    printf("Round %d: %s; score = %.0f\n", event->at.run + 1, wording(run->outcome), run->score);
  else if (event->kind == TRIAL_ENDED && result->fault)
    fprintf(stderr, "** FAILURE: %s\n", result->fault->reason);
  fflush(stdout);
}

static int run(void *settings, const StringList *operands, Error *error) {
  if (operands->count != 1)
    return USAGE(error, "give a command, or one map for the 2008 simulator's form");
  return serving_run(settings, operands, report, error);
}

const Command simulator_form = {
    .name = "syrtis",
    .operands = "MAP",
    .summary = "Stand in for the ICFP 2008 simulator: one trial, under its rules, with its output.",
    .examples = "syrtis -p 17676 small-scatter.wrld",
    .groups = {{listen_options, 0},
               {play_options, offsetof(ServeOptions, play)},
               {output_options, offsetof(ServeOptions, outputs)}},
    .settings_size = sizeof(ServeOptions),
    .defaults =
        &(const ServeOptions){.port = DEFAULT_PORT, .once = true, .play = {.rules = "2008"}},
    .run = run,
};
