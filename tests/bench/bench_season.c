/* How well and how fast a season rates, and how fast its site answers. Name parts to run only
 * those: ratings, play, share, routes, crowd. */
#include "common/base/geometry.h"
#include "server/results/leaderboard.h"
#include "server/results/query.h"
#include "tests/season/simulation.h"
#include "tests/season/support.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { SEASONS = 100, LONG_SEASONS = 10, LONG_GAMES = 3000, ELO_GAME_LIMIT = 50000 };
enum { PLAYING_TEAMS = 50, UPLOADS = 3, SHARE_S = 30, CROWD = 1000, CROWD_TRIALS = 1000000 };

static const double wanted_correlation = 0.95;

static double elo_games(double spread, double k) {
  double games = 0;
  for (uint64_t seed = 0; seed < SEASONS; seed++) {
    Simulation run = simulation_begin(seed, spread);
    while (run.games < ELO_GAME_LIMIT && simulation_rank_correlation(&run) < wanted_correlation)
      simulation_play_elo(&run, k);
    games += run.games;
  }
  return games / SEASONS;
}

static void measure_ratings(void) {
  static const double spreads[] = {200, 300, 400, 600};
  printf("%d simulated teams, mean of %d seasons: games to a rank correlation of %g, and true "
         "ratings inside their intervals\n"
         "spread  season  Elo K=16  Elo K=32  inside then  inside after %d games\n",
         SIMULATED_TEAMS, SEASONS, wanted_correlation, LONG_GAMES);
  for (const double *spread = spreads; spread < spreads + COUNT_OF(spreads); spread++) {
    double games = 0;
    double inside[2] = {0};
    for (uint64_t seed = 0; seed < SEASONS; seed++) {
      Simulation run = simulation_begin(seed, *spread);
      while (simulation_rank_correlation(&run) < wanted_correlation && simulation_play_season(&run))
        ;
      games += (double)run.games / SEASONS;
      inside[0] += simulation_coverage(&run) / SEASONS;
      while (seed < LONG_SEASONS && run.games < LONG_GAMES && simulation_play_season(&run))
        ;
      inside[1] += seed < LONG_SEASONS ? simulation_coverage(&run) / LONG_SEASONS : 0;
      tally_free(&run.tally);
    }
    printf("%6.0f  %6.0f  %8.0f  %8.0f  %9.1f %%  %9.1f %%\n", *spread, games,
           elo_games(*spread, 16), elo_games(*spread, 32), 100 * inside[0], 100 * inside[1]);
  }
}

static Store *open_store(void) {
  Error error;
  Store *store = season_store_open(scratch_path("season.db"), &error);
  if (!store)
    give_up("%s", error.message);
  return store;
}

static void remove_season(Served season) {
  stop_season(season);
  run_beside("rm -r season.db season.db.season");
}

static void measure_play(void) {
  const char *tokens[PLAYING_TEAMS + UPLOADS];
  for (int i = 0; i < PLAYING_TEAMS + UPLOADS; i++)
    tokens[i] = add_team(formatted("team %d", i));
  Served season = serve_season("rally");
  run_beside("syrtis new-bot --game rally python && tar cf python.tar python && "
             "syrtis new-bot --game rally --lang c c && tar cf c.tar c");
  for (int i = 0; i < PLAYING_TEAMS; i++)
    upload_file(season, tokens[i], "python.tar");
  for (int i = 0; i < PLAYING_TEAMS; i++)
    await_verdict(season, tokens[i], i + 1);
  for (int i = 0; i < PLAYING_TEAMS; i++)
    await_trials(season, formatted("team %d", i), 1);
  for (int i = PLAYING_TEAMS; i < PLAYING_TEAMS + UPLOADS; i++) {
    const char *kit = i % 2 ? "c.tar" : "python.tar";
    double start = seconds_now();
    upload_file(season, tokens[i], kit);
    await_trials(season, formatted("team %d", i), 1);
    printf("From the upload of %s to its first rated result, with %d teams playing: %.1f s\n", kit,
           PLAYING_TEAMS, seconds_now() - start);
  }
  remove_season(season);
}

/* Of all cores together, so an idle one counts against it. It runs from the season's start to its
 * last stored result, and leaves out the trials under way then, so it is a lower bound. */
