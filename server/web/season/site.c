#include "server/web/season/site.h"

#include "common/base/alloc.h"
#include "server/net/secret.h"
#include "server/results/leaderboard_formats.h"
#include "server/support/file.h"
#include "server/support/json_writer.h"
#include "server/web/season/documents.h"
#include "server/web/season/kit_zip.h"
#include "server/web/season/page.h"
#include "server/web/season/replay.h"
#include "server/web/season/team_api.h"

static const Game *game_of(const Site *site) {
  return site->plan->daily_maps.samples.maps[0]->game;
}

static bool add_overview(Text *out, const Site *site, Error *error) {
  const SeasonResults *results = &site->plan->results;
  SeasonGames games;
  bool ok = documents_find_close_games(results, &games, error) &&
            documents_begin_overview(out, results, season_progress(site->season), &games, error);
  season_games_free(&games);
  json_write_integer(out, "upload_limit_mb", UPLOAD_LIMIT_MB);
  json_begin_array(out, "kits");
  for (const KitLanguage *language = kit_languages; language->name; language++)
    if (kit_bot_text(language, game_of(site)))
      json_write_string(out, NULL, language->name);
  json_end_array(out);
  json_end_line(out);
  return ok;
}

static void send_kit(const Site *site, HttpRequest *request) {
  for (const KitLanguage *language = kit_languages; language->name; language++) {
    char *path = alloc_format("/kits/%s.zip", language->name);
    Text zip = {0};
    if (!strcmp(request->path, path) && kit_zip_add(&zip, language, game_of(site), &(Error){0}))
      http_reply(request, HTTP_OK, "application/zip", text_span(&zip));
    text_free(&zip);
    free(path);
    path = alloc_format("/kits/%s", language->bot_path);
    const char *bot = kit_bot_text(language, game_of(site));
    if (bot && !strcmp(request->path, path))
      http_reply(request, HTTP_OK, HTTP_TEXT, span_of(bot));
    free(path);
  }
}

static int seat_of_key(const Site *site, const HttpRequest *request, int64_t trial) {
  const char *given = http_query(request, "key");
  for (int seat = 0; given && seat < SEAT_LIMIT; seat++) {
    Fingerprint key = replay_key(site->plan->results.terms.seed, trial, seat);
    if (secret_hash_matches(&key, given))
      return seat;
  }
  return NO_SEAT;
}

static void send_game(Site *site, HttpRequest *request, int64_t trial) {
  SeasonGames games = {0};
  Error error;
  bool ok = season_games_of_trial(site->plan->results.store, trial, &games, &error);
  const char *recording = games.count ? games.items->recording : NULL;
  if (!ok)
    api_deny(request, DENIAL_FAILURE, &error);
  else if (!games.count)
    http_refuse(request, HTTP_NOT_FOUND, "There is no such game.");
  else if (!recording || !file_is_regular(recording))
    http_refuse(request, HTTP_GONE, "The recording of this game is no longer kept.");
  else
    replay_builder_answer(&site->replays, request, recording, seat_of_key(site, request, trial));
  season_games_free(&games);
}

static bool route_public(Site *site, HttpRequest *request) {
  const Leaderboard *board = season_results_board(&site->plan->results);
  Text body = {0};
  Error error;
  int64_t trial = 0;
  if (!strcmp(request->path, "/")) {
    season_page_add(&body, NULL);
    api_reply(request, HTTP_HTML, &body, true, NULL);
  } else if (!strcmp(request->path, "/api/standings")) {
    leaderboard_add_json(&body, board);
    api_reply(request, HTTP_JSON, &body, true, NULL);
  } else if (!strcmp(request->path, "/standings.csv")) {
    leaderboard_add_csv(&body, board);
    api_reply(request, "text/csv; charset=utf-8", &body, true, NULL);
  } else if (!strcmp(request->path, "/api/season")) {
    api_reply(request, HTTP_JSON, &body, add_overview(&body, site, &error), &error);
  } else if (api_path_has_id(request, "/games/", &trial, ".html")) {
    send_game(site, request, trial);
  } else {
    return false;
  }
  return true;
}

static void route(void *site, HttpRequest *request) {
  if (!request->post && route_public(site, request))
    return;
  if (!strncmp(request->path, "/api/", strlen("/api/")))
    team_api_route(site, request);
  else if (!request->post)
    send_kit(site, request);
}

static void screen(void *site, HttpRequest *request) {
  team_api_screen(site, request);
}

bool site_open(Site *site, const char *address, int port, const char *public_name, Error *error) {
  if (!(site->server = http_open(event_loop_uv(site->loop), address, port, route, site, error)))
    return false;
  site->replays = (ReplayBuilder){.loop = site->loop, .server = site->server};
  http_allow_name(site->server, public_name);
  http_screen_posts(site->server, screen);
  return true;
}

void site_close(Site *site) {
  if (site->server)
    http_close(site->server);
  replay_builder_close(&site->replays);
}
