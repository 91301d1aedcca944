/* Games, heats and attempts, as the standings tell them. */
#include "common/base/random.h"
#include "server/results/cross_table.h"
#include "server/results/rows.h"
#include "tests/contest/arena.h"
#include "tests/support/play.h"

#include <stdlib.h>

enum { FIELD = CROSS_TABLE_LIMIT + 3, SEEDS = 2, ATTEMPTS = 3 };

static const Map *solo_map(void) {
  return play_map_json(
      "{'game': 'mastermind', 'pegs': 3, 'colours': 3, 'guesses': 10, 'secrets': 1}");
}

/* Its entries have the ids from 1, and the map has the id 1. */
static Store *open_contest(const Map *map, int entries) {
  Error error;
  Store *store = store_open(scratch_path("s.db"), STORE_WRITE, &error);
  Enrolled enrolled;
  store_begin(store);
  for (int id = 1; id <= entries; id++)
    ck_assert(store_enrol_entry(store, formatted("e%d", id), "", &enrolled, &error) &&
              enrolled.id == id);
  ck_assert(store_enrol_map(store, map, 0, &enrolled, &error));
  for (uint64_t seed = 0; seed < SEEDS; seed++)
    ck_assert(store_enrol_seed(store, map, seed, &error));
  return store;
}

static void add_scores(Store *store, const Map *map, TrialKey key, double first, double second) {
  RunResult run = {.outcome = "played", .success = true};
  SeatResult seats[] = {{.runs = &run, .score = first}, {.runs = &run, .score = second}};
  ck_assert(store_add_trial(
      store, &(StoredTrial){.key = key, .map = map, .seats = {seats, seats + 1}}, &(Error){0}));
}

/* By id. */
static int64_t expected[FIELD + 1][FIELD + 1][VERDICT_KINDS];

static void expect_game(int a, int a_score, int b, int b_score) {
  int order = (a_score > b_score) - (a_score < b_score);
  expected[a][b][VERDICT_DREW + order]++;
  expected[b][a][VERDICT_DREW - order]++;
}

static void add_random_duels(Store *store, const Map *map, uint64_t seed, Random *random) {
  for (int a = 1; a <= FIELD; a++) {
    for (int b = 1; b <= FIELD; b++) {
      int score = random_between(random, 0, 5);
      if (a == b || score > 2)
        continue;
      add_scores(store, map, (TrialKey){1, seed, {a, b}, 0}, score, 2 - score);
      expect_game(a, score, b, 2 - score);
    }
  }
}

static void add_random_attempts(Store *store, const Map *map, uint64_t seed, Random *random) {
  int best[FIELD + 1] = {0};
  for (int a = 1; a <= FIELD; a++) {
    for (int left = random_between(random, 0, ATTEMPTS); left--;) {
      int score = random_between(random, 1, 4);
      add_scores(store, map, (TrialKey){1, seed, {a}, NEXT_ATTEMPT}, score, 0);
      best[a] = best[a] && best[a] < score ? best[a] : score;
    }
    for (int b = 1; best[a] && b < a; b++)
      if (best[b])
        expect_game(a, best[a], b, best[b]);
  }
}

typedef struct Sums {
  double score[FIELD + 1];
  Record records[FIELD + 1];
} Sums;

static bool add_to_sums(void *context, const StoredResult *result, Error *error) {
  (void)error;
  Sums *sums = context;
  sums->score[result->standing->id] += result->counts * result->line.score;
  sums->records[result->standing->id].games[result->verdict] += result->line.opponent != NULL;
  return true;
}

TEST_LOOP(the_cross_table_the_totals_and_the_trials_agree_with_what_was_played, 2) {
  const Map *map = _i ? play_map("tictactoe/standard") : solo_map();
  Store *store = open_contest(map, FIELD);
  Random random = random_seeded(3, (uint64_t)_i);
  for (uint64_t seed = 0; seed < SEEDS; seed++)
    (_i ? add_random_duels : add_random_attempts)(store, map, seed, &random);
  Error error;
  Standings standings;
  CrossTable table;
  Sums sums = {0};
  ck_assert(store_end(store, true, &error));
  ck_assert(standings_read(&standings, store, BY_SCORE, &error));
  ck_assert(cross_table_read(&table, store, &standings, &error));
  ck_assert_uint_eq(table.count, CROSS_TABLE_LIMIT);
  for (size_t i = 0; i < FIELD; i++) {
    const Standing *own = &standings.entries[i];
    ck_assert(store_visit_results(store, &standings, own, add_to_sums, &sums, &error));
    Record total = {0};
    for (size_t k = 0; k < FIELD; k++) {
      const int64_t *games = expected[own->id][standings.entries[k].id];
      if (i < table.count && k < table.count)
        ck_assert_mem_eq(cross_table_at(&table, i, k), games, sizeof(Record));
      for (int verdict = 0; _i && verdict < VERDICT_KINDS; verdict++)
        total.games[verdict] += games[verdict];
    }
    ck_assert_mem_eq(&own->record, &total, sizeof total);
    ck_assert_mem_eq(&sums.records[own->id], &total, sizeof total);
    ck_assert_double_eq(sums.score[own->id] +
                            (double)(own->planned - own->played) * map->facts.worst_score,
                        own->score);
  }
  free(table.records);
  standings_free(&standings);
  store_close(store);
}

