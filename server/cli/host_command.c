#include "server/cli/hosting.h"
#include "server/maps/map_source.h"

static const Option options[] = {
    {"store", 0, OPTION_STRING, offsetof(HostOptions, store), "FILE",
     "keep teams, terms and results in this SQLite file", 0, 0},
    {"team", 0, OPTION_LIST, offsetof(HostOptions, teams), "NAME",
     "add this team if it is new, and print its token", 0, 0},
    {"teams", 0, OPTION_STRING, offsetof(HostOptions, teams_file), "FILE",
     "the same for each line of this file", 0, 0},
    {"renew", 0, OPTION_LIST, offsetof(HostOptions, renewed), "NAME", "replace this team's token",
     0, 0},
    {"attempts", 0, OPTION_INTEGER, offsetof(HostOptions, terms.attempts), "N",
     "for each map and seed; the best counts (default: as before, or 1)", 1, 10000},
    {"connections", 0, OPTION_INTEGER, offsetof(HostOptions, terms.connections), "N",
     "of one team at once (default: as before, or 4)", 1, 1000},
    {"close", 0, OPTION_FLAG, offsetof(HostOptions, terms.closed), NULL,
     "end the round for good, and show its maps to all", 0, 0},
    {"title", 0, OPTION_STRING, offsetof(HostOptions, title), "TEXT", "the page's heading", 0, 0},
    {"by-place", 0, OPTION_FLAG, offsetof(HostOptions, by_place), NULL,
     "rank by places on each map and seed, so that all weigh the same", 0, 0},
    {"page-port", 0, OPTION_INTEGER, offsetof(HostOptions, page_port), "PORT",
     "serve the standings on this port (default: the one after --port)", 0, UINT16_MAX},
    {"page-listen", 0, OPTION_STRING, offsetof(HostOptions, page_address), "ADDRESS",
     "serve them on this address (default: that of --listen)", 0, 0},
    {"view", 'v', OPTION_FLAG, offsetof(HostOptions, serve.outputs.view), NULL,
     "show the trials at a secret address, for the organiser", 0, 0},
    {"record", 0, OPTION_STRING, offsetof(HostOptions, serve.outputs.record), "FOLDER",
     "record the trials; a recording holds its map and the seed", 0, 0},
    {0},
};

static int run(void *settings, const StringList *operands, Error *error) {
  HostOptions *host = settings;
  bool has_teams = host->teams.count || host->teams_file || host->renewed.count;
  bool has_terms = host->terms.attempts || host->terms.connections || host->terms.closed ||
                   host->serve.play.seed.given || host->serve.play.seeds;
  if (!host->store)
    return USAGE(error, "name a --store");
  if (!operands->count && (!has_teams || has_terms))
    return USAGE(error, "name the round's maps; without them, only teams can be added");
  return hosting_run(host, operands, error);
}

const Command host_command = {
    .name = "host",
    .operands = "--store FILE [MAP...]",
    .summary = "Host a round that teams play from their own machines, with live standings.",
    .details = MAP_OPERAND_HELP
    "\nWithout maps it only prints tokens, also while the round is on. A token is printed once.\n"
    "Here the seed is random and secret unless --seed is given, and --seeds stays as it was.\n"
    "The same command again resumes; add --close to it to end the round.",
    .examples = "syrtis host --store round.db --teams teams.txt >> tokens.txt\n"
                "syrtis host --store round.db --listen :: --attempts 3 -v secret-maps/\n"
                "syrtis host --store round.db --listen :: --close secret-maps/",
    .groups = {{options, 0},
               {listen_options, offsetof(HostOptions, serve)},
               {play_options, offsetof(HostOptions, serve.play)}},
    .settings_size = sizeof(HostOptions),
    .defaults = &(const HostOptions){.serve = {.port = DEFAULT_PORT},
                                     .title = "Syrtis",
                                     .page_port = PAGE_PORT_UNSET},
    .run = run,
};
