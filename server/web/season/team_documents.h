/* What only its own team may know of a season. */
#pragma once

#include "server/contest/season/plan.h"

/* Its versions, and its record against each rival. */
bool team_documents_add_team(Text *out, const SeasonPlan *plan, const char *team, Error *error);

/* With its log. */
bool team_documents_add_submission(Text *out, const SeasonResults *results,
                                   const Submission *submission, Error *error);

/* Its latest games, or unless `before` is 0, those before that trial. */
bool team_documents_add_games(Text *out, const SeasonResults *results, const char *team,
                              int64_t before, bool only_unrated, Error *error);

/* What its bot printed, as plain text. */
bool team_documents_add_output(Text *out, const SeasonResults *results, const char *team,
                               int64_t trial, bool *is_own, Error *error);
