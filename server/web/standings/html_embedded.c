#include "common/base/alloc.h"
#include "server/results/formats.h"
#include "server/support/embed.h"
#include "server/web/standings/html.h"

#include <inttypes.h>
#include <math.h>

EMBED_TEXT(html_report_style, "server/web/standings/report.css");

static void add_element(Text *out, const char *open, Span text, const char *close) {
  text_add(out, open);
  text_add_markup(out, text);
  text_add(out, close);
}

void html_begin_page(Text *out, const char *title, int refresh_s) {
  text_add(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n");
  if (refresh_s)
    text_format(out, "<meta http-equiv=\"refresh\" content=\"%d\">\n", refresh_s);
  add_element(out, "<title>", span_of(title), "</title>\n");
  text_format(out, "<style>\n%s</style>\n", html_report_style);
  add_element(out, "<h1>", span_of(title), "</h1>\n");
}

void html_end_page(Text *out) {
  text_add(out, "</html>\n");
}

void html_add_text_cell(Text *out, const char *text) {
  add_element(out, "<td class=\"text\">", span_of(text), "</td>");
}

Span html_public_reason(const char *reason) {
  static const char *const builds[] = {"its install step ", "its Makefile ", "compiling it "};
  const char *output = strstr(reason, ": ");
  for (size_t i = 0; output && i < COUNT_OF(builds); i++)
    if (!strncmp(reason, builds[i], strlen(builds[i])))
      return (Span){reason, (size_t)(output - reason)};
  return span_of(reason);
}

static void add_rank_scale(Text *out, const Standing *standing, size_t field) {
  double step = 100 / (double)field;
  text_format(out,
              "<td><div class=\"scale\"><i style=\"left:%.2f%%;width:%.2f%%\"></i>"
              "<b style=\"left:%.2f%%;width:%.2f%%\"></b></div>",
              (standing->best_rank - 1) * step,
              (standing->worst_rank - standing->best_rank + 1) * step, (standing->rank - 1) * step,
              step);
}

static void add_ranks(Text *out, const Standings *standings) {
  text_format(
      out,
      "<h2>Ranks</h2>\n<p class=\"note\">Lower scores are better. An entry's interval "
      "leaves out the ranks of rivals that are clearly better or worse.</p>\n"
      "<div class=\"wide\"><table>\n<tr><th>Rank<th class=\"text\">Bot<th>Score<th>Gap to the one "
      "above"
      "%s<th colspan=\"2\" class=\"text\">95 %% interval of the rank<th>Trials<th>Runs succeeded\n",
      standings->cut ? "<th>Heat" : "");
  for (size_t i = 0; i < standings->count; i++) {
    const Standing *each = &standings->entries[i];
    text_format(out, "<tr><td>%d", each->rank);
    html_add_text_cell(out, each->name);
    text_add(out, "<td>");
    text_add_decimal(out, each->score, SCORE_DECIMALS);
    text_add(out, "<td class=\"absent\">");
    if (isfinite(each->gap))
      text_add_decimal(out, each->gap, SCORE_DECIMALS);
    if (isfinite(each->margin)) {
      text_add(out, " &plusmn; ");
      text_add_decimal(out, each->margin, each->margin < 100);
    }
    if (standings->cut)
      text_format(out, "<td>%zu", each->maps);
    text_add(out, "<td>");
    standings_add_rank_interval(out, each);
    add_rank_scale(out, each, standings->count);
    text_format(out, "<td>%" PRId64 " of %" PRId64 "<td>%" PRId64 " of %" PRId64 "\n", each->played,
                each->planned, each->successes, each->runs);
  }
  text_add(out, "</table></div>\n");
}

static void add_map_row(Text *out, const Standings *standings, const Standing *each,
                        const double *best) {
  text_add(out, "<tr>");
  html_add_text_cell(out, each->name);
  for (size_t map = 0; map < standings->map_count; map++) {
    const MapScore *cell = &each->by_map[map];
    if (cell->played) {
      text_add(out, cell->score == best[map] ? "<td class=\"best\">" : "<td>");
      text_add_decimal(out, cell->score, SCORE_DECIMALS);
    } else {
      text_add(out, "<td class=\"absent\">&ndash;");
    }
  }
  text_add_char(out, '\n');
}

static void add_maps(Text *out, const Standings *standings) {
  double *best = NEW(double, standings->map_count);
  text_add(out, "<h2>Results by map</h2>\n<div class=\"wide\"><table>\n<tr><th class=\"text\">Bot");
  for (size_t map = 0; map < standings->map_count; map++) {
    add_element(out, "<th>", span_of(standings->maps[map].name), "");
    best[map] = INFINITY;
    for (size_t i = 0; i < standings->count; i++)
      if (standings->entries[i].by_map[map].played)
        best[map] = fmin(best[map], standings->entries[i].by_map[map].score);
  }
  text_add_char(out, '\n');
  for (size_t i = 0; i < standings->count; i++)
    add_map_row(out, standings, &standings->entries[i], best);
  text_add(out, "</table></div>\n");
  free(best);
}

static void add_failures(Text *out, const Standings *standings) {
  Text rows = {0};
  for (size_t i = 0; i < standings->count; i++) {
    const Standing *each = &standings->entries[i];
    if (!each->cause_count)
      continue;
    Text causes = {0};
    standings_add_causes(&causes, each);
    text_add(&rows, "<tr>");
    html_add_text_cell(&rows, each->name);
    html_add_text_cell(&rows, causes.data);
    add_element(&rows, "<td class=\"text\">", html_public_reason(each->fault ? each->fault : ""),
                "</td>");
    text_add_char(&rows, '\n');
    text_free(&causes);
  }
  if (rows.length)
    text_format(out,
                "<h2>Causes of failure</h2>\n<table>\n<tr><th class=\"text\">Bot"
                "<th class=\"text\">Failed runs<th class=\"text\">First fault\n%s</table>\n",
                rows.data);
  text_free(&rows);
}

void html_add_standings(Text *out, const Standings *standings) {
  Text notes = {0};
  standings_add_notes(&notes, standings);
  Span rest = text_span(&notes);
  for (Span line; span_line(&rest, &line);)
    add_element(out, "<p>", line, "</p>\n");
  text_free(&notes);
  add_ranks(out, standings);
  add_maps(out, standings);
  add_failures(out, standings);
}
