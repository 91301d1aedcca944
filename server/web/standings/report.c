#include "server/web/standings/report.h"

#include "common/base/alloc.h"
#include "server/results/rows.h"
#include "server/support/file.h"
#include "server/support/fingerprint.h"
#include "server/support/paths.h"
#include "server/web/standings/html.h"
#include "server/web/viewer/page.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* A crash on each of a thousand seeds is told well enough by the first few logs. */
enum { LOGS_FOR_AN_ENTRY = 10, FOLDER_NAME_LIMIT = 120 };

/* How the runs of a seat start whose opponent never began to play. */
#define UNPLAYED_WALKOVER "[{\"outcome\":\"" OUTCOME_WALKOVER "\",\"success\":true,\"time_ms\":0,"

/* A folder with an index.html, and the pages that play recordings. */
typedef struct Site {
  char *folder;  /* NULL to link to the recordings where they lie */
  Strings pages; /* the names of those written so far */
} Site;

/* An entry's trials. */
typedef struct Section {
  const char *name;
  Text rows;
  int64_t count, logs;
  Site own; /* for its private report */
} Section;

typedef struct Report {
  const Standings *standings;
  Section *sections; /* by name */
  Site *shared;      /* NULL where each entry gets a private report */
} Report;

static int by_name(const void *a, const void *b) {
  return strcmp(((const Section *)a)->name, ((const Section *)b)->name);
}

