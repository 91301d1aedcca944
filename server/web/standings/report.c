#include "server/web/standings/report.h"

#include "common/base/alloc.h"
#include "server/results/rows.h"
#include "server/support/file.h"
#include "server/support/fingerprint.h"
#include "server/web/standings/html.h"
#include "server/web/viewer/page.h"

#include <inttypes.h>
#include <stdio.h>

/* A crash on each of a thousand seeds is told well enough by the first few logs. */
enum { LOGS_FOR_AN_ENTRY = 3 };

typedef struct Section {
  const char *name;
  Text rows;
  int64_t count, logs;
} Section;

typedef struct Report {
  Section *sections; /* by name */
  size_t count;
  const char *site;
} Report;

static int by_name(const void *a, const void *b) {
  return strcmp(((const Section *)a)->name, ((const Section *)b)->name);
}

static Section *find_section(const Report *report, const char *name) {
  return bsearch(&(Section){.name = name}, report->sections, report->count, sizeof(Section),
                 by_name);
}

static void add_file_link(const char *path, Text *out) {
  text_add(out, "<a href=\"file://");
  Span rest = span_of(path);
  for (Span folder; span_cut(&rest, '/', &folder); text_add_char(out, '/'))
    text_add_percent_encoded(out, folder);
  text_add_percent_encoded(out, rest);
  text_add(out, "\">recording</a>");
}

/* A recording that is gone or damaged costs its link, not the report. */
static bool add_page_link(const char *site, const ResultLine *result, Text *out, Error *error) {
  Digest digest = digest_start();
  digest_add(&digest, span_of(result->recording));
  char *path = alloc_format("%s/trial-%.16s.html", site, digest_finish(&digest).hex);
  const char *recording = result->recording;
  Text page = {0};
  Error flaw;
  bool ok = true;
  if (page_add_export(&page, &(StringList){.items = &recording, .count = 1}, &flaw)) {
    ok = file_write(path, text_span(&page), error);
    text_format(out, "<a href=\"%s\">watch</a>", basename(path));
  } else {
    fprintf(stderr, "left out a recording: %s\n", flaw.message);
  }
  text_free(&page);
  free(path);
  return ok;
}

static bool add_trial(void *context, const ResultLine *result, Error *error) {
  const Report *report = context;
  Section *section = find_section(report, result->bot);
  if (!section || (!result->recording && !result->fault))
    return true;
  Text *out = &section->rows;
  section->count++;
  text_add(out, "<tr><td class=\"text\">");
  text_add_markup(out, span_of(result->map));
  if (result->opponent) {
    text_format(out, ", %s against ", result->seat ? "second" : "first");
    text_add_markup(out, span_of(result->opponent));
  }
  text_format(out, "<td>%" PRIu64 "<td>", result->seed);
  text_add_decimal(out, result->score, SCORE_DECIMALS);
  text_add(out, "<td class=\"text\">");
  text_add_markup(out, span_of(result->fault ? result->fault : result->failures));
  if (result->log && section->logs++ < LOGS_FOR_AN_ENTRY) {
    text_add(out, "<details><summary>The end of its output</summary><pre>");
    text_add_markup(out, span_of(result->log));
    text_add(out, "</pre></details>");
  }
  text_add(out, "<td>");
  bool ok = !result->recording || !report->site || add_page_link(report->site, result, out, error);
  if (result->recording && !report->site)
    add_file_link(result->recording, out);
  text_add_char(out, '\n');
  return ok;
}

static void add_sections(Text *out, const Standings *standings, const Report *report) {
  const char *heading = "<h2>Recordings and faults</h2>\n";
  for (size_t i = 0; i < standings->count; i++) {
    const Section *section = find_section(report, standings->entries[i].name);
    if (!section->count)
      continue;
    text_format(out, "%s<details><summary>", heading);
    heading = "";
    text_add_markup(out, span_of(section->name));
    text_format(out,
                " <span class=\"note\">(%" PRId64
                ")</span></summary>\n<table>\n<tr><th class=\"text\">Map<th>Seed<th>Score"
                "<th class=\"text\">Failures<th>\n",
                section->count);
    text_add_span(out, text_span(&section->rows));
    text_add(out, "</table></details>\n");
  }
}

bool report_add_html(Text *out, const Standings *standings, Store *store, const char *title,
                     const char *site, Error *error) {
  Report report = {NEW(Section, standings->count), standings->count, site};
  for (size_t i = 0; i < report.count; i++)
    report.sections[i].name = standings->entries[i].name;
  qsort(report.sections, report.count, sizeof(Section), by_name);
  bool ok = store_visit_results(store, add_trial, &report, error);
  html_begin_page(out, title, 0);
  text_add(out, "<p class=\"note\">");
  text_add_markup(out, text_span(&standings->rules));
  text_add(out, "</p>\n");
  html_add_standings(out, standings);
  add_sections(out, standings, &report);
  html_end_page(out);
  for (size_t i = 0; i < report.count; i++)
    text_free(&report.sections[i].rows);
  free(report.sections);
  return ok;
}
