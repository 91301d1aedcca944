/* A tournament's secret seed, and what else its store keeps: the roster, the title, the ranking. */
#include "tests/contest/arena.h"

#include <stdlib.h>

static const char *seeds_of(const char *store) {
  return arena_query(
      store, "SELECT group_concat(seed) FROM (SELECT DISTINCT seed FROM trials ORDER BY seed)");
}

static void assert_private(const char *store) {
  ck_assert_str_eq(arena_do("stat -c %%a %s", store).out, "600\n");
}

TEST_LOOP(codes_from_a_practice_match_are_of_no_use, 2) {
  scratch_file("final.json", "{\"game\": \"mastermind\", \"secrets\": 25}");
  arena_write_script("rote/run", "exec socat -t 300 - TCP:$1:$2 < codes");
  arena_do("syrtis match --bot champion --record home.jsonl.gz final.json && zcat home.jsonl.gz | "
           "python3 -c '"
           "import json, sys\nfor line in map(json.loads, sys.stdin):\n"
           "  if \"from\" in line: last = line[\"text\"]\n  if \"results\" in line: print(last)' > "
           "rote/codes");
  ASSERT_CONTAINS(
      arena_do("syrtis tournament --store known.db --seed 1 --json --bot rote=rote final.json").out,
      "\"score\":25,");
  arena_do("syrtis tournament --store s.db %s --bot rote=rote --bot simple final.json",
           _i ? "--shard 1/2" : "");
  ck_assert_double_eq(arena_number(arena_standing("s.db", "rote"), "trials"), 1);
  ck_assert_double_lt(arena_number(arena_standing("s.db", "rote"), "successes"), 25);
}

TEST(each_store_draws_its_own_seed_and_keeps_it_private) {
  arena_write_maps();
  const char *command = "umask 022; syrtis tournament --bot knuth --bot false pegs.json --store";
  Finished first = arena_do("%s a.db", command);
  const char *seed = seeds_of("a.db");
  ck_assert_ptr_null(strstr(first.err, formatted("%llu", strtoull(seed, NULL, 10))));
  ASSERT_CONTAINS(arena_do("%s a.db --bot simple", command).err, "played 1 trials");
  ck_assert_str_eq(seeds_of("a.db"), seed);
  arena_do("umask 022; touch b.db; %s b.db && syrtis merge --store copy.db a.db", command);
  ck_assert_str_ne(seeds_of("b.db"), seed);
  ASSERT_CONTAINS(arena_do("%s copy.db", command).err, "played 0 trials");
  assert_private("a.db");
  assert_private("b.db");
  assert_private("copy.db");
  ASSERT_CONTAINS(arena_run("syrtis merge --store a.db b.db").err, "another secret seed");
}

TEST(published_seeds_do_not_give_away_those_of_further_maps_or_seeds) {
  arena_write_maps();
  const char *command = "syrtis tournament --store s.db --bot knuth pegs.json";
  arena_do("%s", command);
  ASSERT_CONTAINS(arena_do("%s more-pegs.json --seeds 3", command).err, "played 5 trials; 1 were");
  const char *near = "SELECT count(*) FROM (SELECT seed FROM trials UNION ALL SELECT value FROM "
                     "settings WHERE name = 'seed key') a, trials b WHERE a.seed - b.seed BETWEEN "
                     "-1000 AND 1000";
  /* Each is near only to itself. */
  ck_assert_str_eq(arena_query("s.db", near), "6");
}

TEST(results_with_different_word_lists_never_mix) {
  for (int i = 0; i < 2; i++) {
    scratch_file(formatted("%d/words", i), i ? "aa\nab\nbb\n" : "aa\nba\nbb\n");
    scratch_file(formatted("%d/climb.json", i),
                 "{\"game\": \"ladders\", \"words\": \"words\", "
                 "\"puzzles\": [{\"from\": \"aa\", \"to\": \"bb\"}]}");
  }
  const char *command = "syrtis tournament --seed 1 --seeds 2 --bot champion --store";
  arena_do("%s a.db --shard 1/2 0/climb.json && %s b.db --shard 2/2 1/climb.json", command,
           command);
  ASSERT_CONTAINS(arena_run("syrtis merge --store all.db a.db b.db").err, "\"climb\" differs");
  const char *resumed = arena_do("%s a.db 1/climb.json", command).err;
  ASSERT_CONTAINS(resumed, "\"climb\" has changed");
  ASSERT_CONTAINS(resumed, "played 2 trials; 0 were");
}

