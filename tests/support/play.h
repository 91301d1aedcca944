/* Lockstep trials inside the process, without sockets. Maps and trials made here are freed when
 * the process ends, unless play_free() does it sooner. */
#pragma once

#include "client/runtime/strategy.h"
#include "server/referee/trial.h"
#include "tests/support/paths.h"

/* Anything that a command line takes as a map: a path, a name, "rover:maze:7". */
const Map *play_map(const char *operand);
/* JSON in which ' stands for ". */
const Map *play_map_json(const char *json);
/* The message with which such JSON is refused; "" if it loads. */
const char *play_map_error(const char *json);

/* A started trial, to drive by hand. `rules` may be NULL for the default. */
Trial *play_start(const Map *map, const char *rules, uint64_t seed);
void play_send(Trial *trial, int seat, const char *bytes);
/* What the seat was sent since the last call; valid until the next one. */
const char *play_read(Trial *trial, int seat);

typedef struct Bout {
  TrialSetup setup; /* `labels` name the built-in strategies; NULL `rules` are the default */
  double efforts[SEAT_LIMIT];         /* as --effort; 0 stands for 1 */
  const Strategy *guests[SEAT_LIMIT]; /* optional: a strategy that is not built in */
  bool drawing;
  TrialObserver *observer; /* optional */
  /* Optional: told the CPU time of each reply. */
  void (*on_reply)(void *context, int seat, double cpu_s);
  void *context;
} Bout;

/* Plays a whole trial. Read it with trial_result(). */
Trial *play_bout(const Bout *bout);
Trial *play_strategy(const Map *map, const char *strategy, const char *rules, uint64_t seed);

/* Frees a map or a trial from here now: for long loops. */
void play_free(const void *map_or_trial);
