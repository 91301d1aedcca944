#include "server/web/standings/head_to_head.h"

#include "server/results/cross_table.h"
#include "server/web/standings/html.h"

#include <math.h>
#include <stdlib.h>

/* A larger field has figures in small print in its cells, and the words in their titles. */
enum { FIELD_FOR_WORDS = 8, WORDS_WIDTH = 12 };
/* In digits of the page's type: one of the small print, and what else such a cell takes. */
static const double small_digit = 0.65, hyphens_and_padding = 1.2;

static void add_words(Text *out, const Record *record) {
  const char *separator = "";
  for (Verdict verdict = 0; verdict < VERDICT_KINDS; verdict++) {
    if (record->games[verdict]) {
      text_add(out, separator);
      text_add(out, verdict_word(verdict));
      text_add(out, "\u00a0");
      text_add_integer(out, record->games[verdict]);
      separator = ", ";
    }
  }
}

/* Gives the width of its text, in digits. A table has thousands, so it does without printf. */
static double add_cell(Text *out, const Record *record, bool in_words) {
  const int64_t *games = record->games;
  if (!games[VERDICT_WON] && !games[VERDICT_DREW] && !games[VERDICT_LOST]) {
    text_add(out, "<td>");
    return 0;
  }
  Verdict balance = verdict_of((double)games[VERDICT_LOST], (double)games[VERDICT_WON]);
  text_add(out, "<td class=\"");
  text_add(out, verdict_word(balance));
  text_add(out, in_words ? "\">" : "\" title=\"");
  add_words(out, record);
  if (in_words)
    return WORDS_WIDTH;
  text_add(out, "\">");
  size_t start = out->length;
  for (Verdict verdict = 0; verdict < VERDICT_KINDS; verdict++) {
    text_add(out, verdict ? "-" : "");
    text_add_integer(out, games[verdict]);
  }
  return small_digit * (double)(out->length - start - strlen("--")) + hyphens_and_padding;
}

/* Gives their width, in digits. */
static size_t add_rows(Text *out, const Standings *standings, const CrossTable *table,
                       const char *link) {
  double widths[CROSS_TABLE_LIMIT] = {0};
  bool in_words = table->count <= FIELD_FOR_WORDS;
  for (size_t own = 0; own < table->count; own++) {
    html_begin_entry_row(out, &standings->entries[own], link);
    for (size_t other = 0; other < table->count; other++) {
      if (other == own)
        text_add(out, "<td class=\"self\">");
      else
        widths[other] =
            fmax(widths[other], add_cell(out, cross_table_at(table, own, other), in_words));
    }
  }
  double width = HTML_ENTRY_WIDTH;
  for (size_t i = 0; i < table->count; i++)
    width += in_words ? WORDS_WIDTH + HTML_CELL_PADDING : fmax(widths[i], HTML_CELL_PADDING);
  return (size_t)ceil(width);
}

static void add_legend(Text *out, const Standings *standings, const CrossTable *table) {
  text_format(out,
              "<h2>Who beat whom</h2>\n<p class=\"note\">The games that each row's bot won, drew "
              "and lost against each column's. %s",
              standings->has_duels
                  ? "The lower score wins a game."
                  : "Each map and seed that both played is a game, and the lower score wins.");
  if (table->count < standings->count)
    text_format(out, " This table has the first %zu.", table->count);
  text_add(out, "</p>\n");
}

static void add_table(Text *out, const Standings *standings, const CrossTable *table,
                      const char *link) {
  Text rows = {0};
  size_t width = add_rows(&rows, standings, table, link);
  html_begin_table(out, table->count <= FIELD_FOR_WORDS ? "cross words" : "cross figures", width);
  text_add(out, HTML_ENTRY_HEADINGS);
  for (size_t i = 0; i < table->count; i++) {
    html_add_element(out, "<th title=\"", standings->entries[i].name, "\">");
    html_add_element(out, "<bdi>", standings->entries[i].name, "</bdi>");
  }
  html_begin_rows(out);
  text_add_span(out, text_span(&rows));
  html_end_table(out);
  text_free(&rows);
}

bool head_to_head_add(Text *out, const Standings *standings, Store *store, const char *link,
                      Error *error) {
  CrossTable table;
  bool ok = cross_table_read(&table, store, standings, error);
  text_add(out, "<section id=\"cross-table\">\n");
  if (table.count > 1) {
    add_legend(out, standings, &table);
    add_table(out, standings, &table, link);
  }
  text_add(out, "</section>\n");
  free(table.records);
  return ok;
}
