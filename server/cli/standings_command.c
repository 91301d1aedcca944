#include "common/base/alloc.h"
#include "server/cli/contest_options.h"
#include "server/results/formats.h"
#include "server/results/leaderboard_formats.h"
#include "server/results/rows.h"
#include "server/support/file.h"
#include "server/support/paths.h"
#include "server/web/season/export.h"
#include "server/web/standings/report.h"

#include <stdio.h>

typedef struct Settings {
  bool csv, json, html, trials, reveal;
  const char *site, *reports;
  Presentation presentation;
} Settings;

static const Option options[] = {
    {"csv", 0, OPTION_FLAG, offsetof(Settings, csv), NULL, "print CSV, for a spreadsheet", 0, 0},
    {"json", 0, OPTION_FLAG, offsetof(Settings, json), NULL,
     "print a line of JSON for each bot, best first", 0, 0},
    {"html", 0, OPTION_FLAG, offsetof(Settings, html), NULL, "print a report as one static page", 0,
     0},
    {"site", 0, OPTION_STRING, offsetof(Settings, site), "FOLDER",
     "write that report, with a page that plays each recording", 0, 0},
    {"trials", 0, OPTION_FLAG, offsetof(Settings, trials), NULL,
     "print a line of JSON for each bot and trial, as match does", 0, 0},
    {"reports", 0, OPTION_STRING, offsetof(Settings, reports), "FOLDER",
     "write a private report for each entry, with its own output", 0, 0},
    {"reveal", 0, OPTION_FLAG, offsetof(Settings, reveal), NULL,
     "show maps and seeds although the contest is open: for your eyes", 0, 0},
    {0},
};

static bool print_trial(void *standings, const StoredResult *result, Error *error) {
  Text line = {0};
  standings_add_trial_json(&line, standings, result);
  bool ok = file_print(text_span(&line), error);
  text_free(&line);
  return ok;
}

static bool makes_pages(const Settings *settings) {
  return settings->html || settings->site || settings->reports;
}

static bool print(const Settings *settings, const Standings *standings, Store *store,
                  Error *error) {
  Text out = {0};
  Text warnings = {0};
  bool ok = true;
  if (settings->html)
    ok = report_add_html(&out, standings, store, error);
  else if (settings->csv || settings->json)
    (settings->csv ? standings_add_csv : standings_add_json)(&out, standings);
  else
    standings_add_table(&out, standings);
  if (settings->csv || settings->json)
    standings_add_warnings(&warnings, standings);
  fputs(text_string(&warnings), stderr);
  ok = ok && file_print(text_span(&out), error);
  text_free(&out);
  text_free(&warnings);
  return ok;
}

static bool show(const Settings *settings, Standings *standings, Store *store, Error *error) {
  if (settings->presentation.title) {
    free(standings->title);
    standings->title = alloc_string(settings->presentation.title);
  }
  /* A tournament's table, CSV and JSON are the organiser's tools, and its pages are for others. */
  if (standings->open && !settings->reveal && (standings->has_teams || makes_pages(settings))) {
    standings_conceal(standings);
    fprintf(stderr, "%s, so its maps, seeds and reasons are left out; --reveal shows them\n",
            standings->has_teams ? "the round is open" : "the tournament is unfinished");
  }
  if (settings->trials)
    return store_visit_results(store, standings, NULL, print_trial, standings, error);
  if (!settings->site && !settings->reports)
    return print(settings, standings, store, error);
  return (!settings->site || report_write_site(settings->site, standings, store, error)) &&
         (!settings->reports ||
          report_write_for_entries(settings->reports, standings, store, error));
}

static bool show_season(const Settings *settings, Store *store, Error *error) {
  const Presentation *shown = &settings->presentation;
  if (settings->trials || settings->reports || shown->by_place || shown->by_score)
    return FAIL(error,
                "a season has ratings, and no --trials, --reports, --by-place or --by-score");
  SeasonResults results;
  Text out = {0};
  bool ok = season_results_read(&results, store, error);
  const Leaderboard *board = season_results_board(&results);
  if (shown->title) {
    free(results.title);
    results.title = alloc_string(shown->title);
  }
  if (settings->site) {
    ok = ok && season_export_write_site(settings->site, &results, error);
  } else if (settings->html) {
    ok = ok && season_export_add_html(&out, &results, error);
  } else {
    (settings->csv    ? leaderboard_add_csv
     : settings->json ? leaderboard_add_json_lines
                      : leaderboard_add_table)(&out, board);
  }
  ok = ok && file_print(text_span(&out), error);
  text_free(&out);
  season_results_free(&results);
  return ok;
}

static bool would_publish_reports(const Settings *settings) {
  if (!settings->site || !settings->reports)
    return false;
  char *site = path_resolve(settings->site);
  char *reports = path_resolve(settings->reports);
  bool within = path_is_within(reports, site);
  free(site);
  free(reports);
  return within;
}

static int run(void *given, const StringList *operands, Error *error) {
  const Settings *settings = given;
  const Presentation *shown = &settings->presentation;
  if (operands->count != 1)
    return USAGE(error, "name one store; 'syrtis merge' joins several");
  if (settings->csv + (settings->json || settings->trials) + makes_pages(settings) > 1)
    return USAGE(error, "choose one of --csv, --json and --html");
  if (would_publish_reports(settings))
    return USAGE(error, "the reports are private, so keep --reports outside the folder of --site");
  if (!presentation_check(shown, error))
    return EXIT_USAGE;
  bool is_slow = settings->trials || makes_pages(settings);
  Store *store = store_open(operands->items[0], is_slow ? STORE_SNAPSHOT : STORE_READ, error);
  Measure measure = shown->by_place ? BY_PLACE : shown->by_score ? BY_SCORE : AS_STORED;
  Standings standings = {0};
  bool ok = store && (store_is_season(store) ? show_season(settings, store, error)
                                             : standings_read(&standings, store, measure, error) &&
                                                   show(settings, &standings, store, error));
  standings_free(&standings);
  store_close(store);
  return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command standings_command = {
    .name = "standings",
    .operands = "FILE",
    .summary = "Rank the entries in a store, with intervals and causes of failure.",
    .details =
        "Lower scores are better. A trial that is missing counts as the worst score. The store "
        "may be in\nuse by a tournament, a host or a season. A season is ranked by rating.",
    .examples = "syrtis standings league.db\n"
                "syrtis standings --csv league.db > league.csv\n"
                "syrtis standings --site public --title 'Spring league' league.db\n"
                "syrtis standings --reports feedback league.db",
    .groups = {{options, 0}, {presentation_options, offsetof(Settings, presentation)}},
    .settings_size = sizeof(Settings),
    .run = run,
};
