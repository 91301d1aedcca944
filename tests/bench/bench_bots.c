/* The CPU time of each built-in bot and each starter kit, on a usual map and on one ten times its
 * size. An argument picks the rows whose names have it, and "all" adds the kits whose compilers are
 * slow. */
#include "client/runtime/roster.h"
#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/kits/kits.h"
#include "tests/bench/sized_maps.h"

typedef struct Row {
  const char *game, *unit;
  int usual_size;
  SizedInput *map;
} Row;

static const Row rows[] = {
    {"rover", "boulders, as dense", 1000, rover_boulders},
    {"rover", "boulders, on the same ground", 500, rover_pebbles},
    {"rally", "boulders", 6, rally_boulders},
    {"lander", "ground points", 200, lander_points},
    {"platformer", "columns", 200, platformer_columns},
    {"platformer", "coins", 50, platformer_coins},
    {"ladders", "words", 20000, ladders_words},
    {"garden", "boards", 20, garden_boards},
    {"mastermind", "codes", 1000, mastermind_codes},
};

typedef struct Played {
  double cpu_ms, game_s;
  int runs, successes;
} Played;

static double number_after(const char *json, const char *key) {
  return strtod(strstr(json, key) + strlen(key), NULL);
}

static Played play(const char *bot, const char *map, bool has_opponent) {
  Finished match = shell_run("syrtis match --lockstep --json --jobs 1 --bot timed=%s %s %s | grep "
                             "-m 1 '\"bot\":\"timed\"'",
                             bot, has_opponent ? "--bot novice" : "", map);
  if (match.status || !strstr(match.out, "bot_cpu_s"))
    give_up("%s did not play: %s", bot, match.err);
  Played played = {.cpu_ms = 1000 * number_after(match.out, "\"bot_cpu_s\":")};
  for (const char *run = match.out; (run = strstr(run + 1, "\"success\":")); played.runs++) {
    played.successes += !strncmp(run, "\"success\":true", strlen("\"success\":true"));
    played.game_s += number_after(run, "\"time_ms\":") / 1000;
  }
  return played;
}

/* A longer trial is a larger job, so a timed game's cost is given for a second of play too. */
static void time_bot(const char *name, const char *bot, const Game *game,
                     const char *const maps[2]) {
  bool has_opponent = !strcmp(game->name, "rally");
  Played usual = play(bot, maps[0], has_opponent), large = play(bot, maps[1], has_opponent);
  printf("  %-15s %5.0f ms %6.0f ms %5.1f times", name, usual.cpu_ms, large.cpu_ms,
         large.cpu_ms / usual.cpu_ms);
  if (!game_is_turn_based(game))
    printf(", %4.1f for a second of play",
           large.cpu_ms / large.game_s * usual.game_s / usual.cpu_ms);
  printf("; won %d of %d and %d of %d\n", usual.successes, usual.runs, large.successes, large.runs);
}

/* Built beforehand, so that the compiler's time does not count. */
static const char *kit_for(const KitLanguage *language, const Game *game) {
  const char *folder = scratch_path(formatted("%s-%s", game->name, language->name));
  Finished made = shell_run("test -e %1$s || { syrtis new-bot --lang %2$s --game %3$s %1$s && "
                            "{ ! test -e %1$s/Makefile || make -C %1$s; }; }",
                            folder, language->name, game->name);
  if (made.status)
    give_up("%s", made.err);
  return formatted("%s/%s", folder, strcmp(language->name, "deja") ? "run" : language->bot_path);
}

static void time_row(const Row *row, bool all_kits) {
  Error error;
  const Game *game = game_named(row->game, &error);
  const char *const maps[] = {row->map(row->usual_size), row->map(10 * row->usual_size)};
  printf("%s: %d and %d %s\n", row->game, row->usual_size, 10 * row->usual_size, row->unit);
  for (const Strategy *const *bot = roster_game(span_of(row->game), &error)->strategies; *bot;
       bot++)
    time_bot((*bot)->name, (*bot)->name, game, maps);
  for (const KitLanguage *language = kit_languages; language->name; language++) {
    bool is_slow = !strcmp(language->name, "rust") || !strcmp(language->name, "java");
    if (kit_bot_text(language, game) && (all_kits || !is_slow))
      time_bot(formatted("%s kit", language->name), kit_for(language, game), game, maps);
  }
}

int main(int argc, char **argv) {
  setlinebuf(stdout);
  bool all_kits = false;
  const char *wanted = "";
  for (int i = 1; i < argc; i++)
    if (!strcmp(argv[i], "all"))
      all_kits = true;
    else
      wanted = argv[i];
  puts("The bots' CPU time for a lockstep trial, their start included");
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    if (strstr(formatted("%s %s", rows[i].game, rows[i].unit), wanted))
      time_row(&rows[i], all_kits);
  return 0;
}
