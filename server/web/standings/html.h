/* Standings as HTML, without scripts. */
#pragma once

#include "server/results/standings.h"

/* A page in three parts, between which a caller may add sections of its own. The page reloads
 * itself every `refresh_s` seconds, unless that is 0. The sections show ranks, results by map and
 * causes of failure. */
void html_begin_page(Text *out, const char *title, int refresh_s);
void html_add_standings(Text *out, const Standings *standings);
void html_end_page(Text *out);

void html_add_text_cell(Text *out, const char *text);

/* A fault's reason for all to read: without the line of output that one about a build ends with. */
Span html_public_reason(const char *reason);
