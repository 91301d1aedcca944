#include "server/cli/serving.h"
#include "server/contest/progress.h"
#include "server/maps/map_source.h"

static const Option options[] = {
    {"once", 0, OPTION_FLAG, offsetof(ServeOptions, once), NULL,
     "exit after one trial on each map and seed", 0, 0},
    {"json", 0, OPTION_FLAG, offsetof(ServeOptions, json), NULL,
     "print a line of JSON for each seat and trial", 0, 0},
    {0},
};

static void report(void *context, const Trial *trial, const TrialEvent *event) {
  if (event->kind != TRIAL_ENDED)
    return;
  const TrialSetup *setup = trial_setup(trial);
  Text lines = {0};
  for (int seat = 0; seat < setup->map->facts.seats; seat++) {
    if (((const ServeOptions *)context)->json)
      result_add_json(&lines, setup, seat, trial_result(trial, seat));
    else
      progress_describe(&lines, setup, seat, trial_result(trial, seat), false);
    text_add_char(&lines, '\n');
  }
  fputs(text_string(&lines), stdout);
  fflush(stdout);
  text_free(&lines);
}

static int run(void *settings, const StringList *operands, Error *error) {
  return serving_run(settings, operands, report, error);
}

const Command serve_command = {
    .name = "serve",
    .operands = "MAP...",
    .summary = "Play a trial with each bot that connects, many at once.",
    .details = MAP_OPERAND_HELP
    "\nConnections take seats as they arrive, and trials take the maps in rotation.",
    .examples = "syrtis serve -v rover\n"
                "syrtis serve --once --lockstep --port 0 --record run.jsonl.gz rover:maze:7",
    .groups = {{listen_options, 0},
               {options, 0},
               {play_options, offsetof(ServeOptions, play)},
               {output_options, offsetof(ServeOptions, outputs)}},
    .settings_size = sizeof(ServeOptions),
    .defaults = &(const ServeOptions){.port = DEFAULT_PORT},
    .run = run,
};