TEST(shards_that_start_apart_share_a_seed_that_depends_on_every_entry) {
  arena_write_maps();
  arena_write_script("one/ada/run", "exec syrtis-bot --strategy simple \"$@\"");
  const char *command =
      "syrtis tournament --store s.db --bot ada=ada --bot knuth pegs.json --shard";
  arena_do("cp pegs.json one && cp -r one two && cp -r one other && echo '#' >> other/ada/run");
  arena_do("(cd one && %s 1/2) && (cd two && %s 2/2) && cd other && %s 2/2", command, command,
           command);
  arena_do("syrtis merge --store all.db one/s.db two/s.db");
  ck_assert_str_eq(
      arena_query("all.db", "SELECT count(*) || ' ' || count(DISTINCT seed) FROM trials"), "2 1");
  ck_assert_str_ne(seeds_of("other/s.db"), seeds_of("all.db"));
  assert_private("one/s.db");
}

TEST(a_seed_can_be_drawn_ahead_for_the_shards) {
  arena_write_maps();
  const char *command = "syrtis tournament --bot knuth pegs.json --store";
  arena_do("%s a.db --draw-seed && %s b.db --draw-seed && cp a.db copy.db", command, command);
  ck_assert_str_eq(seeds_of("a.db"), "");
  arena_do("for store in a b copy; do %s $store.db --shard 1/2 || exit; done", command);
  ck_assert_str_eq(seeds_of("a.db"), seeds_of("copy.db"));
  ck_assert_str_ne(seeds_of("a.db"), seeds_of("b.db"));
}

TEST(a_store_that_has_seeds_keeps_them) {
  arena_do("cp %s/* .", (char *)keep(realpath("tests/released/0.1.0", NULL)));
  arena_do("syrtis tournament --store league.db --lockstep --seeds 2 --bot late=simple pegs.json");
  ck_assert_str_eq(seeds_of("league.db"), "1,2");
  arena_do("syrtis tournament --store s.db --seed 70 --bot knuth pegs.json && syrtis tournament "
           "--store s.db --bot knuth pegs.json more-pegs.json");
  ck_assert_str_eq(seeds_of("s.db"), "70");
}

TEST(the_store_keeps_the_title_and_the_ranking) {
  arena_write_maps();
  const char *live =
      arena_do("syrtis tournament --store s.db --by-place --title 'Spring <cup>' " SMALL_LEAGUE)
          .out;
  ASSERT_CONTAINS(live, "the sum of the entry's places");
  ck_assert_str_eq(arena_do("syrtis tournament --store s.db " SMALL_LEAGUE).out, live);
  ck_assert_str_eq(arena_do("syrtis merge --store copy.db s.db && syrtis standings copy.db").out,
                   live);
  ASSERT_CONTAINS(arena_do("syrtis standings --html copy.db").out, "<h1>Spring &#60;cup&#62;</h1>");
  const char *by_score = arena_do("syrtis tournament --store s.db --by-score " SMALL_LEAGUE).out;
  ck_assert_ptr_null(strstr(by_score, "places"));
  ck_assert_str_eq(arena_do("syrtis merge --store copy.db s.db && syrtis standings copy.db").out,
                   by_score);
}

TEST(a_roster_shows_who_sent_nothing) {
  arena_write_maps();
  const char *const folders[] = {"Zoe\xcc\x88", "ada_lovelace", "Bo B_123_assignsubmission_file",
                                 "stranger",    "cy-1",         "CY 1"};
  for (size_t i = 0; i < sizeof folders / sizeof *folders; i++)
    arena_write_script(formatted("in/%s/run", folders[i]),
                       "exec syrtis-bot --strategy simple \"$@\"");
  scratch_file("class.csv", "Name;Mail\nZo\xc3\xab;z@x\nAda Lovelace;a@x\nBo "
                            "B;b@x\nCy1;c@x\nKnuth;k@x\nLaz\xc3\xa9;l@x\n");
  const char *command =
      "syrtis tournament --store s.db --teams class.csv --entries in --bot knuth pegs.json";
  Finished played = arena_do("%s", command);
  ASSERT_CONTAINS(played.err,
                  "sent nothing: Knuth, Laz\xc3\xa9\nnot on the roster: CY 1, cy-1, stranger\n");
  ASSERT_CONTAINS(played.out, "Laz\xc3\xa9: it sent nothing");
  ASSERT_CONTAINS(played.out, "Cy1: it is not clear which entry is its own: CY 1, cy-1");
  arena_write_script("in/laz\xc3\xa9/run", "exec syrtis-bot --strategy simple \"$@\"");
  ASSERT_CONTAINS(arena_do("%s", command).err, "played 1 trials");
  const char *const teams[] = {"Zo\xc3\xab", "Ada Lovelace", "Bo B", "Laz\xc3\xa9"};
  for (size_t i = 0; i < sizeof teams / sizeof *teams; i++)
    ck_assert_double_eq(arena_number(arena_standing("s.db", teams[i]), "faults"), 0);
}