static Section *find_section(const Report *report, const char *name) {
  return bsearch(&(Section){.name = name}, report->sections, report->standings->count,
                 sizeof(Section), by_name);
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
static bool add_page_link(Site *site, const ResultLine *result, Text *out, Error *error) {
  Digest digest = digest_start();
  digest_add(&digest, span_of(result->recording));
  char *path = alloc_format("%s/trial-%.16s.html", site->folder, digest_finish(&digest).hex);
  const char *recording = result->recording;
  Text page = {0};
  Error flaw;
  bool ok = true;
  if (page_add_export(&page, &(StringList){.items = &recording, .count = 1}, &flaw)) {
    ok = file_write(path, text_span(&page), error);
    strings_add(&site->pages, basename(path));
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
  if (!section || (report->shared && !result->recording && !result->fault))
    return true;
  Text *out = &section->rows;
  section->count++;
  text_add(out, "<tr><td class=\"text\">");
  text_add_markup(out, span_of(result->map));
  if (result->opponent) {
    text_format(out, ", %s against ", result->seat ? "second" : "first");
    text_add_markup(out, span_of(result->opponent));
  }
  if (report->standings->concealed)
    text_add(out, "<td class=\"absent\">&ndash;<td>");
  else
    text_format(out, "<td>%" PRIu64 "<td>", result->seed);
  text_add_decimal(out, result->score, SCORE_DECIMALS);
  text_add(out, "<td class=\"text\">");
  const char *cause = result->fault ? result->fault : result->failures;
  text_add_markup(out, report->shared ? html_public_reason(cause) : span_of(cause));
  if (!report->shared && result->log && section->logs++ < LOGS_FOR_AN_ENTRY) {
    text_add(out, "<details open><summary>The end of its output</summary><pre>");
    text_add_markup(out, span_of(result->log));
    text_add(out, "</pre></details>");
  }
  text_add(out, "<td>");
  Site *site = report->shared ? report->shared : &section->own;
  /* Where an entry could not be installed there is nothing to watch, and the recording has the
   * reason. */
  bool linked = result->recording && !strstr(result->failures, FAULT_NOT_INSTALLED) &&
                !strstr(result->runs_json, UNPLAYED_WALKOVER);
  bool ok = !linked || !site->folder || add_page_link(site, result, out, error);
  if (linked && !site->folder)
    add_file_link(result->recording, out);
  text_add_char(out, '\n');
  return ok;
}

static void add_trial_table(Text *out, const Section *section) {
  text_add(out,
           "<table>\n<tr><th class=\"text\">Map<th>Seed<th>Score<th class=\"text\">Failures<th>\n");
  text_add_span(out, text_span(&section->rows));
  text_add(out, "</table>");
}

static void add_sections(Text *out, const Report *report) {
  const char *heading = "<h2>Recordings and faults</h2>\n";
  for (size_t i = 0; i < report->standings->count; i++) {
    const Section *section = find_section(report, report->standings->entries[i].name);
    if (!section->count)
      continue;
    text_format(out, "%s<details><summary>", heading);
    heading = "";
    text_add_markup(out, span_of(section->name));
    text_format(out, " <span class=\"note\">(%" PRId64 ")</span></summary>\n", section->count);
    add_trial_table(out, section);
    text_add(out, "</details>\n");
  }
}

static void begin_page(Text *out, const Standings *standings) {
  html_begin_page(out, standings->title, 0);
  text_add(out, "<p class=\"note\">");
  text_add_markup(out, text_span(&standings->rules));
  text_add(out, "</p>\n");
  if (standings->concealed)
    text_add(out, "<p>Maps, seeds, recordings and the reasons for faults are secret until the "
                  "contest is over.</p>\n");
}

static bool is_trial_page(const char *name) {
  int length = 0;
  sscanf(name, "trial-%*16[0-9a-f].html%n", &length);
  return length == sizeof "trial-0123456789abcdef.html" - 1 && !name[length];
}

/* Writes its index, and removes the pages that an earlier report left for other trials. */
static bool finish_site(Site *site, const Text *index, Error *error) {
  char *path = alloc_format("%s/index.html", site->folder);
  Strings present = {0};
  bool ok =
      file_write(path, text_span(index), error) && path_list_folder(site->folder, &present, error);
  strings_sort(&site->pages);
  for (size_t i = 0; ok && i < present.count; i++) {
    const char *name = basename(present.items[i]);
    size_t place = strings_search(&site->pages, name);
    bool is_current = place < site->pages.count && !strcmp(site->pages.items[place], name);
    if (!is_current && is_trial_page(name) && unlink(present.items[i]))
      ok = FAIL(error, "cannot remove %s: %s", present.items[i], strerror(errno));
  }
  strings_free(&present);
  free(path);
  return ok;
}

static void free_site(Site *site) {
  free(site->folder);
  strings_free(&site->pages);
}

static Report start_report(const Standings *standings, Site *shared) {
  Report report = {standings, NEW(Section, standings->count), shared};
  for (size_t i = 0; i < standings->count; i++)
    report.sections[i].name = standings->entries[i].name;
  qsort(report.sections, standings->count, sizeof(Section), by_name);
  return report;
}

static void free_report(Report *report) {
  for (size_t i = 0; i < report->standings->count; i++) {
    text_free(&report->sections[i].rows);
    free_site(&report->sections[i].own);
  }
  free(report->sections);
}

static bool add_public_page(Text *out, const Standings *standings, Store *store, Site *site,
                            Error *error) {
  Report report = start_report(standings, site);
  bool ok = store_visit_results(store, standings, add_trial, &report, error);
  begin_page(out, standings);
  html_add_standings(out, standings);
  add_sections(out, &report);
  html_end_page(out);
  free_report(&report);
  return ok;
}

bool report_add_html(Text *out, const Standings *standings, Store *store, Error *error) {
  return add_public_page(out, standings, store, &(Site){0}, error);
}

bool report_write_site(const char *folder, const Standings *standings, Store *store, Error *error) {
  Site site = {.folder = alloc_string(folder)};
  Text index = {0};
  bool ok = file_make_folder(folder, error) &&
            add_public_page(&index, standings, store, &site, error) &&
            finish_site(&site, &index, error);
  text_free(&index);
  free_site(&site);
  return ok;
}

/* The name itself where that is safe. Otherwise a digest keeps it apart from all others. */
static char *entry_folder(const char *parent, const char *name) {
  bool is_safe = *name && *name != '.' && strlen(name) <= FOLDER_NAME_LIMIT;
  for (const char *c = name; *c; c++)
    is_safe &= *c != '/' && !iscntrl((unsigned char)*c);
  if (is_safe)
    return alloc_format("%s/%s", parent, name);
  Digest digest = digest_start();
  digest_add(&digest, span_of(name));
  Text path = {0};
  text_format(&path, "%s/", parent);
  text_add_file_name(&path, name);
  text_format(&path, "-%.16s", digest_finish(&digest).hex);
  return path.data;
}

static bool write_private_page(const Standings *standings, const Standing *entry, Section *section,
                               Error *error) {
  Text page = {0};
  begin_page(&page, standings);
  text_add(&page, "<h2>");
  text_add_markup(&page, span_of(entry->name));
  text_format(&page, "</h2>\n<p>Rank %d of %zu, with a score of ", entry->rank, standings->count);
  text_add_decimal(&page, entry->score, SCORE_DECIMALS);
  text_format(&page,
              "; lower is better. Trials: %" PRId64 " of %" PRId64 ". Runs that succeeded: %" PRId64
              " of %" PRId64 ".</p>\n",
              entry->played, entry->planned, entry->successes, entry->runs);
  add_trial_table(&page, section);
  html_end_page(&page);
  bool ok = finish_site(&section->own, &page, error);
  text_free(&page);
  return ok;
}

bool report_write_for_entries(const char *folder, const Standings *standings, Store *store,
                              Error *error) {
  Report report = start_report(standings, NULL);
  bool ok = file_make_folder(folder, error);
  for (Section *each = report.sections; ok && each < report.sections + standings->count; each++)
    ok = file_make_folder(each->own.folder = entry_folder(folder, each->name), error);
  ok = ok && store_visit_results(store, standings, add_trial, &report, error);
  for (const Standing *each = standings->entries;
       ok && each < standings->entries + standings->count; each++)
    ok = write_private_page(standings, each, find_section(&report, each->name), error);
  free_report(&report);
  return ok;
}
