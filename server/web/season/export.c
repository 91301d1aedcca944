#include "server/web/season/export.h"

#include "common/base/alloc.h"
#include "server/results/leaderboard_formats.h"
#include "server/support/file.h"
#include "server/support/json_writer.h"
#include "server/web/season/documents.h"
#include "server/web/season/page.h"
#include "server/web/season/replay.h"

#include <inttypes.h>

static bool add_page(Text *out, const SeasonResults *results, const SeasonGames *games,
                     bool has_files, Error *error) {
  Text data = {0};
  json_begin_object(&data, NULL);
  json_write_bool(&data, "has_files", has_files);
  json_write_key(&data, "season");
  bool ok = documents_begin_overview(&data, results, (SeasonProgress){0}, games, error);
  json_end_object(&data);
  json_write_key(&data, "standings");
  leaderboard_add_json(&data, season_results_board(results));
  json_end_object(&data);
  season_page_add(out, data.data);
  text_free(&data);
  return ok;
}

bool season_export_add_html(Text *out, const SeasonResults *results, Error *error) {
  return add_page(out, results, &(SeasonGames){0}, false, error);
}

/* Empties `contents`. */
static bool write_file(const char *folder, const char *name, Text *contents, Error *error) {
  char *path = alloc_format("%s/%s", folder, name);
  bool ok = file_write(path, text_span(contents), error);
  text_truncate(contents, 0);
  free(path);
  return ok;
}

static bool write_games(const char *folder, const SeasonGames *games, Error *error) {
  Text page = {0};
  bool ok = file_make_folder(folder, error);
  for (const SeasonGame *game = games->items; ok && game < games->items + games->count; game++) {
    char *name = alloc_format("%" PRId64 ".html", game->own.trial);
    ok = replay_add_page(&page, game->recording, NO_SEAT, error) &&
         write_file(folder, name, &page, error);
    free(name);
  }
  text_free(&page);
  return ok;
}

bool season_export_write_site(const char *folder, const SeasonResults *results, Error *error) {
  char *games_folder = alloc_format("%s/games", folder);
  SeasonGames games;
  Text text = {0};
  bool ok = documents_find_close_games(results, &games, error) &&
            write_games(games_folder, &games, error) &&
            add_page(&text, results, &games, true, error) &&
            write_file(folder, "index.html", &text, error);
  leaderboard_add_csv(&text, season_results_board(results));
  ok = ok && write_file(folder, "standings.csv", &text, error);
  leaderboard_add_json(&text, season_results_board(results));
  ok = ok && write_file(folder, "standings.json", &text, error);
  text_free(&text);
  season_games_free(&games);
  free(games_folder);
  return ok;
}
