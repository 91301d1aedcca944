#include "server/web/standings/report.h"

#include "common/base/alloc.h"
#include "server/support/file.h"
#include "server/support/fingerprint.h"
#include "server/support/paths.h"
#include "server/web/standings/html.h"
#include "server/web/standings/overview.h"
#include "server/web/standings/trial_table.h"
#include "server/web/viewer/page.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { FOLDER_NAME_LIMIT = 120 };

/* With an entry's id, the anchor of its trials. */
#define TRIALS_ANCHOR "trials-"

/* How the runs of a seat start whose opponent never began to play. */
#define UNPLAYED_WALKOVER "[{\"outcome\":\"" OUTCOME_WALKOVER "\",\"success\":true,\"time_ms\":0,"

/* A folder with an index.html, and the pages that play recordings. */
typedef struct Site {
  char *folder;  /* NULL to link to the recordings where they lie */
  Strings pages; /* the names of those written so far */
} Site;

/* An entry's trials. */
typedef struct Section {
  TrialTable table;
  Site own; /* for its private report */
} Section;

typedef struct Report {
  const Standings *standings;
  Section *sections; /* in the order of the standings */
  Site *shared;      /* NULL where each entry gets a private report */
} Report;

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

static bool add_trial(void *context, const StoredResult *result, Error *error) {
  const Report *report = context;
  const ResultLine *line = &result->line;
  Section *section = &report->sections[result->standing - report->standings->entries];
  /* Where an entry could not be installed there is nothing to watch, and the recording has the
   * reason. */
  if (!trial_table_add_row(&section->table, result) || !line->recording ||
      strstr(line->failures, FAULT_NOT_INSTALLED) || strstr(line->runs_json, UNPLAYED_WALKOVER))
    return true;
  Site *site = report->shared ? report->shared : &section->own;
  if (site->folder)
    return add_page_link(site, line, &section->table.rows, error);
  add_file_link(line->recording, &section->table.rows);
  return true;
}

/* A link to an anchor inside a closed <details> opens it. */
static void add_sections(Text *out, const Report *report) {
  text_add(out, "<section id=\"trials\">\n<h2>Each bot's trials</h2>\n");
  for (size_t i = 0; i < report->standings->count; i++) {
    const Standing *entry = &report->standings->entries[i];
    const TrialTable *table = &report->sections[i].table;
    html_add_element(out, "<details><summary><bdi>", entry->name, "</bdi>");
    text_format(out,
                " <span class=\"note\">(%" PRId64 ")</span></summary>\n<div id=\"" TRIALS_ANCHOR
                "%" PRId64 "\">",
                table->count, entry->id);
    trial_table_add(out, table);
    text_add(out, "</div></details>\n");
  }
  text_add(out, "</section>\n");
}

static void begin_page(Text *out, const Standings *standings) {
  html_begin_page(out, standings->title, false);
  if (standings->concealed)
    text_add(out, "<p>Maps, seeds, recordings and the reasons for faults are secret until the "
                  "contest is over.</p>\n");
}

static void end_page(Text *out, const Standings *standings) {
  html_add_element(out, "<footer class=\"note\">Rules: ", text_string(&standings->rules),
                   "</footer>\n");
  html_end_page(out);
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
    report.sections[i].table =
        (TrialTable){.standings = standings,
                     .is_private = !shared,
                     .limit = shared ? TRIAL_ROW_LIMIT / (int64_t)standings->count : INT64_MAX};
  return report;
}

static void free_report(Report *report) {
  for (size_t i = 0; i < report->standings->count; i++) {
    trial_table_free(&report->sections[i].table);
    free_site(&report->sections[i].own);
  }
  free(report->sections);
}

static bool add_public_page(Text *out, const Standings *standings, Store *store, Site *site,
                            Error *error) {
  Report report = start_report(standings, site);
  begin_page(out, standings);
  bool ok = overview_add(out, standings, store, "#" TRIALS_ANCHOR, error) &&
            store_visit_results(store, standings, NULL, add_trial, &report, error);
  add_sections(out, &report);
  end_page(out, standings);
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
  trial_table_add_with_heading(&page, &section->table, entry);
  end_page(&page, standings);
  bool ok = finish_site(&section->own, &page, error);
  text_free(&page);
  return ok;
}

bool report_write_for_entries(const char *folder, const Standings *standings, Store *store,
                              Error *error) {
  Report report = start_report(standings, NULL);
  bool ok = file_make_folder(folder, error);
  for (size_t i = 0; ok && i < standings->count; i++)
    ok = file_make_folder(
        report.sections[i].own.folder = entry_folder(folder, standings->entries[i].name), error);
  ok = ok && store_visit_results(store, standings, NULL, add_trial, &report, error);
  for (size_t i = 0; ok && i < standings->count; i++)
    ok = write_private_page(standings, &standings->entries[i], &report.sections[i], error);
  free_report(&report);
  return ok;
}