TEST(the_earliest_of_the_best_attempts_is_marked) {
  const Map *map = solo_map();
  Store *store = open_contest(map, 1);
  for (int attempt = 0; attempt < ATTEMPTS; attempt++)
    add_scores(store, map, (TrialKey){1, 0, {1}, attempt}, attempt ? 3 : 5, 0);
  add_scores(store, map, (TrialKey){1, 1, {1}, 0}, 4, 0);
  ck_assert(store_end(store, true, &(Error){0}));
  store_close(store);
  ck_assert_str_eq(
      arena_do("syrtis standings --trials s.db | grep -o 'counts\":[a-z]*' | cut -d: -f2 | xargs")
          .out,
      "false true false\n");
  ck_assert_str_eq(arena_do("syrtis standings --reports own s.db && syrtis standings --html s.db | "
                            "cat - own/*/index.html | "
                            "grep -o '[0-9] of [0-9] <b>counts' | xargs")
                       .out,
                   "2 of 3 <b>counts 1 of 1 <b>counts 2 of 3 <b>counts 1 of 1 <b>counts\n");
}

TEST(games_are_told_in_words) {
  arena_write_maps();
  const char *table = arena_do("syrtis tournament --store s.db --bot a=champion --bot b=champion "
                               "--bot c=false noughts.json")
                          .out;
  ASSERT_CONTAINS(table, "won  drew  lost");
  ASSERT_CONTAINS(arena_standing("s.db", "a"), "\"won\":2,\"drew\":2,\"lost\":0");
  ck_assert_str_eq(arena_do("syrtis standings --trials s.db | grep '\"bot\":\"a\"' | grep -o "
                            "'[a-z]*\"}$' | tr -d '\"}' | xargs")
                       .out,
                   "drew drew won won\n");
  const char *page = arena_do("syrtis standings --html s.db | sed 's/<[^>]*>//g'").out;
  ASSERT_CONTAINS(page, "drew with b, playing first");
  ASSERT_CONTAINS(page, "won against c, playing second");
  ASSERT_CONTAINS(page, "lost to a, playing first");
}

TEST(heats_say_who_went_out_and_who_won_and_gaps_agree_with_the_scores) {
  arena_write_maps();
  const char *command =
      "syrtis tournament --store s.db --format heats --seed 1 --seeds 20 --bot champion "
      "--bot simple --bot a=false --bot b=false pegs.json more-pegs.json";
  const char *table = arena_do("%s", command).out;
  ASSERT_CONTAINS(table, "\nchampion won the final.\n");
  ASSERT_CONTAINS(table, "out in heat 1");
  const char *finalist = arena_standing("s.db", "simple");
  ASSERT_CONTAINS(finalist, "\"heat\":2,\"fate\":\"finalist\"");
  ck_assert_double_eq(arena_number(finalist, "gap"),
                      arena_number(finalist, "score") -
                          arena_number(arena_standing("s.db", "champion"), "score"));
  const char *page = arena_do("syrtis standings --html s.db").out;
  double worst = arena_number(arena_standing("s.db", "a"), "score");
  const char *row = formatted(
      "</a><td class=\"fate\">out in heat 1<td class=\"score\">%g<td class=\"faint\">", worst);
  ASSERT_CONTAINS(page, formatted(">a%s<td>", row));
  ASSERT_CONTAINS(page, formatted(">b%s0 ", row));
  arena_query("s.db", "DELETE FROM trials WHERE map = 2 AND seed = 1");
  table = arena_do("syrtis standings s.db").out;
  ASSERT_CONTAINS(table, "playing in heat 2");
  ck_assert_ptr_null(strstr(table, "won the final"));
}

TEST_LOOP(a_failed_builds_output_is_for_its_team_and_the_organiser_alone, 2) {
  arena_write_maps();
  arena_write_script("in/a/install", "echo first_words; echo last_words; exit 1");
  arena_write_script("in/a/run", "");
  arena_do("syrtis tournament --store s.db --record tapes --entries in --bot random --seeds 2 "
           "noughts.json");
  if (_i)
    arena_query("s.db", "DELETE FROM trials WHERE id = 1");
  ck_assert_str_eq(
      arena_do("syrtis standings --site public --reports own s.db && syrtis standings --html s.db "
               "> page.html && grep -r _words public own page.html | cut -d: -f1 | uniq")
          .out,
      "own/a/index.html\n");
  ck_assert_str_eq(arena_do("grep -c first_words own/a/index.html").out, "1\n");
  ASSERT_CONTAINS(arena_do("syrtis standings --trials s.db").out, "\"log\":\"first_words");
}
