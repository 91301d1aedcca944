#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/results/ranking.h"
#include "server/results/sign_test.h"
#include "server/results/student.h"
#include "tests/contest/arena.h"
#include "tests/support/play.h"

#include <math.h>
#include <stdio.h>

TEST(critical_values_match_the_tables) {
  static const double table[][2] = {{1, 12.706}, {2, 4.303}, {5, 2.571}, {30, 2.042}, {1e6, 1.962}};
  for (size_t i = 0; i < COUNT_OF(table); i++)
    ck_assert_double_eq_tol(student_critical((int64_t)table[i][0], 0.05), table[i][1], 0.001);
  ck_assert_double_eq_tol(student_critical(9, 0.01), 3.250, 0.001);
}

/* Entry i is truly of rank i + 1, on samples that differ far more than the entries do. */
TEST_LOOP(rank_intervals_hold_the_true_rank_and_narrow_with_data, 3) {
  enum { FIELD = 12, TRIES = 200 };
  int samples = (int[]){3, 10, 64}[_i];
  Random random = random_seeded(1, (uint64_t)_i);
  int covered = 0;
  int widths = 0;
  for (int try = 0; try < TRIES; try++) {
    Standing standings[FIELD] = {0};
    Contender field[FIELD] = {0};
    for (int k = 0; k < samples; k++) {
      double difficulty = random_uniform(&random, 0, 1e6);
      for (int i = 0; i < FIELD; i++) {
        standings[i].name = "";
        field[i].standing = &standings[i];
        field[i].samples[k] = round(difficulty + 1000 * (0.3 * i + random_normal(&random)));
      }
    }
    ranking_settle(field, FIELD, samples);
    for (int i = 0; i < FIELD; i++) {
      ck_assert(standings[i].best_rank <= standings[i].rank &&
                standings[i].rank <= standings[i].worst_rank);
      covered += standings[i].best_rank <= i + 1 && i + 1 <= standings[i].worst_rank;
      widths += standings[i].worst_rank - standings[i].best_rank;
    }
  }
  ck_assert_int_ge(covered, 0.95 * FIELD * TRIES);
  ck_assert_int_le(widths, ((int[]){10, 6, 3}[_i]) * FIELD * TRIES);
}

TEST(critical_counts_match_the_tables) {
  static const int64_t table[][2] = {{0, 1},   {5, 6},    {6, 6},       {9, 8},
                                     {20, 15}, {100, 61}, {10000, 5099}};
  for (size_t i = 0; i < COUNT_OF(table); i++)
    ck_assert_int_eq(sign_test_critical(table[i][0], 0.05), table[i][1]);
}

TEST(one_huge_score_does_not_hide_a_defeat_on_every_map) {
  Standing standings[2] = {{.name = "champion"}, {.name = "kit"}};
  Contender field[2] = {{.standing = &standings[0]}, {.standing = &standings[1]}};
  for (int map = 0; map < 11; map++) {
    field[0].samples[map] = 300 + map;
    field[1].samples[map] = map ? 400 + 7 * map : 1e7;
  }
  ranking_settle(field, 2, 11);
  ck_assert(standings[0].worst_rank == 1 && standings[1].best_rank == 2);
}

static void add_score(Store *store, const Map *map, TrialKey key, double score) {
  RunResult run = {.outcome = "solved", .success = true, .score = score};
  SeatResult seat = {.runs = &run, .score = score, .cpu_s = -1};
  ck_assert(store_add_trial(store, &(StoredTrial){.key = key, .map = map, .seats = {&seat}},
                            &(Error){0}));
}

TEST(the_best_attempt_counts_and_a_missing_trial_is_the_worst) {
  const Map *map =
      play_map_json("{'game': 'mastermind', 'pegs': 3, 'colours': 3, 'guesses': 10, 'secrets': 1}");
  Error error;
  Store *store = store_open(scratch_path("s.db"), STORE_WRITE, &error);
  Enrolled keen;
  Enrolled idle;
  Enrolled venue;
  ck_assert(store_enrol_entry(store, "keen", "", &keen, &error) &&
            store_enrol_entry(store, "idle", "", &idle, &error) &&
            store_enrol_map(store, map, 0, &venue, &error) &&
            store_enrol_seed(store, map, UINT64_MAX, &error));
  for (int attempt = 0; attempt < 3; attempt++)
    add_score(store, map, (TrialKey){venue.id, UINT64_MAX, {keen.id}, attempt},
              (double[]){5, 3, 4}[attempt]);
  ASSERT_CONTAINS(arena_standing("s.db", "keen"), "\"rank\":1,\"bot\":\"keen\",\"score\":3,");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "idle"), "score"),
                      map->facts.worst_score);
  ASSERT_CONTAINS(arena_do("syrtis standings --trials s.db").out,
                  "\"seed\":\"18446744073709551615\",\"rules\":\"standard\",\"attempt\":2");
  store_close(store);
}

static void load_version_1(void) {
  arena_query("s.db", contents_of("tests/contest/store-version-1.sql"));
}

