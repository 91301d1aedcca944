/* Static reports. They show no more of the maps than the standings do, and only an entry's own
 * report shows what it printed. */
#pragma once

#include "server/results/standings.h"

/* One page: the standings, and each entry's trials. It links to the recordings
 * where they lie. */
bool report_add_html(Text *out, const Standings *standings, Store *store, Error *error);

/* That page as index.html, beside a page that plays each recording. Such pages for other trials are
 * removed. */
bool report_write_site(const char *folder, const Standings *standings, Store *store, Error *error);

/* A folder like that for each entry, with its rank and all its trials, and no rival's score. */
bool report_write_for_entries(const char *folder, const Standings *standings, Store *store,
                              Error *error);