static void measure_share(const char *name, const char *bot) {
  struct timespec start;
  clock_gettime(CLOCK_REALTIME, &start);
  Served season = serve_season(formatted("--bot a=%s --bot b=%s --bot c=%s rally", bot, bot, bot));
  await_trials(season, "a", 1);
  sleep(SHARE_S);
  Store *store = open_store();
  int64_t bots_ms = QUERY(store, "SELECT total(cpu_s) * 1000 FROM results", "");
  int64_t wall_ms = QUERY(store, "SELECT max(ended_ms) FROM trials", "") - start.tv_sec * 1000 -
                    start.tv_nsec / 1000000;
  int64_t trials = QUERY(store, "SELECT count(*) FROM trials", "");
  store_close(store);
  printf("Share of the machine's CPU that goes to bots, with the rally's %s (%.0f ms a trial): "
         "%.1f %%\n",
         name, (double)bots_ms / (double)trials,
         100 * (double)bots_ms / (double)(wall_ms * sysconf(_SC_NPROCESSORS_ONLN)));
  remove_season(season);
}

/* Random pairs make the most distinct meetings. */
static void fill_store(Store *store, int teams, int trials) {
  Random random = {0};
  store_begin(store);
  int64_t first = QUERY(store, "SELECT max(id) FROM entries", "") + 1;
  for (int64_t i = 0; i < teams; i++) {
    const char *name = formatted("team %d", (int)i + 1);
    QUERY(store, "INSERT INTO entries VALUES (?, ?, 'bot', 0, 0)", "is", first + i, name);
    QUERY(store, "INSERT INTO submissions VALUES (?, ?, 1, ?, 1, 0, 'playing', ?, 0, '')", "issi",
          i + 1, name, "bot.py", first + i);
  }
  int64_t map = QUERY(store, "SELECT map FROM season_maps WHERE stage = 0", "");
  for (int64_t trial = 1; trial <= trials; trial++) {
    int64_t one = random_between(&random, 0, teams - 1);
    int64_t pair[] = {one, (one + random_between(&random, 1, teams - 1)) % teams};
    bool won = random_uniform(&random, 0, 1) < rating_win_chance((double)(pair[0] - pair[1]));
    QUERY(store, "INSERT INTO trials VALUES (?1, ?2, ?3, ?4, 0, ?2, 1, 0, 0, NULL, NULL)", "iiii",
          map, trial, first + pair[0], first + pair[1]);
    for (int64_t seat = 0; seat < 2; seat++)
      QUERY(store, "INSERT INTO seats VALUES (?, ?, ?, ?, '', NULL, 0, '[]', NULL, 0)", "iiid",
            trial, seat, first + pair[seat], won == seat ? 2.0 : 0.0);
  }
  Error error;
  if (!store_end(store, true, &error))
    give_up("%s", error.message);
}

static void time_fit(Store *store) {
  Leaderboard board;
  Error error;
  if (!leaderboard_read(&board, store, STAGE_RATED, &error))
    give_up("%s", error.message);
  double start = seconds_now();
  LeaderboardFit *fit = leaderboard_begin_fit(&board);
  double copied = seconds_now();
  leaderboard_run_fit(fit);
  printf("%d teams and %d trials: refitted in %.2f s, of which %.0f ms on the loop\n", CROWD,
         CROWD_TRIALS, seconds_now() - start, 1000 * (copied - start));
  leaderboard_end_fit(&board, fit);
  leaderboard_free(&board);
}

/* Games between neighbours make fewer meetings, but equations that are harder to solve. */
static void time_fit_of_neighbours(void) {
  enum { REACH = 20 };
  Random random = {0};
  Tally tally = {0};
  for (int i = 0; i < CROWD_TRIALS; i++) {
    int gap = random_between(&random, 1, REACH);
    int one = random_between(&random, gap, CROWD - 1);
    bool won = random_uniform(&random, 0, 1) < rating_win_chance(gap);
    tally_add(&tally, (PlayerScore){one, !won}, (PlayerScore){one - gap, won}, 1);
  }
  bool in_field[CROWD];
  Rating ratings[CROWD];
  memset(in_field, true, sizeof in_field);
  double start = seconds_now();
  ratings_fit(tally.meetings, tally.count, in_field, CROWD, ratings);
  printf("  between neighbours only: %.2f s\n", seconds_now() - start);
  tally_free(&tally);
}

