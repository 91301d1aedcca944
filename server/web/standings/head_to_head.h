/* The cross-table, as a section of a page. */
#pragma once

#include "server/results/standings.h"

/* `link` is as for html_begin_entry_row(). */
bool head_to_head_add(Text *out, const Standings *standings, Store *store, const char *link,
                      Error *error);
