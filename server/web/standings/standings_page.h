/* A hosted round in the browser. Anyone may see the standings. The maps, and even their names,
 * are shown once the round is closed; until then only the organiser's secret address has them. */
#pragma once

#include "server/referee/recording/transcript_stream.h"
#include "server/results/standings.h"
#include "server/results/teams.h"

#include <uv.h>

typedef struct StandingsPage StandingsPage;

/* All is borrowed, and outlives the page. */
typedef struct PageContents {
  const char *title;
  Store *store;
  Map *const *maps; /* in the order of the standings */
  size_t map_count;
  const Terms *terms;
  Measure measure;
  bool watched; /* the organiser wants to see the trials */
  size_t (*count_playing)(void *context);
  void *context;
} PageContents;

/* A NULL `address` is loopback; port 0 picks a free one. NULL on failure. */
StandingsPage *standings_page_open(uv_loop_t *loop, const char *address, int port,
                                   const PageContents *contents, Error *error);

/* Appends a line for each of its addresses. */
void standings_page_add_addresses(const StandingsPage *page, Text *out);

/* For the organiser's address; without functions unless the trials are watched. */
TranscriptSink standings_page_viewer(StandingsPage *page);

/* Once every trial is freed. Takes NULL too. */
void standings_page_close(StandingsPage *page);
