/* How a trial went for one seat. */
#pragma once

#include "common/wire/faults.h"
#include "server/games/map.h"

enum { SCORE_DECIMALS = 3 };

/* What fixes a trial, but for its commands. Everything is borrowed, and outlives the trial. */
typedef struct TrialSetup {
  const Map *map;
  const Rules *rules;
  uint64_t seed;
  bool lockstep;      /* a turn-based game always is */
  int64_t latency_ms; /* each way */
  const char *labels[SEAT_LIMIT];
} TrialSetup;

typedef struct SeatResult {
  RunResult *runs; /* one for each of the map's runs */
  double score;
  const RunResult *fault; /* the first run that this seat's fault cut short, or NULL */
  double cpu_s;           /* negative where it is not known */
} SeatResult;

/* One run, as a JSON object. */
void result_add_run_json(Text *out, const RunResult *run);

/* All of a seat's runs, as a JSON array. */
void result_add_runs_json(Text *out, const SeatResult *result, int runs);

/* One seat's result, fresh or stored. Strings are borrowed, and NULL where there is none. */
typedef struct ResultLine {
  const char *game, *map, *bot, *opponent, *rules;
  uint64_t seed;
  int seat;
  int only_run; /* 0 if all were played */
  int64_t attempt;
  double score;
  double cpu_s; /* negative where it is not known */
  bool delayed;
  const char *fault, *log, *recording, *runs_json;
  const char *failures; /* stored ones only: the outcomes of failed runs, each with a space */
} ResultLine;

void result_line_add_json(Text *out, const ResultLine *line);

/* The object that `match --json` prints for a seat, without a line end. */
void result_add_json(Text *out, const TrialSetup *setup, int seat, const SeatResult *result);

/* "4 home, 1 crater" */
void result_add_outcomes(Text *out, const SeatResult *result, int runs);
