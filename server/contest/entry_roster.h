/* Checks a tournament's entries against the roster of its teams. */
#pragma once

#include "common/base/strings.h"
#include "server/process/bots.h"

/* Gives each team's entry the roster's name for it, and adds a refused entry for each team that has
 * none. Appends a line that lists those, and one for the submissions that are nobody's. */
void entry_roster_apply(BotList *bots, const Strings *teams, Text *notes);
