#include "server/results/formats.h"

#include "server/support/columns.h"
#include "server/support/json_writer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

void standings_add_rank_interval(Text *out, const Standing *standing) {
  text_add_integer(out, standing->best_rank);
  if (standing->worst_rank != standing->best_rank)
    text_format(out, "-%d", standing->worst_rank);
}

static const char *const fate_words[] = {[FATE_OUT] = "out",
                                         [FATE_PLAYING] = "playing",
                                         [FATE_FINALIST] = "finalist",
                                         [FATE_WINNER] = "winner"};

void standings_add_fate(Text *out, const Standing *standing) {
  text_add(out, fate_words[standing->fate]);
  if (standing->fate == FATE_OUT || standing->fate == FATE_PLAYING)
    text_format(out, " in heat %zu", standing->maps);
}

static void add_winners(Text *out, const Standings *standings) {
  size_t count = 0;
  while (count < standings->count && standings->entries[count].fate == FATE_WINNER)
    count++;
  for (size_t i = 0; i < count; i++) {
    text_add(out, !i ? "" : i + 1 < count ? ", " : " and ");
    text_add_printable(out, span_of(standings->entries[i].name));
  }
  if (count)
    text_add(out, count == 1 ? " won the final.\n" : " tied in the final, and share the win.\n");
}

static void add_twins(Text *out, const Standings *standings) {
  for (const Standing *last = standings->entries; last < standings->entries + standings->count;
       last++) {
    /* Only the last of a ring points back. */
    if (!last->twin || last->twin > last)
      continue;
    text_add(out, "Identical results in every trial: ");
    for (const Standing *each = last->twin; each != last; each = each->twin) {
      text_add_printable(out, span_of(each->name));
      text_add(out, ", ");
    }
    text_add_printable(out, span_of(last->name));
    text_add(out, ".\n");
  }
}

void standings_add_warnings(Text *out, const Standings *standings) {
  int64_t delayed = 0;
  int64_t walkovers = 0;
  for (size_t i = 0; i < standings->count; i++) {
    delayed += standings->entries[i].delayed;
    walkovers += standings->entries[i].walkovers;
  }
  if (standings->missing)
    text_format(out, "%s missing result (%" PRId64 ") counts as the worst score.\n",
                standings->open ? "Unfinished: each" : "Each", standings->missing);
  if (walkovers)
    text_format(out, "Unplayed trials that go to a team because it turned up: %" PRId64 ".\n",
                walkovers);
  if (delayed)
    text_format(out, "The server kept falling behind in some trials (%" PRId64 "); %s.\n", delayed,
                standings->has_teams ? "those used up no attempt"
                                     : "the same tournament command plays those again");
  add_twins(out, standings);
}

void standings_add_notes(Text *out, const Standings *standings) {
  bool several_games = false;
  for (size_t i = 1; i < standings->map_count; i++)
    several_games |= strcmp(standings->maps[i].game, standings->maps[0].game) != 0;
  add_winners(out, standings);
  if (standings->cut)
    text_add(out, "A score is that of the last heat that the entry reached.\n");
  else if (standings->measure == BY_PLACE)
    text_add(out, "A score is the sum of the entry's places on each map and seed.\n");
  else if (several_games)
    text_add(out, "These games score on different scales; --by-place weighs all maps alike.\n");
  standings_add_warnings(out, standings);
}

static void add_table_row(Columns *table, const Standings *standings, const Standing *standing) {
  columns_add_number(table, standing->rank, 0);
  standings_add_rank_interval(&table->cells, standing);
  text_add_char(&table->cells, '\n');
  columns_add(table, standing->name);
  columns_add_number(table, standing->score, SCORE_DECIMALS);
  if (standings->cut) {
    standings_add_fate(&table->cells, standing);
    text_add_char(&table->cells, '\n');
  }
  for (Verdict verdict = 0; standings->has_duels && verdict < VERDICT_KINDS; verdict++)
    columns_add_number(table, (double)standing->record.games[verdict], 0);
  text_add_integer(&table->cells, standing->played);
  if (standing->played < standing->planned)
    text_format(&table->cells, " of %" PRId64, standing->planned);
  text_format(&table->cells, "\n%" PRId64 " of %" PRId64 "\n", standing->successes, standing->runs);
  causes_add_text(&table->cells, &standing->causes);
  text_add_char(&table->cells, '\n');
}

void standings_add_table(Text *out, const Standings *standings) {
  char alignment[sizeof "rrlrlrrrrrl"];
  snprintf(alignment, sizeof alignment, "rrlr%s%srrl", standings->cut ? "l" : "",
           standings->has_duels ? "rrr" : "");
  Columns table = {.alignment = alignment};
  text_format(&table.cells, "rank\n95 %%\nbot\nscore\n%s%strials\nruns succeeded\nfailures\n",
              standings->cut ? "heats\n" : "", standings->has_duels ? "won\ndrew\nlost\n" : "");
  Text remarks = {0};
  for (size_t i = 0; i < standings->count; i++) {
    const Standing *standing = &standings->entries[i];
    add_table_row(&table, standings, standing);
    if (standing->fault) {
      text_add_printable(&remarks, span_of(standing->name));
      text_add(&remarks, ": ");
      text_add_printable(&remarks, span_of(standing->fault));
      text_add_char(&remarks, '\n');
    }
  }
  columns_finish(&table, out);
  standings_add_notes(&remarks, standings);
  if (remarks.length)
    text_format(out, "\n%s", remarks.data);
  text_free(&remarks);
}

