#include "server/web/standings/overview.h"

#include "common/base/alloc.h"
#include "server/results/formats.h"
#include "server/web/standings/head_to_head.h"
#include "server/web/standings/html.h"

#include <inttypes.h>
#include <math.h>

/* In digits. A map's heading wraps within its column. */
enum {
  RANKS_WIDTH = 100,
  HEAT_WIDTH = 14,
  RECORD_WIDTH = 16,
  LEAST_MAP_WIDTH = 8,
  FAILURES_WIDTH = 80
};

static void add_notes(Text *out, const Standings *standings) {
  Text notes = {0};
  standings_add_notes(&notes, standings);
  Span rest = text_span(&notes);
  text_add(out, "<section>\n");
  for (Span line; span_line(&rest, &line);) {
    text_add(out, "<p>");
    text_add_markup(out, line);
    text_add(out, "</p>\n");
  }
  text_add(out, "</section>\n");
  text_free(&notes);
}

static void add_interval(Text *out, const Standing *standing, size_t field) {
  double step = 100 / (double)field;
  text_add(out, "<td>");
  standings_add_rank_interval(out, standing);
  text_format(out,
              "<td class=\"scale\"><div><i style=\"left:%.2f%%;width:%.2f%%\"></i>"
              "<b style=\"left:%.2f%%;width:%.2f%%\"></b></div>",
              (standing->best_rank - 1) * step,
              (standing->worst_rank - standing->best_rank + 1) * step, (standing->rank - 1) * step,
              step);
}

/* The score shown for an entry that went further is of another heat than the gap to it. */
static void add_score_and_gap(Text *out, const Standing *standing, bool above_went_further) {
  text_add(out, "<td class=\"score\">");
  text_add_decimal(out, standing->score, SCORE_DECIMALS);
  text_add(out, "<td class=\"faint\">");
  if (above_went_further)
    return;
  if (isfinite(standing->gap))
    text_add_decimal(out, standing->gap, SCORE_DECIMALS);
  if (isfinite(standing->margin)) {
    text_add(out, " &plusmn; ");
    text_add_decimal(out, standing->margin, standing->margin < 100);
  }
}

static void add_ranks(Text *out, const Standings *standings, const char *link) {
  text_add(out,
           "<section id=\"ranks\">\n<h2>Ranks</h2>\n<p class=\"note\">Lower scores are better. "
           "An entry's interval leaves out the ranks of rivals that are clearly better or "
           "worse.</p>\n");
  html_begin_table(out, "",
                   RANKS_WIDTH + (standings->cut ? HEAT_WIDTH : 0) +
                       (standings->has_duels ? RECORD_WIDTH : 0));
  text_format(
      out,
      HTML_ENTRY_HEADINGS
      "%s<th>Score<th>Gap&nbsp;to&nbsp;the one&nbsp;above%s"
      "<th colspan=\"2\" class=\"text\">95 %% interval of the rank<th>Trials<th>Runs succeeded",
      standings->cut ? "<th class=\"fate\">Heats" : "",
      standings->has_duels ? "<th>Won<th>Drew<th>Lost" : "");
  html_begin_rows(out);
  for (const Standing *each = standings->entries; each < standings->entries + standings->count;
       each++) {
    bool above_went_further = each > standings->entries && each->maps != each[-1].maps;
    if (above_went_further)
      text_add(out, "\n<tbody>");
    html_begin_entry_row(out, each, link);
    if (standings->cut) {
      text_add(out, "<td class=\"fate\">");
      standings_add_fate(out, each);
    }
    add_score_and_gap(out, each, above_went_further);
    for (Verdict verdict = 0; standings->has_duels && verdict < VERDICT_KINDS; verdict++)
      text_format(out, "<td>%" PRId64, each->record.games[verdict]);
    add_interval(out, each, standings->count);
    text_format(out, "<td>%" PRId64 " of %" PRId64 "<td>%" PRId64 " of %" PRId64, each->played,
                each->planned, each->successes, each->runs);
  }
  html_end_table(out);
  text_add(out, "</section>\n");
}

typedef struct MapColumn {
  double best;
  size_t width; /* in digits */
} MapColumn;

