#include "server/cli/contest_options.h"
#include "server/cli/serving.h"
#include "server/contest/progress.h"
#include "server/contest/round.h"
#include "server/net/listener.h"
#include "server/support/file.h"
#include "server/web/standings/standings_page.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { PAGE_PORT_UNSET = -1 };

typedef struct HostOptions {
  ServeOptions serve;
  const char *store, *page_address;
  TeamChanges teams;
  RosterOptions roster;
  Presentation presentation;
  Terms terms;
  int64_t page_port;
} HostOptions;

static const Option options[] = {
    {"store", 0, OPTION_STRING, offsetof(HostOptions, store), "FILE",
     "keep teams, terms and results in this SQLite file", 0, 0},
    {"attempts", 0, OPTION_INTEGER, offsetof(HostOptions, terms.attempts), "N",
     "for each map and seed; the best counts (default: as before, or 1)", 1, 10000},
    {"connections", 0, OPTION_INTEGER, offsetof(HostOptions, terms.connections), "N",
     "of one team at once (default: as before, or 4)", 1, 1000},
    {"close", 0, OPTION_FLAG, offsetof(HostOptions, terms.closed), NULL,
     "end the round for good, and show its maps to all", 0, 0},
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

typedef struct Host {
  HostOptions *options;
  MapList maps;
  RoundPlan plan;
  EventLoop *loop;
  Listener *listener;
  StandingsPage *page;
  TrialOutputs *outputs;
  Round *round;
} Host;

/* Unlike other commands' lines these have no seed, since a terminal is often on show. */
static void print_result(void *context, const JobResult *ended, bool stored) {
  (void)context;
  const TrialSetup *setup = &ended->job.setup;
  Text lines = {0};
  for (int seat = 0; seat < setup->map->facts.seats; seat++) {
    progress_describe(&lines, setup, seat, &ended->seats[seat], true);
    text_add(&lines, !stored          ? "; this host was delayed, so it does not count\n"
                     : ended->delayed ? "; this host was delayed, so it uses up no attempt\n"
                                      : "\n");
  }
  fputs(lines.data, stdout);
  fflush(stdout);
  text_free(&lines);
}

static void on_connection(void *context, Connection *connection) {
  round_enter(((Host *)context)->round, connection);
}

static void add_status(void *context, Text *out) {
  const Host *host = context;
  if (host->plan.terms.closed)
    text_add(out, "The round is closed.");
  else
    text_format(out, "The round is open. Trials under way: %zu. Attempts at each map: %" PRId64 ".",
                host->round ? round_playing(host->round) : 0, host->plan.terms.attempts);
}

static bool open_ports(Host *host, Text *addresses, Error *error) {
  const HostOptions *given = host->options;
  const ServeOptions *serve = &given->serve;
  int64_t next_port = serve->port && serve->port < UINT16_MAX ? serve->port + 1 : 0;
  int64_t page_port = given->page_port == PAGE_PORT_UNSET ? next_port : given->page_port;
  const char *page_address = given->page_address ? given->page_address : serve->address;
  PageContents contents = {.store = host->plan.store,
                           .maps = host->maps.maps,
                           .map_count = host->plan.terms.closed ? host->maps.count : 0,
                           .watched = serve->outputs.view,
                           .add_status = add_status,
                           .context = host};
  if (!(host->listener = listener_open(host->loop, serve->address, (int)serve->port, on_connection,
                                       host, error)) ||
      !(host->page = standings_page_open(event_loop_uv(host->loop), page_address, (int)page_port,
                                         &contents, error)) ||
      !(host->outputs = trial_outputs_open(
            host->loop, &(OutputOptions){.record = serve->outputs.record}, false, error)))
    return false;
  text_format(addresses, "waiting for client connection on port %d\n",
              listener_port(host->listener));
  standings_page_add_addresses(host->page, addresses);
  return true;
}

/* Tokens are printed before they are stored, so that no team is left with one that nobody has. */
static bool prepare(Host *host, Error *error) {
  HostOptions *given = host->options;
  Store *store = host->plan.store;
  Text news = {0};
  Text tokens = {0};
  store_begin(store);
  bool ok = teams_change(store, &given->teams, &tokens, error) &&
            settings_keep_presentation(store, &given->presentation, error) &&
            (!(host->maps.count || given->terms.closed) ||
             round_set_up(&host->plan, given->store, &given->serve.play, &host->maps, error)) &&
            (!host->maps.count || open_ports(host, &news, error));
  text_add_span(&news, text_span(&tokens));
  ok = ok && file_print(text_span(&news), error);
  text_free(&news);
  text_free(&tokens);
  return store_end(store, ok, error);
}

static bool serve(Host *host, Error *error) {
  JobOutputs outputs = trial_outputs_for_jobs(host->outputs);
  outputs.viewer = standings_page_viewer(host->page);
  Round *round = host->round = round_create(host->loop, &host->plan, outputs, print_result, NULL);
  bool ok = round_run(round, error);
  if (round_playing(round))
    fprintf(stderr, "syrtis host: trials cut short, which their teams may play again: %zu\n",
            round_playing(round));
  listener_close(host->listener);
  host->listener = NULL;
  host->round = NULL;
  return round_close(round, ok, error);
}

static void ignore_until_serving(void *context) {
  (void)context;
}

static bool open_and_serve(Host *host, Error *error) {
  host->plan.store = teams_open(host->options->store, HOSTED_FORMAT, error);
  if (!host->plan.store)
    return false;
  host->loop = event_loop_create();
  /* A signal that comes once the port is printed waits for the loop, and so stops it cleanly. */
  event_loop_on_signal(host->loop, ignore_until_serving, NULL);
  bool ok = prepare(host, error) && (!host->maps.count || serve(host, error));
  listener_close(host->listener);
  standings_page_close(host->page);
  Error later;
  if (host->outputs && !trial_outputs_close(host->outputs, ok ? error : &later))
    ok = false;
  event_loop_free(host->loop);
  store_close(host->plan.store);
  return ok;
}

static int host_round(HostOptions *given, const StringList *operands, Error *error) {
  PlayOptions *play = &given->serve.play;
  Host host = {.options = given, .plan = {.terms = given->terms}};
  host.plan.terms.seed = play->seed;
  host.plan.terms.seeds = play->seeds;
  int status = EXIT_FAILED;
  if (roster_read(&given->roster, &given->teams.roster, error) &&
      (!operands->count || map_list_open(&host.maps, operands, error))) {
    map_list_tell_names_apart(&host.maps);
    if (!play_options_settle(play, host.maps.maps, host.maps.count, error))
      status = EXIT_USAGE;
    else if (open_and_serve(&host, error))
      status = EXIT_DONE;
  }
  round_plan_free(&host.plan);
  map_list_free(&host.maps);
  strings_free(&given->teams.roster);
  return status;
}

static int run(void *settings, const StringList *operands, Error *error) {
  HostOptions *host = settings;
  bool has_teams = host->teams.added.count || host->teams.renewed.count ||
                   host->teams.removed.count || host->roster.path;
  bool has_terms = host->terms.attempts || host->terms.connections || host->serve.play.seed.given ||
                   host->serve.play.seeds;
  if (!host->store)
    return USAGE(error, "name a --store");
  if (!presentation_check(&host->presentation, error))
    return EXIT_USAGE;
  if (!operands->count && !host->terms.closed && (!has_teams || has_terms))
    return USAGE(error, "name the round's maps; without them, it can only change teams or --close");
  if (!operands->count && host->terms.closed && access(host->store, F_OK))
    return USAGE(error, "%s: there is no such round to close", host->store);
  return host_round(host, operands, error);
}

const Command host_command = {
    .name = "host",
    .operands = "--store FILE [MAP...]",
    .summary = "Host a round that teams play from their own machines, with live standings.",
    .details = MAP_OPERAND_HELP
    "\nWithout maps it only changes teams, also while the round is on. A token is printed once.\n"
    "Here the seed is random and secret unless --seed is given, and the store keeps it, as it "
    "does\n"
    "--seeds, --title and --by-place.\n"
    "The same command again resumes; add --close to it to end the round for good.",
    .examples = "syrtis host --store round.db --teams teams.txt >> tokens.txt\n"
                "syrtis host --store round.db --listen :: --attempts 3 -v secret-maps/\n"
                "syrtis host --store round.db --listen :: --close secret-maps/",
    .groups = {{options, 0},
               {team_options, offsetof(HostOptions, teams)},
               {roster_options, offsetof(HostOptions, roster)},
               {presentation_options, offsetof(HostOptions, presentation)},
               {listen_options, offsetof(HostOptions, serve)},
               {play_options, offsetof(HostOptions, serve.play)}},
    .settings_size = sizeof(HostOptions),
    .defaults = &(const HostOptions){.serve = {.port = DEFAULT_PORT}, .page_port = PAGE_PORT_UNSET},
    .run = run,
};
