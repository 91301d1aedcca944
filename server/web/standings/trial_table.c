#include "server/web/standings/trial_table.h"

#include "server/results/formats.h"
#include "server/web/standings/html.h"

#include <inttypes.h>

/* A crash on each of a thousand seeds is told well enough by the first few logs. */
enum { LOGS_FOR_AN_ENTRY = 10, TABLE_WIDTH = 120 };

static void add_game(Text *out, const StoredResult *result) {
  static const char *const prepositions[] = {"against", "with", "to"};
  if (!result->line.opponent) {
    text_add(out, "<td>");
    return;
  }
  const char *word = verdict_word(result->verdict);
  text_format(out, "<td class=\"text\"><b class=\"%s\">%s</b> %s ", word, word,
              prepositions[result->verdict]);
  html_add_element(out, "<bdi>", result->line.opponent, "</bdi>");
  text_format(out, "<span class=\"faint\">, playing %s</span>",
              result->line.seat ? "second" : "first");
}

static void add_attempt(Text *out, const StoredResult *result) {
  text_add(out, "<td class=\"attempt\">");
  if (!result->line.opponent)
    text_format(out, "%" PRId64 " of %" PRId64 "%s", result->line.attempt + 1, result->attempts,
                result->counts ? " <b>counts</b>" : "");
}

static void add_log(Text *out, const char *heading, const char *log) {
  text_format(out, "<details open><summary>%s</summary>", heading);
  html_add_element(out, "<pre>", log, "</pre></details>");
}

static void note_refusal(TrialTable *table, const ResultLine *line) {
  if (table->refusal.length)
    return;
  html_add_element(&table->refusal, "<p class=\"problem\">It could not be installed: ", line->fault,
                   "</p>\n");
  if (line->log)
    add_log(&table->refusal, "The end of its build's output", line->log);
}

static void add_failures(TrialTable *table, const ResultLine *line) {
  Text *out = &table->rows;
  Causes causes = {0};
  Text words = {0};
  causes_count(&causes, span_of(line->failures));
  causes_sort(&causes);
  causes_add_text(&words, &causes);
  html_add_element(out, "<td class=\"text\">", text_string(&words), "");
  text_free(&words);
  causes_free(&causes);
  if (!line->fault || (table->standings->concealed && !table->is_private))
    return;
  if (table->is_private && strstr(line->failures, FAULT_NOT_INSTALLED)) {
    note_refusal(table, line);
    return;
  }
  text_add(out, ": ");
  text_add_markup(out, table->is_private ? span_of(line->fault) : html_public_reason(line->fault));
  if (table->is_private && line->log && table->logs++ < LOGS_FOR_AN_ENTRY)
    add_log(out, "The end of its output", line->log);
}

bool trial_table_add_row(TrialTable *table, const StoredResult *result) {
  const Standings *standings = table->standings;
  const ResultLine *line = &result->line;
  Text *out = &table->rows;
  if (table->count++ >= table->limit && !line->fault && !line->recording)
    return false;
  table->listed++;
  text_format(out, "\n<tr%s><th class=\"name\" scope=\"row\">",
              result->counts ? "" : " class=\"faint\"");
  html_add_element(out, "<bdi>", line->map, "</bdi>");
  if (standings->has_duels)
    add_game(out, result);
  if (standings->has_attempts)
    add_attempt(out, result);
  text_add(out, "<td>");
  text_add_decimal(out, line->score, SCORE_DECIMALS);
  add_failures(table, line);
  if (standings->concealed)
    text_format(out, "<td>no. %" PRId64, result->seed_number);
  else
    text_format(out, "<td>%" PRIu64, line->seed);
  text_add(out, "<td>");
  return true;
}

void trial_table_add(Text *out, const TrialTable *table) {
  text_add_span(out, text_span(&table->refusal));
  if (!table->count) {
    text_add(out, "<p class=\"note\">It has played no trial.</p>\n");
    return;
  }
  html_begin_table(out, "trials", TABLE_WIDTH);
  text_format(out, "<th class=\"name\">Map%s%s<th>Score<th class=\"text\">Failed runs<th>Seed<th>",
              table->standings->has_duels ? "<th class=\"text\">Game" : "",
              table->standings->has_attempts ? "<th class=\"attempt\">Attempt" : "");
  html_begin_rows(out);
  text_add_span(out, text_span(&table->rows));
  html_end_table(out);
  if (table->listed < table->count)
    text_format(out,
                "<p class=\"note\">%" PRId64
                " more are left out; <code>syrtis standings --trials</code> lists all.</p>\n",
                table->count - table->listed);
}

void trial_table_add_with_heading(Text *out, const TrialTable *table, const Standing *entry) {
  const Standings *standings = table->standings;
  html_add_element(out, "<section>\n<h2 dir=\"auto\">", entry->name, "</h2>\n");
  text_format(out, "<p>Rank %d of %zu", entry->rank, standings->count);
  if (standings->cut) {
    text_add(out, ", ");
    standings_add_fate(out, entry);
  }
  text_add(out, ", with a score of ");
  text_add_decimal(out, entry->score, SCORE_DECIMALS);
  text_format(out,
              "; lower is better. Trials: %" PRId64 " of %" PRId64 ". Runs that succeeded: %" PRId64
              " of %" PRId64 ".",
              entry->played, entry->planned, entry->successes, entry->runs);
  const int64_t *games = entry->record.games;
  if (standings->has_duels)
    text_format(out, " It won %" PRId64 ", drew %" PRId64 " and lost %" PRId64 ".",
                games[VERDICT_WON], games[VERDICT_DREW], games[VERDICT_LOST]);
  if (entry->walkovers)
    text_format(out, " Unplayed trials that go to it because it turned up: %" PRId64 ".",
                entry->walkovers);
  text_add(out, "</p>\n");
  trial_table_add(out, table);
  text_add(out, "</section>\n");
}

void trial_table_free(TrialTable *table) {
  text_free(&table->rows);
  text_free(&table->refusal);
}
