#include "server/web/season/documents.h"

#include "common/base/alloc.h"
#include "server/results/leaderboard_formats.h"
#include "server/support/file.h"
#include "server/support/json_writer.h"

enum { GAMES_SEARCHED = 100, CLOSE_GAMES = 6, CHARTED_ROWS = 8 };

/* The gap between the scores, as a share, and then between the ratings. A draw is often a game in
 * which nothing happened, so it counts as a wide gap. */
static double distance(const SeasonResults *results, const SeasonGame *game) {
  const Leaderboard *board = season_results_board(results);
  double own = leaderboard_bot(board, game->own.entry).rating.rating;
  double rival = leaderboard_bot(board, game->rival.entry).rating.rating;
  double gap = fabs(game->own.score - game->rival.score);
  return (gap > 0 ? gap / (fabs(game->own.score) + fabs(game->rival.score)) : 2) +
         fabs(rating_win_chance(own - rival) - 0.5) + (game->own.fault || game->rival.fault);
}

static bool have_same_bots(const SeasonGame *a, const SeasonGame *b) {
  if (!a->rival.entry || !b->rival.entry)
    return a->own.entry == b->own.entry;
  return (!strcmp(a->own.name, b->own.name) && !strcmp(a->rival.name, b->rival.name)) ||
         (!strcmp(a->own.name, b->rival.name) && !strcmp(a->rival.name, b->own.name));
}

static bool may_follow(const SeasonGame *game, const SeasonGame *chosen, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (have_same_bots(game, &chosen[i]))
      return false;
  return game->stage != STAGE_UNRATED && (game->rival.entry || game->stage == STAGE_FINAL) &&
         game->recording && file_is_regular(game->recording);
}

bool documents_find_close_games(const SeasonResults *results, SeasonGames *games, Error *error) {
  *games = (SeasonGames){0};
  if (!season_games_latest(results->store, GAMES_SEARCHED, games, error))
    return false;
  size_t count = 0;
  for (; count < CLOSE_GAMES; count++) {
    SeasonGame *best = NULL;
    for (SeasonGame *game = games->items + count; game < games->items + games->count; game++)
      if ((!best || distance(results, game) < distance(results, best)) &&
          may_follow(game, games->items, count))
        best = game;
    if (!best)
      break;
    SeasonGame displaced = games->items[count];
    games->items[count] = *best;
    *best = displaced;
  }
  season_games_truncate(games, count);
  return true;
}

void documents_add_game(Text *out, const SeasonGame *game) {
  static const char *const stages[STAGE_COUNT] = {"rated", "unrated", "final"};
  json_write_integer(out, "trial", game->own.trial);
  json_write_string(out, "stage", stages[game->stage]);
  json_write_integer(out, "ended_ms", game->ended_ms);
  json_write_string(out, "map", game->map);
  json_write_string(out, "bot", game->own.name);
  json_write_number(out, "score", game->own.score);
  if (!game->rival.entry)
    return;
  json_write_string(out, "rival", game->rival.name);
  json_write_integer(out, "rival_trial", game->rival.trial);
  json_write_number(out, "rival_score", game->rival.score);
  json_write_string(out, "result", verdict_word(verdict_of(game->own.score, game->rival.score)));
}

/* Each version has the rating that all games give it now, so they are on one scale. */
static bool add_history(Text *out, const SeasonResults *results, const char *team, Error *error) {
  Submissions sent;
  bool ok = submissions_of_team(results->store, team, &sent, error);
  json_begin_object(out, NULL);
  json_write_string(out, "team", team);
  json_begin_array(out, "versions");
  for (const Submission *each = sent.items; each < sent.items + sent.count; each++) {
    RatedBot bot = leaderboard_bot(&results->daily, each->entry);
    if (each->state < SUBMISSION_PLAYING || !bot.trials)
      continue;
    json_begin_object(out, NULL);
    json_write_integer(out, "version", each->version);
    json_write_integer(out, "sent_ms", each->sent_ms);
    rated_bot_add_json(out, &bot);
    json_end_object(out);
  }
  json_end_array(out);
  json_end_object(out);
  submissions_free(&sent);
  return ok;
}

static bool add_chart(Text *out, const SeasonResults *results, Error *error) {
  const Leaderboard *board = season_results_board(results);
  Strings teams = {0};
  bool ok = true;
  json_begin_array(out, "history");
  for (size_t i = 0; ok && i < board->count && teams.count < CHARTED_ROWS; i++)
    if (board->rows[i].team && !strings_have(&teams, board->rows[i].team))
      ok = add_history(out, results, strings_add(&teams, board->rows[i].team), error);
  json_end_array(out);
  strings_free(&teams);
  json_begin_array(out, "rungs");
  for (size_t i = 0; i < results->daily.count; i++)
    if (!results->daily.rows[i].team)
      leaderboard_add_row_json(out, &results->daily, &results->daily.rows[i]);
  json_end_array(out);
  return ok;
}

bool documents_begin_overview(Text *out, const SeasonResults *results, SeasonProgress progress,
                              const SeasonGames *close_games, Error *error) {
  const SeasonTerms *terms = &results->terms;
  json_begin_object(out, NULL);
  json_write_string(out, "title", results->title);
  json_write_string(out, "game", results->game);
  json_write_string(out, "phase",
                    terms->finished                  ? "finished"
                    : season_is_past_deadline(terms) ? "final"
                                                     : "open");
  json_write_integer(out, "now_ms", season_now_ms());
  if (terms->until_ms)
    json_write_integer(out, "until_ms", terms->until_ms);
  json_write_integer(out, "trials", season_results_board(results)->trials);
  json_write_integer(out, "playing", (int64_t)progress.playing);
  json_write_integer(out, "round", progress.round);
  json_write_integer(out, "rounds", progress.rounds);
  json_begin_array(out, "close_games");
  for (size_t i = 0; i < close_games->count; i++) {
    json_begin_object(out, NULL);
    documents_add_game(out, &close_games->items[i]);
    json_end_object(out);
  }
  json_end_array(out);
  return add_chart(out, results, error);
}