/* An apostrophe keeps a spreadsheet from taking the text for a formula. */
void csv_add_text_cell(Text *out, const char *text) {
  const char *first = text + strspn(text, " ");
  bool is_formula = *first && strchr("=+-@\t\r\n", *first);
  bool quoted = is_formula || strpbrk(text, ",;\"\t\r\n");
  text_add(out, quoted ? ",\"" : ",");
  text_add(out, is_formula ? "'" : "");
  for (; *text; text++) {
    if (*text == '"')
      text_add_char(out, '"');
    text_add_char(out, *text);
  }
  text_add(out, quoted ? "\"" : "");
}

static void add_number(Text *out, const char *before, double value, const char *unknown) {
  text_add(out, before);
  if (isfinite(value))
    text_add_decimal(out, value, SCORE_DECIMALS);
  else
    text_add(out, unknown);
}

void standings_add_csv(Text *out, const Standings *standings) {
  text_add(out, "rank,bot,score,gap,margin,best_rank,worst_rank,maps,trials,planned,runs,successes,"
                "faults,failures,fault");
  for (size_t map = 0; map < standings->map_count; map++)
    csv_add_text_cell(out, standings->maps[map].name);
  text_add_char(out, '\n');
  for (size_t i = 0; i < standings->count; i++) {
    const Standing *each = &standings->entries[i];
    text_add_integer(out, each->rank);
    csv_add_text_cell(out, each->name);
    add_number(out, ",", each->score, "");
    add_number(out, ",", each->gap, "");
    add_number(out, ",", each->margin, "");
    text_format(out, ",%d,%d,%zu,%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64 ",%" PRId64,
                each->best_rank, each->worst_rank, each->maps, each->played, each->planned,
                each->runs, each->successes, each->faults);
    Text causes = {0};
    causes_add_text(&causes, &each->causes);
    csv_add_text_cell(out, text_string(&causes));
    text_free(&causes);
    csv_add_text_cell(out, each->fault ? each->fault : "");
    for (size_t map = 0; map < standings->map_count; map++)
      add_number(out, ",", each->by_map[map].played ? each->by_map[map].score : NAN, "");
    text_add_char(out, '\n');
  }
}

static void add_json_object(Text *out, const Standings *standings, const Standing *each) {
  json_begin_object(out, NULL);
  json_write_integer(out, "rank", each->rank);
  json_write_string(out, "bot", each->name);
  json_write_number(out, "score", each->score);
  json_write_number(out, "gap", each->gap);
  json_write_number(out, "margin", each->margin);
  json_write_integer(out, "best_rank", each->best_rank);
  json_write_integer(out, "worst_rank", each->worst_rank);
  if (standings->cut) {
    json_write_integer(out, "heat", (int64_t)each->maps);
    json_write_string(out, "fate", fate_words[each->fate]);
  }
  json_write_integer(out, "trials", each->played);
  json_write_integer(out, "planned", each->planned);
  if (each->walkovers)
    json_write_integer(out, "walkovers", each->walkovers);
  for (Verdict verdict = 0; standings->has_duels && verdict < VERDICT_KINDS; verdict++)
    json_write_integer(out, verdict_word(verdict), each->record.games[verdict]);
  json_write_integer(out, "runs", each->runs);
  json_write_integer(out, "successes", each->successes);
  json_write_integer(out, "faults", each->faults);
  causes_write_json(out, "failures", &each->causes);
  json_write_string(out, "reason", each->fault);
  json_write_string(out, "same_as", each->twin ? each->twin->name : NULL);
  json_begin_object(out, "maps");
  for (size_t map = 0; map < each->maps; map++)
    json_write_number(out, standings->maps[map].name,
                      each->by_map[map].played ? each->by_map[map].score : NAN);
  json_end_object(out);
  json_end_object(out);
}

void standings_add_json(Text *out, const Standings *standings) {
  for (size_t i = 0; i < standings->count; i++) {
    add_json_object(out, standings, &standings->entries[i]);
    text_add_char(out, '\n');
  }
}

void standings_add_json_array(Text *out, const Standings *standings) {
  json_begin_array(out, NULL);
  for (size_t i = 0; i < standings->count; i++)
    add_json_object(out, standings, &standings->entries[i]);
  json_end_array(out);
  text_add_char(out, '\n');
}

void standings_add_trial_json(Text *out, const Standings *standings, const StoredResult *result) {
  size_t start = out->length;
  result_line_add_json(out, &result->line);
  /* Inside a string the quotes would be escaped, so this can only be the member. */
  static const char seed[] = ",\"seed\":\"0\"";
  char *found = standings->concealed ? strstr(out->data + start, seed) : NULL;
  if (found) {
    memmove(found, found + strlen(seed), strlen(found + strlen(seed)));
    text_truncate(out, out->length - strlen(seed));
  }
  json_reopen_object(out);
  json_write_string(out, "result", result->line.opponent ? verdict_word(result->verdict) : NULL);
  if (result->attempts > 1)
    json_write_bool(out, "counts", result->counts);
  json_end_line(out);
}
