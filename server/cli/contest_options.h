/* Options of the commands that run or show a contest. */
#pragma once

#include "server/results/roster.h"
#include "server/results/settings.h"
#include "server/results/teams.h"

extern const Option team_options[];         /* within TeamChanges */
extern const Option roster_options[];       /* within RosterOptions */
extern const Option presentation_options[]; /* within Presentation */

/* False if its options contradict each other. */
bool presentation_check(const Presentation *given, Error *error);
