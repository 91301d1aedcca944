#include "server/cli/contest_options.h"
#include "server/cli/install_options.h"
#include "server/cli/shared_options.h"
#include "server/support/file.h"
#include "server/support/timestamp.h"
#include "server/web/season/site.h"

#include <stdio.h>
#include <unistd.h>

typedef struct SeasonOptions {
  const char *store, *until, *address, *public_name;
  int64_t port, team_mb, recordings_mb;
  double upload_gap_s;
  StringList final_maps;
  TeamChanges teams;
  RosterOptions roster;
  Presentation presentation;
  SeasonTerms terms;
  PlayOptions play;
  BotOptions bots;
  InstallSettings install;
} SeasonOptions;

#define AT(field) offsetof(SeasonOptions, field)

static const Option options[] = {
    {"store", 0, OPTION_STRING, AT(store), "FILE",
     "keep the season in this SQLite file, and in the folder FILE.season", 0, 0},
    {"until", 0, OPTION_STRING, AT(until), "TIME",
     "the deadline: 2027-03-01T18:00Z, or now (default: as before, or none)", 0, 0},
    {"title", 0, OPTION_STRING, AT(presentation.title), "TEXT", "the heading of the pages", 0, 0},
    {"port", 'p', OPTION_INTEGER, AT(port), "PORT",
     "serve the site on this port (default: 17678; 0 picks a free one)", 0, UINT16_MAX},
    {"listen", 0, OPTION_STRING, AT(address), "ADDRESS",
     "serve it on this address (default: loopback only; :: is everywhere)", 0, 0},
    {"public-name", 0, OPTION_STRING, AT(public_name), "HOST",
     "the host name under which teams reach it, as through a proxy", 0, 0},
    {"upload-gap", 0, OPTION_NUMBER, AT(upload_gap_s), "SECONDS",
     "the least time between a team's uploads (default: 30)", 0, 1e9},
    {"team-disk", 0, OPTION_INTEGER, AT(team_mb), "MB",
     "for each team's uploads; the oldest go first (default: 256)", 1, 1e9},
    {"recording-disk", 0, OPTION_INTEGER, AT(recordings_mb), "MB",
     "for all recordings; the oldest go first (default: 4096)", 0, 1e9},
    {"final", 0, OPTION_LIST, AT(final_maps), "MAP",
     "play the final on these maps (default: newly generated ones)", 0, 0},
    {"final-rounds", 0, OPTION_INTEGER, AT(terms.final_rounds), "N",
     "about how many maps each bot plays there (default: as before, or 50)", 1, 1e6},
    {"all-versions", 0, OPTION_FLAG, AT(terms.all_versions), NULL,
     "from now on, keep a team's earlier versions in the field", 0, 0},
    {0},
};

/* Of the options that other commands have for play and installing, those that are safe here. */
static const Option rule_options[] = {
    {"lockstep", 0, OPTION_FLAG, AT(play.lockstep), NULL, "the default, unless --speed is given", 0,
     0},
    {"speed", 0, OPTION_NUMBER, AT(play.pace.speed), "N", "play on the clock, at N times real time",
     0.001, 1e6},
    {"rules", 0, OPTION_STRING, AT(play.rules), "NAME", "the game's rule set", 0, 0},
    {"latency", 0, OPTION_INTEGER, AT(play.latency_ms), "MS", "a simulated delay each way", 0,
     10000},
    {"think-time", 0, OPTION_NUMBER, AT(play.pace.think_s), "SECONDS",
     "for each reply (default: the map's, or 10)", 0.001, 1e6},
    {"trial-time", 0, OPTION_NUMBER, AT(play.pace.total_think_s), "SECONDS",
     "for all of a bot's replies in a trial (default: 120; 0 lifts it)", 0, 1e9},
    {"install-time", 0, OPTION_NUMBER, AT(install.time_s), "SECONDS",
     "for building an upload (default: 600)", 0.001, 1e6},
    {"share", 0, OPTION_LIST, AT(install.shared), "PATH", "a file or folder that all bots may read",
     0, 0},
    {0},
};

static void report(const char *news) {
  Text line = {0};
  text_add_printable(&line, span_of(news));
  puts(text_string(&line));
  fflush(stdout);
  text_free(&line);
}

/* Tokens are printed before they are stored, so that no team is left with one that nobody has. */
static bool prepare(SeasonOptions *given, Store *store, Site *site, Error *error) {
  Text news = {0};
  if (site)
    text_format(&news, "season at %s\n", http_url(site->server));
  store_begin(store);
  bool ok = teams_change(store, &given->teams, &news, error) &&
            settings_keep_presentation(store, &given->presentation, error) &&
            (!site || season_note_served_deadline(store, &given->terms.until_ms, error)) &&
            season_terms_settle(store, &given->terms, error) &&
            (!site || season_plan_enrol(site->plan, store, error)) &&
            season_check_names(store, error) &&
            (!site || (site->season = season_create(site->loop, site->plan, report, error))) &&
            file_print(text_span(&news), error);
  text_free(&news);
  return store_end(store, ok, error);
}

