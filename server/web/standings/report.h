/* A static report: the standings, and each entry's recorded or faulty trials. */
#pragma once

#include "server/results/standings.h"

/* Appends the page. It links to the recordings where they lie, unless `site` names a folder: then
 * each is written there as a page that plays it, and the links are relative to that folder. */
bool report_add_html(Text *out, const Standings *standings, Store *store, const char *title,
                     const char *site, Error *error);