static void add_map_cell(Text *out, const Standing *each, size_t map, double best) {
  const MapScore *cell = &each->by_map[map];
  bool went_out = each->fate == FATE_OUT && map + 1 == each->maps;
  if (map >= each->maps) {
    text_add(out, "<td>");
  } else if (cell->played) {
    text_add(out, went_out              ? "<td class=\"out\"><small>out</small> "
                  : cell->score == best ? "<td class=\"best\">"
                                        : "<td>");
    text_add_decimal(out, cell->score, SCORE_DECIMALS);
  } else {
    text_add(out, "<td class=\"faint\">&ndash;");
  }
}

static MapColumn measure_column(const Standings *standings, size_t map) {
  MapColumn column = {INFINITY, LEAST_MAP_WIDTH};
  Text score = {0};
  for (size_t i = 0; i < standings->count; i++) {
    const MapScore *cell = &standings->entries[i].by_map[map];
    if (!cell->played)
      continue;
    column.best = fmin(column.best, cell->score);
    text_truncate(&score, 0);
    text_add_decimal(&score, cell->score, SCORE_DECIMALS);
    column.width = score.length > column.width ? score.length : column.width;
  }
  text_free(&score);
  return column;
}

static void add_maps(Text *out, const Standings *standings, const char *link) {
  MapColumn *columns = NEW(MapColumn, standings->map_count);
  size_t width = HTML_ENTRY_WIDTH;
  for (size_t map = 0; map < standings->map_count; map++) {
    columns[map] = measure_column(standings, map);
    width += columns[map].width + HTML_CELL_PADDING + (standings->cut ? strlen("out ") : 0);
  }
  text_format(out, "<section id=\"by-map\">\n<h2>Results by %s</h2>\n",
              standings->cut ? "heat" : "map");
  html_begin_table(out, "", width);
  text_add(out, HTML_ENTRY_HEADINGS);
  for (size_t map = 0; map < standings->map_count; map++) {
    text_add(out, "<th class=\"map\">");
    if (standings->cut)
      text_format(out, "Heat %zu<br>", map + 1);
    text_add_markup(out, span_of(standings->maps[map].name));
  }
  html_begin_rows(out);
  for (size_t i = 0; i < standings->count; i++) {
    html_begin_entry_row(out, &standings->entries[i], link);
    for (size_t map = 0; map < standings->map_count; map++)
      add_map_cell(out, &standings->entries[i], map, columns[map].best);
  }
  html_end_table(out);
  text_add(out, "</section>\n");
  free(columns);
}

static void add_failure_row(Text *out, const Standing *standing, const char *link) {
  Text causes = {0};
  causes_add_text(&causes, &standing->causes);
  html_begin_entry_row(out, standing, link);
  html_add_element(out, "<td class=\"text\">", causes.data, "<td class=\"text\">");
  text_add_markup(out, html_public_reason(standing->fault ? standing->fault : ""));
  text_free(&causes);
}

static void add_failures(Text *out, const Standings *standings, const char *link) {
  Text rows = {0};
  bool has_reasons = false;
  for (size_t i = 0; i < standings->count; i++) {
    has_reasons |= standings->entries[i].fault != NULL;
    if (standings->entries[i].causes.count)
      add_failure_row(&rows, &standings->entries[i], link);
  }
  text_add(out, "<section id=\"failures\">\n");
  if (rows.length) {
    text_add(out, "<h2>Causes of failure</h2>\n");
    html_begin_table(out, "", FAILURES_WIDTH);
    text_format(out, HTML_ENTRY_HEADINGS "<th class=\"text\">Failed runs<th class=\"text\">%s",
                has_reasons ? "First fault" : "");
    html_begin_rows(out);
    text_add_span(out, text_span(&rows));
    html_end_table(out);
  }
  text_add(out, "</section>\n");
  text_free(&rows);
}

/* Each section is there even if it is empty, so that a live page's parts keep their places. */
bool overview_add(Text *out, const Standings *standings, Store *store, const char *link,
                  Error *error) {
  add_notes(out, standings);
  add_ranks(out, standings, link);
  if (!standings->has_duels)
    add_maps(out, standings, link);
  bool ok = head_to_head_add(out, standings, store, link, error);
  if (standings->has_duels)
    add_maps(out, standings, link);
  add_failures(out, standings, link);
  return ok;
}
