/* Serves a season: its page, its API, its games and the starter kits. */
#pragma once

#include "server/web/season/api.h"

/* Set the site's loop and plan first, and its season before the loop runs. A NULL `address` is
 * loopback, and `public_name` may be NULL. Call site_close() either way. */
bool site_open(Site *site, const char *address, int port, const char *public_name, Error *error);

void site_close(Site *site);
