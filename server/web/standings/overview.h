/* The sections on the whole field: ranks, results by map, who beat whom, and causes of failure. */
#pragma once

#include "server/results/standings.h"

/* `link` is as for html_begin_entry_row(). */
bool overview_add(Text *out, const Standings *standings, Store *store, const char *link,
                  Error *error);
