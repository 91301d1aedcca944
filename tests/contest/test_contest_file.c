#include "common/base/alloc.h"
#include "tests/contest/arena.h"

static const char *const spellings[] = {"{\"store\": \"s.db\", \"lockstep\": true, \"seed\": 7, "
                                        "\"seeds\": 2, \"bots\": [\"a=knuth\", \"b=simple\"], "
                                        "\"maps\": [\"../pegs.json\"]}",
                                        "\xef\xbb\xbf{ // Spring\r\n\"Store\": \"s.db\", "
                                        "\"LOCKSTEP\": true, \"seed\": \"7\", \"seeds\": 2.0,\r\n"
                                        "\"description\": \"x\", \"Bots\": {\"b\": \"simple\", "
                                        "\"a\": \"knuth\"}, \"maps\": \"../pegs.json\"}\r\n"};

TEST_LOOP(a_contest_file_gives_what_its_options_give, COUNT_OF(spellings)) {
  arena_write_maps();
  scratch_file("spring/contest.json", spellings[_i]);
  const char *options = "--lockstep --seed 7 --seeds 2 --bot a=knuth --bot b=simple pegs.json";
  ck_assert_str_eq(arena_do("syrtis tournament spring/contest.json").out,
                   arena_do("syrtis tournament --store plain.db %s", options).out);
  ASSERT_CONTAINS(arena_do("syrtis tournament --store spring/s.db %s", options).err, "played 0 ");
}

TEST(the_command_line_has_the_last_word) {
  arena_write_maps();
  scratch_file("spring/contest.json",
               "{\"store\": \"s.db\", \"seeds\": 5, \"latency\": 20, \"memory-limit\": 99, "
               "\"cpu-limit\": 7, \"bots\": [\"knuth\"], \"maps\": [\"../pegs.json\"]}");
  arena_do("syrtis tournament spring/contest.json --store here.db --seeds 1 --latency 0 "
           "--memory-limit 2048");
  ck_assert_str_eq(arena_query("here.db", "SELECT count(*) FROM results"), "1");
  ck_assert_str_eq(arena_query("here.db", "SELECT group_concat(value) FROM rules WHERE name IN "
                                          "('cpu-limit', 'latency', 'memory-limit')"),
                   "7,0,2048");
}

TEST(entries_on_the_command_line_join_those_of_the_file) {
  arena_write_maps();
  scratch_file("spring/contest.json", spellings[0]);
  arena_do("mkdir -p late/c && syrtis tournament spring/contest.json --bot d=knuth --entries late");
  ck_assert_str_eq(arena_query("spring/s.db", "SELECT group_concat(name) FROM entries"), "a,b,c,d");
}

static const char *const flaws[][2] = {{"\"seedz\": 2", "seedz: unknown key; did you mean"},
                                       {"\"think_time\": 2", "did you mean \"think-time\""},
                                       {"\"seeds\": 0", "seeds: must be from 1"},
                                       {"\"seed\": 1e17", "seed: must be from 0"},
                                       {"\"lockstep\": \"yes\"", "lockstep: must be true or false"},
                                       {"\"bots\": {\"a\": \"knuth\", \"a\": \"simple\"}",
                                        "bots.a: this name is empty, or appears twice"},
                                       {"\"bots\": {\"a\": 1}", "bots.a: must be a string"},
                                       {"\"bots\": [\" \"]", "bots[0]: must not be empty"},
                                       {"\"bots\": [\"knuth\"", "line 1"}};

TEST_LOOP(a_flaw_is_named, COUNT_OF(flaws)) {
  arena_write_maps();
  scratch_file("c.json",
               formatted("{\"store\": \"s.db\", \"maps\": [\"pegs.json\"], %s}", flaws[_i][0]));
  Finished refused = arena_run("syrtis tournament c.json");
  ck_assert_int_eq(refused.status, 1);
  ASSERT_CONTAINS(refused.err, "c.json: ");
  ASSERT_CONTAINS(refused.err, flaws[_i][1]);
}

TEST_LOOP(a_piped_map_is_not_used_up_by_the_look_for_a_contest_file, 2) {
  arena_write_maps();
  Finished league = arena_run("cat pegs.json | syrtis tournament --store s.db --bot knuth %s",
                              _i ? "-" : "/dev/stdin");
  ck_assert_msg(!league.status, "%s", league.err);
  ASSERT_CONTAINS(league.out, "knuth");
}