static void time_requests(Served season, const char *token, const char *path) {
  enum { REQUESTS = 100, PAUSE_US = 30000 };
  double total = 0;
  double worst = 0;
  for (int i = 0; i < REQUESTS; i++) {
    double start = seconds_now();
    if (ask(season, token, formatted("GET %s", path), "").status != 200)
      give_up("%s failed", path);
    worst = greater(worst, seconds_now() - start);
    total += seconds_now() - start;
    usleep(PAUSE_US);
  }
  printf("  %s: %.1f ms, at worst %.1f ms\n", path, 1000 * total / REQUESTS, 1000 * worst);
}

/* A store with made-up games, whose teams all have a bot. Gives the first team's token. */
static const char *prepare_field(int teams, int trials) {
  const char *token = add_team("team 1");
  run_beside(
      "seq -f 'team %%g' %d > teams.txt && syrtis season --store season.db --teams teams.txt",
      teams);
  stop_season(serve_season("tictactoe"));
  scratch_file("bot.py", tictactoe_bot("pass"));
  run_beside("for i in $(seq %d); do f=season.db.season/uploads/$i; mkdir $f; ln bot.py $f; done",
             teams);
  Store *store = open_store();
  fill_store(store, teams, trials);
  store_close(store);
  return token;
}

static double quickest_ms(Served season, const char *token, const char *path) {
  double best = INFINITY;
  for (int i = 0; i < 10; i++) {
    double start = seconds_now();
    if (ask(season, token, formatted("GET %s", path), "").status != 200)
      give_up("%s failed", path);
    best = lesser(best, 1000 * (seconds_now() - start));
  }
  return best;
}

static void measure_routes(int teams, int trials) {
  const char *token = prepare_field(teams, trials);
  Served season = serve_season("tictactoe");
  double start = seconds_now();
  int id = upload(season, token, "bot.py", tictactoe_bot("0"));
  printf("A site with %d teams and %d trials, in ms\n  an upload: %.1f\n", teams, trials,
         1000 * (seconds_now() - start));
  await_verdict(season, token, id);
  const cJSON *game = ask_json(season, token, "/api/games")->child;
  const char *const paths[] = {"/",
                               "/api/standings",
                               "/standings.csv",
                               "/api/season",
                               "/kits/python.zip",
                               "/api/team",
                               "/api/games",
                               "/api/games?unrated=1",
                               formatted("/api/submissions/%d", id),
                               formatted("/api/games/%.0f/output", number_at(game, "trial")),
                               formatted("/games/%.0f.html", number_at(game, "trial"))};
  for (size_t i = 0; i < COUNT_OF(paths); i++)
    printf("  %s: %.1f\n", paths[i], quickest_ms(season, token, paths[i]));
  printf("  syrtis standings, CPU time: %.0f\n",
         1000 * run_beside("syrtis standings season.db").cpu_s);
  remove_season(season);
}

static void measure_crowd(void) {
  const char *token = prepare_field(CROWD, CROWD_TRIALS);
  Store *store = open_store();
  time_fit(store);
  time_fit_of_neighbours();
  store_close(store);
  double start = seconds_now();
  Served season = serve_season("--bot random tictactoe");
  printf("  started in %.1f s; while it installs, plays and refits:\n", seconds_now() - start);
  time_requests(season, NULL, "/api/standings");
  time_requests(season, NULL, "/api/season");
  time_requests(season, token, "/api/games");
  await_trials(season, "random", LEAST_GAMES);
  time_requests(season, NULL, "/api/standings");
  printf("  memory at most, %s", run_beside("grep VmHWM /proc/%d/status", season.process.pid).out);
  remove_season(season);
}

static bool is_wanted(char **parts, const char *part) {
  bool found = !*parts;
  for (; *parts; parts++)
    found |= !strcmp(*parts, part);
  return found;
}

int main(int argc, char **argv) {
  (void)argc;
  setlinebuf(stdout);
  if (is_wanted(argv + 1, "ratings"))
    measure_ratings();
  if (is_wanted(argv + 1, "play"))
    measure_play();
  if (is_wanted(argv + 1, "share")) {
    run_beside("syrtis new-bot --game rally kit");
    measure_share("Python kit", scratch_path("kit"));
    measure_share("champion", "champion");
    measure_share("novice", "novice");
  }
  for (int teams = 30; teams <= 300 && is_wanted(argv + 1, "routes"); teams *= 10)
    measure_routes(teams, 500 * teams);
  if (is_wanted(argv + 1, "crowd"))
    measure_crowd();
  return 0;
}
