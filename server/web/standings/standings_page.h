/* A live contest in the browser. Anyone may see the standings. The maps, and even their names,
 * are shown once it is closed; until then only the organiser's secret address has them. */
#pragma once

#include "server/referee/recording/transcript_stream.h"
#include "server/results/standings.h"

#include <uv.h>

typedef struct StandingsPage StandingsPage;

/* All is borrowed, and outlives the page. */
typedef struct PageContents {
  Store *store;
  Map *const *maps; /* for anyone to fetch, so none while the contest is open */
  size_t map_count;
  bool watched;                                  /* the organiser wants to see the trials */
  void (*add_status)(void *context, Text *html); /* a sentence or two, under the heading */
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
