/* The policy behind `syrtis match`: every bot on every map and seed. */
#pragma once

#include "server/contest/play_options.h"
#include "server/contest/scheduler.h"
#include "server/maps/map_source.h"

/* Jobs are numbered from 0, and end in any order. False, with an error, stops the match. */
typedef bool MatchListener(void *context, const JobResult *result, Error *error);

typedef struct MatchPlan {
  const PlayOptions *play;
  const JobOptions *options;
  MapList maps;
  BotList bots;
  const char *logs; /* a folder for what the bots print, or NULL */
} MatchPlan;

/* Fails if a map has more seats than there are bots. */
bool match_count_trials(const MatchPlan *plan, uint64_t *count, Error *error);

/* False if it was interrupted, or if the arena failed. */
bool match_play(EventLoop *loop, const MatchPlan *plan, JobOutputs outputs, MatchListener *listener,
                void *context, Error *error);
