/* A season's site is one HTML page. */
#pragma once

#include "common/base/text.h"

/* With `data`, a JSON object of "season" and "standings", it shows those and needs no server. */
void season_page_add(Text *out, const char *data);
