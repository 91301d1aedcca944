/* The viewer as one HTML page that needs nothing else. */
#pragma once

#include "common/base/error.h"
#include "common/base/options.h"

/* The page that asks its server for trials: catalog.h has the routes. */
void page_add(Text *out);

/* The page with these recordings inside it. One that is cut short gets a note on stderr. */
bool page_add_export(Text *out, const StringList *paths, Error *error);
