#include "server/results/leaderboard_formats.h"

#include "server/results/formats.h"
#include "server/support/json_writer.h"

#include <inttypes.h>

/* The best rung that the row beats, or NULL. */
static const LeaderboardRow *rung_beaten(const Leaderboard *board, const LeaderboardRow *row) {
  for (const LeaderboardRow *rung = row; rung < board->rows + board->count; rung++)
    if (!rung->team && leaderboard_row_beats(row, rung))
      return rung;
  return NULL;
}

static double tenths(double value) {
  return round(value * 10) / 10;
}

void rated_bot_add_json(Text *out, const RatedBot *bot) {
  json_write_number(out, "rating", tenths(bot->rating.rating));
  json_write_number(out, "low", tenths(rating_low(&bot->rating)));
  json_write_number(out, "high", tenths(rating_high(&bot->rating)));
  json_write_integer(out, "trials", bot->trials);
}

void leaderboard_add_row_json(Text *out, const Leaderboard *board, const LeaderboardRow *row) {
  json_begin_object(out, NULL);
  json_write_integer(out, "rank", row->rank);
  json_write_string(out, "bot", row->name);
  rated_bot_add_json(out, &row->bot);
  json_write_bool(out, "rung", !row->team);
  json_write_string(out, "team", row->team);
  if (row->team)
    json_write_integer(out, "version", row->version);
  const LeaderboardRow *beaten = rung_beaten(board, row);
  json_write_string(out, "beats", beaten ? beaten->name : NULL);
  json_end_object(out);
}

void leaderboard_add_json(Text *out, const Leaderboard *board) {
  json_begin_array(out, NULL);
  for (size_t i = 0; i < board->count; i++)
    leaderboard_add_row_json(out, board, &board->rows[i]);
  json_end_array(out);
  text_add_char(out, '\n');
}

void leaderboard_add_json_lines(Text *out, const Leaderboard *board) {
  for (size_t i = 0; i < board->count; i++) {
    leaderboard_add_row_json(out, board, &board->rows[i]);
    text_add_char(out, '\n');
  }
}

void leaderboard_add_csv(Text *out, const Leaderboard *board) {
  text_add(out, "rank,bot,rating,low,high,trials,version,beats\n");
  for (const LeaderboardRow *row = board->rows; row < board->rows + board->count; row++) {
    const Rating *rating = &row->bot.rating;
    const LeaderboardRow *beaten = rung_beaten(board, row);
    text_add_integer(out, row->rank);
    csv_add_text_cell(out, row->name);
    text_format(out, ",%.1f,%.1f,%.1f,%" PRId64 ",", rating->rating, rating_low(rating),
                rating_high(rating), row->bot.trials);
    if (row->team)
      text_add_integer(out, row->version);
    csv_add_text_cell(out, beaten ? beaten->name : "");
    text_add_char(out, '\n');
  }
}

void leaderboard_add_table(Text *out, const Leaderboard *board) {
  text_add(out, "rank  rating   95 % interval   trials  bot\n");
  for (const LeaderboardRow *row = board->rows; row < board->rows + board->count; row++) {
    const Rating *rating = &row->bot.rating;
    const LeaderboardRow *beaten = rung_beaten(board, row);
    text_format(out, "%4d  %6.0f  %5.0f to %5.0f  %7" PRId64 "  ", row->rank, rating->rating,
                rating_low(rating), rating_high(rating), row->bot.trials);
    text_add_printable(out, span_of(row->name));
    if (!row->team) {
      text_add(out, " (rung)");
    } else if (beaten) {
      text_add(out, ", which beats ");
      text_add_printable(out, span_of(beaten->name));
    }
    text_add_char(out, '\n');
  }
}