static void ignore_until_serving(void *context) {
  (void)context;
}

static bool serve(SeasonOptions *given, SeasonPlan *plan, Error *error) {
  Site site = {.loop = event_loop_create(), .plan = plan};
  Store *store = season_store_open(given->store, error);
  bool ok = store && season_plan_prepare_folder(plan, site.loop, given->store, error) &&
            site_open(&site, given->address, (int)given->port, given->public_name, error);
  /* A signal that comes once the address is printed waits for the loop, and so stops it cleanly. */
  event_loop_on_signal(site.loop, ignore_until_serving, NULL);
  ok = ok && prepare(given, store, &site, error) && season_run(site.season, error);
  site_close(&site);
  if (site.season)
    ok = season_close(site.season, ok, error);
  event_loop_free(site.loop);
  store_close(store);
  return ok;
}

static int open_and_serve(SeasonOptions *given, const StringList *maps, Error *error) {
  SeasonPlan plan = {.play = &given->play,
                     .job = &given->bots.job,
                     .uploads = {.gap_s = given->upload_gap_s, .budget = given->team_mb << 20},
                     .recording_budget = given->recordings_mb << 20};
  given->play.lockstep |= given->play.pace.speed <= 0;
  int status = EXIT_USAGE;
  if (season_plan_open_maps(&plan, maps, &given->final_maps, error) &&
      bot_options_settle(&given->bots, &given->play, error) &&
      bot_list_parse(&plan.rung_bots, &given->bots.specs, error)) {
    given->bots.job.replays = true;
    plan.rungs.options = install_options_settle(&given->install, plan.job);
    plan.rungs.options.always_confined = true;
    status = serve(given, &plan, error) ? EXIT_DONE : EXIT_FAILED;
  }
  season_plan_free(&plan);
  return status;
}

static int change(SeasonOptions *given, Error *error) {
  const TeamChanges *teams = &given->teams;
  bool adds = teams->added.count || given->roster.path;
  if (!adds && !teams->renewed.count && !teams->removed.count && !given->until &&
      !given->presentation.title && !given->terms.final_rounds)
    return USAGE(error, "name the season's game or maps; without them, it can only change the "
                        "teams, the title, the deadline and the final's rounds");
  if (!adds && access(given->store, F_OK))
    return USAGE(error, "%s: there is no such season", given->store);
  Store *store = season_store_open(given->store, error);
  bool ok = store && prepare(given, store, NULL, error);
  store_close(store);
  return ok ? EXIT_DONE : EXIT_FAILED;
}

static int run(void *settings, const StringList *operands, Error *error) {
  SeasonOptions *given = settings;
  if (!given->store)
    return USAGE(error, "name a --store");
  if (given->public_name && strpbrk(given->public_name, ":/"))
    return USAGE(error, "--public-name is a host name alone, such as arena.example.org");
  if (given->until && !strcmp(given->until, "now"))
    given->terms.until_ms = season_now_ms();
  else if (given->until && !timestamp_parse(given->until, &given->terms.until_ms, error))
    return EXIT_USAGE;
  int status = !roster_read(&given->roster, &given->teams.roster, error) ? EXIT_FAILED
               : operands->count ? open_and_serve(given, operands, error)
                                 : change(given, error);
  strings_free(&given->teams.roster);
  return status;
}

const Command season_command = {
    .name = "season",
    .operands = "--store FILE [GAME | MAP...]",
    .summary = "Serve a contest in which teams upload bots and climb a rated leaderboard.",
    .details =
        "A game's name, or GAME:STYLE, has each game played on a newly generated map. Other maps "
        "are named\nas for match, and played with fresh seeds. Each --bot is a fixed rung on the "
        "leaderboard.\nWithout maps it only changes the teams or the deadline, also while the "
        "season is served.\nA token is printed once. The same command again resumes. 'syrtis "
        "standings' exports the results.",
    .examples =
        "syrtis season --store spring.db --teams teams.csv --until 2027-03-01T18:00Z rally\n"
        "syrtis season --store spring.db --team 'Late comers'\n"
        "syrtis season --store mine.db --team me --all-versions --upload-gap 0 --bot racer rally",
    .groups = {{options, 0},
               {team_options, AT(teams)},
               {roster_options, AT(roster)},
               {rule_options, 0},
               {bot_options, AT(bots)}},
    .settings_size = sizeof(SeasonOptions),
    .defaults = &(const SeasonOptions){.port = 17678,
                                       .upload_gap_s = 30,
                                       .team_mb = 256,
                                       .recordings_mb = 4096,
                                       .play.pace.total_think_s = 120,
                                       .bots = DEFAULT_BOT_OPTIONS},
    .run = run,
};
