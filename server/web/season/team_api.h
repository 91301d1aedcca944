/* The requests that need a team's token. */
#pragma once

#include "server/web/season/api.h"

/* Refuses an upload, or has it streamed to a file, before its body is read. */
void team_api_screen(Site *site, HttpRequest *request);

void team_api_route(Site *site, HttpRequest *request);
