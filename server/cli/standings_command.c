#include "common/base/alloc.h"
#include "server/results/formats.h"
#include "server/results/rows.h"
#include "server/support/file.h"
#include "server/web/standings/report.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct Settings {
  bool csv, json, html, trials, by_place;
  const char *site, *title;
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
    {"by-place", 0, OPTION_FLAG, offsetof(Settings, by_place), NULL,
     "add up places, not scores, so that all maps weigh the same", 0, 0},
    {"title", 0, OPTION_STRING, offsetof(Settings, title), "TEXT", "the report's heading", 0, 0},
    {0},
};

static bool print_trial(void *context, const ResultLine *result, Error *error) {
  Text *out = context;
  text_truncate(out, 0);
  result_line_add_json(out, result);
  text_add_char(out, '\n');
  return file_print(text_span(out), error);
}

static bool write_site(const char *folder, const Text *page, Error *error) {
  char *path = alloc_format("%s/index.html", folder);
  bool ok = file_write(path, text_span(page), error);
  free(path);
  return ok;
}

static bool show(const Settings *settings, Store *store, Text *out, Error *error) {
  Standings standings;
  bool ok = standings_read(&standings, store, settings->by_place ? BY_PLACE : BY_SCORE, error);
  if (ok && (settings->html || settings->site))
    ok = (!settings->site || file_make_folder(settings->site, error)) &&
         report_add_html(out, &standings, store, settings->title, settings->site, error);
  else if (ok && settings->csv)
    standings_add_csv(out, &standings);
  else if (ok && settings->json)
    standings_add_json(out, &standings);
  else if (ok)
    standings_add_table(out, &standings);
  if (ok && standings.missing && (settings->csv || settings->json))
    fprintf(stderr, "unfinished: each missing result (%" PRId64 ") counts as the worst score\n",
            standings.missing);
  standings_free(&standings);
  return ok && (settings->site ? write_site(settings->site, out, error)
                               : file_print(text_span(out), error));
}

static int run(void *given, const StringList *operands, Error *error) {
  const Settings *settings = given;
  if (operands->count != 1)
    return USAGE(error, "name one store; 'syrtis merge' joins several");
  if (settings->csv + (settings->json || settings->trials) + (settings->html || settings->site) > 1)
    return USAGE(error, "choose one of --csv, --json and --html");
  bool is_slow = settings->trials || settings->html || settings->site;
  Store *store = store_open(operands->items[0], is_slow ? STORE_SNAPSHOT : STORE_READ, error);
  Text out = {0};
  bool ok = store && (settings->trials ? store_visit_results(store, print_trial, &out, error)
                                       : show(settings, store, &out, error));
  text_free(&out);
  store_close(store);
  return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command standings_command = {
    .name = "standings",
    .operands = "FILE",
    .summary = "Rank the entries in a store, with intervals and causes of failure.",
    .details =
        "Lower scores are better. A trial that is missing counts as the worst score. The store "
        "may be in\nuse by a tournament or a host.",
    .examples = "syrtis standings league.db\n"
                "syrtis standings --csv league.db > league.csv\n"
                "syrtis standings --site public --title 'Spring league' league.db",
    .groups = {{options, 0}},
    .settings_size = sizeof(Settings),
    .defaults = &(const Settings){.title = "Standings"},
    .run = run,
};
