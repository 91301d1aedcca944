/* The trials that a page can show: live ones, and files that were named. A page fetches a trial's
 * lines from an offset, a piece at a time, so nothing is ever queued for it. */
#pragma once

#include "server/net/http.h"
#include "server/referee/recording/transcript_stream.h"

enum {
  CATALOG_LIVE_LIMIT = 64,          /* further trials are played unwatched */
  CATALOG_FINISHED_LIMIT = 1000,    /* the oldest go; files do not count */
  CATALOG_MEMORY_LIMIT = 512 << 20, /* the oldest go, and then the picture of a live one stops */
  CATALOG_PIECE_LIMIT = 1 << 20,
};

typedef struct TrialCatalog TrialCatalog;

/* The server's route must pass requests on to trial_catalog_route(). */
TrialCatalog *trial_catalog_create(HttpServer *server);

/* Once every watched trial is freed. */
void trial_catalog_free(TrialCatalog *catalog);

/* Lists files by their headers, which is quick. Their outcomes follow as each is read: call
 * trial_catalog_read_next_file() until it gives false. shown_files.h says what becomes of bad ones.
 */
bool trial_catalog_add_files(TrialCatalog *catalog, const StringList *paths, Error *error);
bool trial_catalog_read_next_file(TrialCatalog *catalog);

/* Before the trial starts. Gives its id, which a link can name: URL#trial=ID. 0 is failure. */
int trial_catalog_watch(TrialCatalog *catalog, Trial *trial);

/* For trials that another process plays. */
TranscriptSink trial_catalog_sink(TrialCatalog *catalog);

bool trial_catalog_has_shown_any(const TrialCatalog *catalog);

/* The file behind an id, or NULL. */
const char *trial_catalog_path(const TrialCatalog *catalog, int id);

/* Whether the page offers to drive. */
void trial_catalog_offer_driving(TrialCatalog *catalog, bool offered);

/* `path` is the rest of the request's, after the "/" under which the page lives: "" for the page,
 * "trials" for the list and "trials/ID" for lines. False for any other. */
bool trial_catalog_route(TrialCatalog *catalog, HttpRequest *request, const char *path);
