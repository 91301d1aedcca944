/* One trial to be played, and how it went. */
#pragma once

#include "server/net/session.h"
#include "server/process/bot_launch.h"

enum { REPLAY_LIMIT = 3, DEFAULT_MAX_DELAY_MS = 100 };

/* What all of a scheduler's jobs have in common. */
typedef struct JobOptions {
  int64_t jobs; /* side by side */
  LaunchOptions launch;
  Pace pace;
  /* A trial that the server delayed by more than `max_delay_ms` is played again where its bots can
   * be started again, and is otherwise marked. */
  bool replays;
  int64_t max_delay_ms;
} JobOptions;

/* A launch.limits.cpu_s that leaves the limit to each map. */
enum { CPU_LIMIT_OF_MAP = -1, DEFAULT_CPU_LIMIT_S = 3600 };

/* How to start a bot for a trial on this map. */
static inline LaunchOptions job_launch_options(const JobOptions *options, const Map *map) {
  LaunchOptions launch = options->launch;
  if (launch.limits.cpu_s == CPU_LIMIT_OF_MAP)
    launch.limits.cpu_s = map->facts.cpu_s > 0 ? map->facts.cpu_s : DEFAULT_CPU_LIMIT_S;
  return launch;
}

/* Everything is borrowed, and outlives the job's result. */
typedef struct Job {
  TrialSetup setup;
  /* Each seat has a bot to start, which also gives its label, or else a connection. */
  const Bot *bots[SEAT_LIMIT];
  Connection *connections[SEAT_LIMIT]; /* taken over */
  bool drawing;                        /* its bots are asked to draw, whatever the options say */
  uint64_t number;                     /* these two are the policy's own */
  void *tag;
} Job;

typedef struct JobResult {
  Job job;
  SeatResult seats[SEAT_LIMIT]; /* with CPU times, and reasons that say how the process ended */
  Span logs[SEAT_LIMIT];
  const char *remarks[SEAT_LIMIT]; /* as in a BotExit, or NULL */
  const char *recording;           /* its path, or NULL */
  bool delayed;                    /* by the server, in each try */
} JobResult;

static inline bool job_result_is_faulty(const JobResult *result) {
  return result->seats[0].fault || result->seats[1].fault;
}