TEST(a_version_1_store_keeps_opening) {
  load_version_1();
  const char *expected = contents_of("tests/contest/store-version-1.csv");
  ck_assert_str_eq(arena_do("syrtis standings --csv s.db").out, expected);
  ck_assert_str_eq(
      arena_do("syrtis merge --store new.db s.db && syrtis standings --csv new.db").out, expected);
  ASSERT_CONTAINS(arena_do("syrtis standings --trials s.db").out, "out of ideas");
}

TEST(by_place_weighs_all_maps_alike) {
  load_version_1();
  const char *lines = arena_do("syrtis standings --by-place --json s.db").out;
  double total = 0;
  for (; *lines; lines = strchr(lines, '\n') + 1)
    total += arena_number(lines, "score");
  ck_assert_double_eq(total, (1 + 2 + 3) * 2 * 2);
}

TEST(a_later_schema_and_other_files_are_refused_untouched) {
  load_version_1();
  arena_write_maps();
  arena_query("s.db", "PRAGMA user_version = 99");
  arena_query("other.db", "CREATE TABLE results (x)");
  const char *before = arena_do("cksum s.db other.db").out;
  static const char *const commands[] = {"standings", "merge --store out.db",
                                         "tournament --bot knuth pegs.json --store"};
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    Finished later = arena_run("syrtis %s s.db", commands[i]);
    ck_assert_int_eq(later.status, 1);
    ASSERT_CONTAINS(later.err, "schema version 99");
    ASSERT_CONTAINS(arena_run("syrtis %s other.db", commands[i]).err, "not a results store");
  }
  ck_assert_str_eq(arena_do("cksum s.db other.db").out, before);
  ASSERT_CONTAINS(arena_run("syrtis standings missing.db").err, "No such file");
}

TEST_LOOP(a_damaged_store_gives_an_error_or_standings, 4) {
  load_version_1();
  Random random = random_seeded(2, (uint64_t)_i);
  FILE *file = fopen(scratch_path("s.db"), "r+");
  for (int round = 0; round < 5; round++) {
    for (int i = 0; i < 30; i++) {
      fseek(file, 4096 * random_between(&random, 2, 7) - random_between(&random, 1, 600), SEEK_SET);
      fputc(random_between(&random, 0, 255), file);
    }
    fflush(file);
    ck_assert_int_le(arena_run("syrtis standings --html s.db").status, 1);
    ck_assert_int_le(arena_run("syrtis merge --store %d.db s.db", round).status, 1);
  }
  fclose(file);
}

TEST(a_name_stays_text) {
  arena_write_maps();
  static const char sql[] = "x'); DROP TABLE results; --";
  arena_write_script("bot.sh", "echo '</pre><script>log()</script>'; exit 1");
  scratch_file(
      "c.json",
      formatted(
          "{\"store\": \"s.db\", \"maps\": \"=<i>.json\", \"bots\": {\"%s\": \"knuth\", "
          "\"=HYPERLINK(\\\"a\\\",\\\"b\\\")\": \"knuth\", \" @x\": \"knuth\", \"-1\": \"knuth\", "
          "\"<script>alert(1)</script>\": \"./bot.sh\", \"a\\n\\u001b[2J\": \"knuth\"}}",
          sql));
  Finished played = arena_do("cp pegs.json '=<i>.json' && syrtis tournament c.json");
  ck_assert(!strchr(played.out, '\033') && !strchr(played.err, '\033'));
  ck_assert_str_eq(
      arena_query("s.db",
                  "SELECT name FROM entries JOIN results ON entry = id WHERE name LIKE 'x%'"),
      sql);
  const char *csv = arena_do("syrtis standings --csv s.db").out;
  ASSERT_CONTAINS(csv, ",\"'=HYPERLINK(\"\"a\"\",\"\"b\"\")\",");
  ASSERT_CONTAINS(csv, ",\"' @x\",");
  ASSERT_CONTAINS(csv, ",\"'-1\",");
  ASSERT_CONTAINS(csv, ",\"'=<i>\"\n");
  ASSERT_CONTAINS(csv, ",\"a\n\033[2J\",");
  const char *page = arena_do("syrtis standings --html --title '<script>' s.db").out;
  ck_assert(!strstr(page, "<script") && !strstr(page, "<i>"));
  ASSERT_CONTAINS(page, "&#60;script&#62;alert(1)");
  const char *own = arena_do("syrtis standings --reports own s.db && cat own/*/index.html").out;
  ck_assert(!strstr(own, "<script") && !strstr(own, "<i>"));
  ASSERT_CONTAINS(own, "&#60;script&#62;log()");
  ck_assert_str_eq(arena_do("find own -mindepth 2 -maxdepth 2 -name index.html -printf x").out,
                   "xxxxxx");
}

