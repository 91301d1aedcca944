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

static void add_member(Text *out, const char *before, const char *value) {
  if (!*value)
    return;
  text_add(out, before);
  text_add_json_string(out, span_of(value));
}

static bool print_trial(void *context, const StoredResult *result, Error *error) {
  Text *out = context;
  text_truncate(out, 0);
  add_member(out, "{\"game\":", result->game);
  add_member(out, ",\"map\":", result->map);
  add_member(out, ",\"bot\":", result->bot);
  text_format(out, ",\"seed\":\"%" PRIu64 "\"", result->seed);
  add_member(out, ",\"opponents\":[", result->opponent);
  if (*result->opponent)
    text_format(out, "],\"seat\":%d", result->seat);
  if (result->attempt)
    text_format(out, ",\"attempt\":%" PRId64, result->attempt);
  text_add(out, ",\"score\":");
  text_add_decimal(out, result->score, SCORE_DECIMALS);
  if (result->cpu_s >= 0)
    text_format(out, ",\"bot_cpu_s\":%.3f", result->cpu_s);
  text_add(out, result->delayed ? ",\"delayed\":true" : "");
  add_member(out, ",\"reason\":", result->fault);
  add_member(out, ",\"log\":", result->log);
  add_member(out, ",\"recording\":", result->recording);
  text_format(out, ",\"runs\":%s}\n", result->runs_json);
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
  Store *store = store_open(operands->items[0], STORE_READ, error);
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
