/* One race between two bots, inside the process. */
#pragma once

#include "common/games/rally/race.h"
#include "server/games/rally/map.h"
#include "tests/support/play.h"

typedef struct Entrant {
  const char *name;
  double effort;
  const Strategy *guest; /* NULL for a built-in bot */
} Entrant;

/* For the first entrant. */
typedef struct Finish {
  RallyVerdict verdict;
  double lead_m;
  bool timed_out;
} Finish;

/* `bout` gives all but the bots. `first` takes `seat`. */
static inline Finish race_between(Bout bout, Entrant first, Entrant second, int seat) {
  for (int i = 0; i < RALLY_SEATS; i++) {
    const Entrant *entrant = i == seat ? &first : &second;
    bout.setup.labels[i] = entrant->name;
    bout.efforts[i] = entrant->effort;
    bout.guests[i] = entrant->guest;
  }
  Trial *trial = play_bout(&bout);
  for (int i = 0; i < RALLY_SEATS; i++)
    if (trial_result(trial, i)->fault)
      give_up("%s: %s", bout.setup.labels[i], trial_result(trial, i)->fault->reason);
  const RunResult *run = trial_result(trial, seat)->runs;
  const RallyMap *map = bout.setup.map->data;
  Finish finish = {(RallyVerdict)run->score, run->details[0].value,
                   trial_run_prompts(trial, seat) * ROVER_TELEMETRY_MS >=
                       (uint64_t)map->course.time_limit_ms};
  play_free(trial);
  return finish;
}
