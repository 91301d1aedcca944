#include "server/web/season/team_documents.h"

#include "common/base/alloc.h"
#include "server/contest/season/archive.h"
#include "server/results/leaderboard_formats.h"
#include "server/support/file.h"
#include "server/support/json_writer.h"
#include "server/web/season/documents.h"
#include "server/web/season/replay.h"

#include <inttypes.h>

enum { GAMES_LISTED = 10 };

static void add_link(Text *out, const SeasonResults *results, int64_t trial, int seat) {
  char *link = alloc_format("games/%" PRId64 ".html?key=%s", trial,
                            replay_key(results->terms.seed, trial, seat).hex);
  json_write_string(out, "link", link);
  free(link);
}

static void begin_submission(Text *out, const SeasonResults *results,
                             const Submission *submission) {
  json_begin_object(out, NULL);
  json_write_integer(out, "id", submission->id);
  json_write_integer(out, "version", submission->version);
  json_write_string(out, "file", submission->file);
  json_write_integer(out, "sent_ms", submission->sent_ms);
  json_write_string(out, "state", submission_state_name(submission->state));
  json_write_bool(out, "kept", submission->bytes > 0);
  if (submission->check)
    add_link(out, results, submission->check, 0);
  RatedBot bot = leaderboard_bot(&results->daily, submission->entry);
  if (submission->state >= SUBMISSION_PLAYING)
    rated_bot_add_json(out, &bot);
}

bool team_documents_add_submission(Text *out, const SeasonResults *results,
                                   const Submission *submission, Error *error) {
  Text log = {0};
  bool ok = submission_read_log(results->store, submission->id, &log, error);
  begin_submission(out, results, submission);
  json_write_span(out, "log", text_span(&log));
  json_end_line(out);
  text_free(&log);
  return ok;
}

static void add_rivals(Text *out, const Leaderboard *board, const LeaderboardRow *own) {
  json_begin_array(out, "rivals");
  for (const LeaderboardRow *row = board->rows; own && row < board->rows + board->count; row++) {
    if (row == own)
      continue;
    Meeting record = tally_record(&board->tally, own->entry, row->entry);
    json_begin_object(out, NULL);
    json_write_string(out, "bot", row->name);
    json_write_integer(out, "rank", row->rank);
    json_write_number(out, "won", record.wins);
    json_write_number(out, "drew", record.draws);
    json_write_number(out, "lost", record.losses);
    json_end_object(out);
  }
  json_end_array(out);
}

bool team_documents_add_team(Text *out, const SeasonPlan *plan, const char *team, Error *error) {
  const SeasonResults *results = &plan->results;
  Submissions sent;
  bool ok = submissions_of_team(results->store, team, &sent, error);
  json_begin_object(out, NULL);
  json_write_string(out, "team", team);
  json_write_number(out, "wait_s", uploads_wait_s(&plan->uploads, &sent));
  const Leaderboard *board = season_results_board(results);
  const LeaderboardRow *row = leaderboard_row_of_team(board, team);
  if (row) {
    json_write_key(out, "standing");
    leaderboard_add_row_json(out, board, row);
  }
  json_begin_array(out, "versions");
  for (size_t i = 0; i < sent.count; i++) {
    begin_submission(out, results, &sent.items[i]);
    json_end_object(out);
  }
  json_end_array(out);
  add_rivals(out, &results->daily, leaderboard_row_of_team(&results->daily, team));
  json_end_line(out);
  submissions_free(&sent);
  return ok;
}

static int64_t version_of(const Submissions *sent, const SeasonGame *game) {
  int64_t version = 0;
  for (const Submission *each = sent->items; each < sent->items + sent->count; each++)
    if (each->entry == game->own.entry && each->sent_ms <= game->ended_ms)
      version = each->version;
  return version;
}

bool team_documents_add_games(Text *out, const SeasonResults *results, const char *team,
                              int64_t before, bool only_unrated, Error *error) {
  SeasonGames games = {0};
  Submissions sent;
  GameFilter filter = {team, before > 0 ? before - 1 : INT64_MAX, GAMES_LISTED, only_unrated};
  bool ok = submissions_of_team(results->store, team, &sent, error) &&
            season_games_of_team(results->store, filter, &games, error);
  json_begin_array(out, NULL);
  for (const SeasonGame *game = games.items; game < games.items + games.count; game++) {
    json_begin_object(out, NULL);
    documents_add_game(out, game);
    json_write_integer(out, "version", version_of(&sent, game));
    json_write_string(out, "failures", game->own.failures);
    json_write_string(out, "fault", game->own.fault);
    json_write_bool(out, "rival_faulted", game->rival.fault != NULL);
    if (game->recording && file_is_regular(game->recording))
      add_link(out, results, game->own.trial, game->own.seat);
    json_end_object(out);
  }
  json_end_array(out);
  season_games_free(&games);
  submissions_free(&sent);
  return ok;
}

/* By entry and not by name, which a team may share with a bot that the organiser once gave. */
bool team_documents_add_output(Text *out, const SeasonResults *results, const char *team,
                               int64_t trial, bool *is_own, Error *error) {
  SeasonGames games = {0};
  bool ok =
      season_games_of_team(results->store, (GameFilter){team, trial, 1, false}, &games, error);
  *is_own = games.count && games.items->own.trial == trial;
  if (*is_own && games.items->recording)
    archive_read_output(games.items->recording, games.items->own.seat, out);
  season_games_free(&games);
  return ok;
}
