#include "server/referee/result.h"

#include "server/support/json_writer.h"

#include <inttypes.h>

void result_add_run_json(Text *out, const RunResult *run) {
  json_begin_object(out, NULL);
  json_write_string(out, "outcome", run->outcome);
  json_write_bool(out, "success", run->success);
  json_write_integer(out, "time_ms", run->time_ms);
  json_write_number(out, "score", run->score);
  for (int i = 0; i < RUN_DETAIL_LIMIT && run->details[i].key; i++)
    json_write_number(out, run->details[i].key, run->details[i].value);
  json_write_string(out, "reason", run->reason[0] ? run->reason : NULL);
  json_end_object(out);
}

void result_add_runs_json(Text *out, const SeatResult *result, int runs) {
  json_begin_array(out, NULL);
  for (int run = 0; run < runs; run++)
    result_add_run_json(out, &result->runs[run]);
  json_end_array(out);
}

void result_line_add_json(Text *out, const ResultLine *line) {
  json_begin_object(out, NULL);
  json_write_string(out, "game", line->game);
  json_write_string(out, "map", line->map);
  json_write_string(out, "bot", line->bot);
  json_write_seed(out, "seed", line->seed);
  json_write_string(out, "rules", line->rules);
  if (line->opponent) {
    json_write_integer(out, "seat", line->seat);
    json_begin_array(out, "opponents");
    json_write_string(out, NULL, line->opponent);
    json_end_array(out);
  }
  if (line->only_run)
    json_write_integer(out, "run", line->only_run);
  if (line->attempt)
    json_write_integer(out, "attempt", line->attempt);
  json_write_number(out, "score", line->score);
  if (line->cpu_s >= 0)
    json_write_number(out, "bot_cpu_s", line->cpu_s);
  if (line->delayed)
    json_write_bool(out, "delayed", true);
  json_write_string(out, "reason", line->fault);
  json_write_string(out, "log", line->log);
  json_write_string(out, "recording", line->recording);
  json_write_raw(out, "runs", line->runs_json);
  json_end_object(out);
}

void result_add_json(Text *out, const TrialSetup *setup, int seat, const SeatResult *result) {
  const Map *map = setup->map;
  Text runs = {0};
  result_add_runs_json(&runs, result, map->facts.runs);
  result_line_add_json(out,
                       &(ResultLine){.game = map->game->name,
                                     .map = map->name,
                                     .bot = setup->labels[seat],
                                     .opponent = map->facts.seats > 1 ? setup->labels[!seat] : NULL,
                                     .rules = setup->rules->name,
                                     .seed = setup->seed,
                                     .seat = seat,
                                     .only_run = map->only_run,
                                     .score = result->score,
                                     .cpu_s = result->cpu_s,
                                     .fault = result->fault ? result->fault->reason : NULL,
                                     .runs_json = runs.data});
  text_free(&runs);
}

void result_add_outcomes(Text *out, const SeatResult *result, int runs) {
  enum { KIND_LIMIT = 16 };
  const char *kinds[KIND_LIMIT];
  int counts[KIND_LIMIT] = {0};
  int kind_count = 0;
  for (int run = 0; run < runs; run++) {
    int kind = 0;
    while (kind < kind_count && strcmp(kinds[kind], result->runs[run].outcome) != 0)
      kind++;
    if (kind == KIND_LIMIT)
      continue;
    kind_count += kind == kind_count;
    kinds[kind] = result->runs[run].outcome;
    counts[kind]++;
  }
  for (int kind = 0; kind < kind_count; kind++) {
    if (runs > 1)
      text_format(out, "%s%d ", kind ? ", " : "", counts[kind]);
    text_add(out, kinds[kind]);
  }
}