TEST(a_report_links_to_the_recordings) {
  arena_write_maps();
  arena_do("syrtis tournament --store s.db --record 'my tapes' --bot knuth --bot simple pegs.json");
  ASSERT_CONTAINS(arena_do("syrtis standings --html s.db").out, "/my%20tapes/000");
  arena_do("syrtis replay --verify '%s'", arena_query("s.db", "SELECT recording FROM results"));
  Finished site = arena_do("rm my*/*simple* && syrtis standings --site public s.db");
  ASSERT_CONTAINS(site.err, "left out a recording");
  const char *const *pages = paths_matching(scratch_path("public/trial-*"));
  ck_assert(pages[0] && !pages[1]);
  ASSERT_CONTAINS(contents_of(scratch_path("public/index.html")),
                  formatted("href=\"%s\"", basename(pages[0])));
}

TEST(only_an_entrys_own_report_has_its_output) {
  arena_write_maps();
  arena_write_script("ada/run", "echo private words; exit 1");
  arena_do("syrtis tournament --store s.db --record tapes --bot ada=ada --bot knuth pegs.json && "
           "syrtis standings --site public --reports own s.db && syrtis standings --html s.db > "
           "page.html");
  ck_assert_str_eq(arena_do("grep -rl 'private words' public own page.html").out,
                   "own/ada/index.html\n");
  ck_assert_int_eq(arena_run("grep -r knuth own/ada").status, 1);
  ASSERT_CONTAINS(contents_of(scratch_path("own/knuth/index.html")), "Rank 1 of 2");
  ck_assert_ptr_nonnull(*paths_matching(scratch_path("own/knuth/trial-*")));
  ASSERT_CONTAINS(arena_run("syrtis standings --site public --reports public/own s.db").err,
                  "are private");
}

TEST(an_unfinished_tournament_publishes_no_map_or_seed) {
  arena_write_maps();
  arena_do(
      "syrtis tournament --store s.db --seed 987654321 --record tapes --shard 1/2 --bot knuth "
      "--bot simple pegs.json "
      "more-pegs.json && "
      "syrtis standings --site out/public --reports out/own s.db && syrtis standings --html s.db > "
      "out/page.html");
  ck_assert_int_eq(arena_run("grep -rE 'pegs|987654321|trial-' out").status, 1);
  ASSERT_CONTAINS(contents_of(scratch_path("out/page.html")), "mastermind 2");
}

TEST(a_rebuilt_site_drops_the_pages_of_withdrawn_trials) {
  arena_write_maps();
  const char *command = "syrtis tournament --store s.db --record tapes --bot knuth pegs.json";
  arena_do(
      "%s --bot simple && syrtis standings --site public s.db && touch public/trial-notes.html",
      command);
  arena_do("%s --prune && syrtis standings --site public s.db", command);
  ck_assert_str_eq(arena_do("ls public | wc -l; ls public/trial-n*").out,
                   "3\npublic/trial-notes.html\n");
}

TEST(a_contest_folder_or_its_store_alone_can_be_moved) {
  arena_write_maps();
  arena_do("syrtis tournament --store old/db/s.db --record old/tapes/ --bot knuth pegs.json && cp "
           "old/db/s.db alone.db");
  ASSERT_CONTAINS(arena_do("syrtis standings --trials alone.db").out, "/old/tapes/0001");
  arena_do("mv old new && syrtis merge --store new/all.db new/db/s.db && mv new last");
  ASSERT_CONTAINS(arena_do("syrtis standings --trials last/db/s.db").out, "/last/tapes/0001");
  ck_assert_str_eq(arena_do("syrtis standings --site public last/all.db && ls public | wc -l").out,
                   "2\n");
}

TEST_LOOP(identical_entries_are_pointed_out, 2) {
  arena_write_maps();
  const char *table = arena_do("syrtis tournament --store s.db --seed 1 --seeds 4 --bot champion "
                               "--bot copy=champion --bot a=false --bot b=false %s",
                               _i ? "--bot random noughts.json" : "--bot simple pegs.json")
                          .out;
  ASSERT_CONTAINS(table, "\nIdentical results in every trial: champion, copy.\n");
  ck_assert_ptr_null(strstr(strstr(table, "Identical") + 1, "Identical"));
  ASSERT_CONTAINS(arena_standing("s.db", "copy"), "\"same_as\":\"champion\"");
  ASSERT_CONTAINS(arena_do("syrtis standings --csv s.db").err, "champion, copy");
}

TEST(what_a_build_printed_is_not_published) {
  arena_write_maps();
  arena_write_script("in/a/install", "echo private_words; exit 1");
  arena_write_script("in/a/run", "");
  scratch_file("in/b/Makefile", "run:\n\t@echo error: private_words; exit 1\n");
  scratch_file("in/c.c", "int main(void) { return private_words; }\n");
  arena_do(
      "syrtis tournament --store s.db --record tapes --entries in --bot random noughts.json && "
      "syrtis standings --site public --reports own s.db");
  ck_assert_str_eq(arena_do("grep -rl private_words public own | sort | xargs").out,
                   "own/a/index.html own/b/index.html own/c/index.html\n");
  ASSERT_CONTAINS(contents_of(scratch_path("public/index.html")),
                  "its install step exited with status 1<");
  ck_assert_str_eq(arena_do("ls public").out, "index.html\n");
}
