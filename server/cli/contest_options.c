#include "server/cli/contest_options.h"

const Option team_options[] = {
    {"team", 0, OPTION_LIST, offsetof(TeamChanges, added), "NAME",
     "add this team if it is new, and print its token", 0, 0},
    {"renew", 0, OPTION_LIST, offsetof(TeamChanges, renewed), "NAME", "replace this team's token",
     0, 0},
    {"remove", 0, OPTION_LIST, offsetof(TeamChanges, removed), "NAME",
     "take this team out of the standings", 0, 0},
    {0},
};

const Option roster_options[] = {
    {"teams", 0, OPTION_STRING, offsetof(RosterOptions, path), "FILE",
     "the teams: a name on each line, or a spreadsheet's CSV", 0, 0},
    {"team-column", 0, OPTION_STRING, offsetof(RosterOptions, column), "HEADING",
     "its column with the names (default: team, or else name)", 0, 0},
    {0},
};

const Option presentation_options[] = {
    {"title", 0, OPTION_STRING, offsetof(Presentation, title), "TEXT",
     "the heading of the standings (default: the store's)", 0, 0},
    {"by-place", 0, OPTION_FLAG, offsetof(Presentation, by_place), NULL,
     "add up places on each map and seed, so that all weigh the same", 0, 0},
    {"by-score", 0, OPTION_FLAG, offsetof(Presentation, by_score), NULL,
     "add up scores (the default, unless the store has --by-place)", 0, 0},
    {0},
};

bool presentation_check(const Presentation *given, Error *error) {
  return !(given->by_place && given->by_score) ||
         FAIL(error, "choose --by-place or --by-score, not both");
}
