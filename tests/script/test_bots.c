#include "client/runtime/player.h"
#include "client/script/bot.h"
#include "common/base/alloc.h"
#include "tests/script/support.h"

#define ON_T "on-message words:\n if = \"T\" words! 0:\n  "
#define FIRST_FREE_CELL "!send [ :mark find words! 2 \".\" ]\n"

typedef struct Exchange {
  const char *sent, *printed;
  Error error; /* empty if it played on */
} Exchange;

static Exchange hear(const char *source, const char *messages, bool drawing) {
  Text printed = {0};
  Exchange exchange = {.error = {""}};
  Player player = {.strategy = &script_strategy,
                   .bot = script_bot_create(&(Program){.file = "t.deja", .source = span_of(source)},
                                            1, &printed),
                   .link.drawing = drawing};
  player_receive(&player, span_of(messages), &exchange.error);
  exchange.sent = formatted("%s", text_string(&player.link.out));
  exchange.printed = formatted("%s", text_string(&printed));
  player_free(&player);
  text_free(&printed);
  return exchange;
}

TEST(a_message_is_a_list_of_words_and_numbers) {
  Exchange exchange = hear("on-message:\n !.",
                           "G rover lockstep ;I -1.500 0 0123 1e5 nan -- 1. 1234567890123456 ;"
                           "T 0 ;B 10 ;T 10 ;E 10 20.5 ;",
                           false);
  ck_assert_str_eq(exchange.printed,
                   "[ \"I\" -1.5 0 \"0123\" \"1e5\" \"nan\" \"--\" \"1.\" \"1234567890123456\" ]\n"
                   "[ \"T\" 0 ]\n[ \"B\" 10 ]\n[ \"E\" 10 20.5 ]\n");
  ck_assert_str_eq(exchange.sent, "ok;");
}

TEST(watching_a_script_changes_only_whether_its_drawings_are_sent) {
  const char *source = ON_T "!send [ :drive \"a-\" 1/4 -2 ]\n"
                            "  !draw [ :label \"ffffff\" 0 1.5 \"a b;\" ]\n"
                            "  !send !budget";
  const char *unwatched = hear(source, "G rally lockstep ;T 0 ;", false).sent;
  ASSERT_CONTAINS(unwatched, "drive a- 0.25 -2;199");
  ck_assert_str_eq(hear(source, "G rally lockstep ;T 0 ;", true).sent,
                   formatted("D label ffffff 0 1.5 a%%20b%%3B;%s", unwatched));
}

TEST(commands_and_failures_wait_for_the_next_reply) {
  const char *source = "on-message words:\n !send words! 0\n if = \"E\" words! 0:\n  oops";
  ck_assert_str_eq(hear(source, "G rover lockstep ;I ;", false).sent, "");
  Exchange exchange = hear(source, "G rover lockstep ;I ;T 0 ;E 0 0 ;", false);
  ck_assert_str_eq(exchange.sent, "I;T;ok;");
  ck_assert_str_eq(exchange.error.message, "");
  ASSERT_CONTAINS(hear(source, "G rover lockstep ;E 0 0 ;T 0 ;", false).error.message, "oops");
}

TEST(each_reply_has_its_own_budget_and_the_first_a_larger_one) {
  const char *source = "repeat 5000000:\n pass\non-message words:\n repeat words! 1:\n  pass";
  const char *start = "G rover lockstep ;T 1000000 ;T 330000 ;T 330000 ;";
  ck_assert_str_eq(hear(source, start, false).sent, "ok;ok;ok;");
  ASSERT_CONTAINS(hear(source, formatted("%sC 200000 ;T 200000 ;", start), false).error.message,
                  "over the limit of 1000000 instructions for one reply");
}

static const char *const misdeeds[][2] = {
    {"1", "t.deja: a bot needs a function named on-message"},
    {ON_T "pass", "each T needs one move, and on-message sent 0"},
    {ON_T "!send \"mark 1\"\n  !send \"mark 2\"", "on-message sent 2"},
    {ON_T "!send \"mark 1;mark 2\"", "t.deja:3: \"!send\": it takes one of the game's commands"},
    {ON_T "!send [ :mark [] ]", "it needs strings, idents and numbers, not a list"},
    {ON_T "exit", "t.deja:3: \"exit\": the script ends here"},
    {ON_T "!read :stdin", "the dictionary has no key :read"},
    {ON_T "repeat 10000:\n   !draw [ :x ]", "over the limit of 10000 messages"},
    {ON_T "!draw [ rep 40000 1 ]", "over the limit of 64 KB in one message"},
    {"while true:\n pass", "20000000 instructions up to the first reply"},
};

TEST_LOOP(a_script_that_cannot_play_on_says_why, COUNT_OF(misdeeds)) {
  Exchange exchange = hear(misdeeds[_i][0], "G tictactoe lockstep ;I X ;T 0 ......... ;", false);
  ASSERT_CONTAINS(exchange.error.message, misdeeds[_i][1]);
  ck_assert_str_eq(exchange.sent, "");
}

static const char *runs_of(const char *options, const char *map) {
  Finished match = shell_run("cd %s && syrtis match --json %s %s | grep '\"bot\":\"a\"' | "
                             "grep -o '\"runs\":.*]' | sort",
                             scratch_path(""), options, map);
  ck_assert_msg(*match.out, "%s", match.err);
  return match.out;
}

static const char *const kits[][2] = {
    {"rover", "rover:forest:1"}, {"rally", "rally:craters:1"}, {"tictactoe", "tictactoe/standard"}};

TEST_LOOP(a_kit_plays_as_the_python_kit_does, COUNT_OF(kits)) {
  const char *game = kits[_i][0];
  ck_assert(!shell_run("cd %s && syrtis new-bot --lang deja --game %s script && "
                       "syrtis new-bot --game %s python",
                       scratch_path(""), game, game)
                 .status);
  const char *rival = _i ? (_i == 1 ? "--bot novice" : "--bot champion") : "";
  const char *runs = runs_of(formatted("--lockstep --bot a=script/ %s", rival), kits[_i][1]);
  ck_assert_ptr_null(strstr(runs, "reason"));
  ck_assert_str_eq(runs, runs_of(formatted("--lockstep --bot a=python/ %s", rival), kits[_i][1]));
}

TEST(a_script_is_never_judged_by_the_clock) {
  scratch_file("slow.deja", "repeat 6000000:\n pass\n" ON_T "repeat 300000:\n   pass\n  !send :a");
  scratch_file("near.json", "{\"game\": \"rover\", \"runs\": [{\"vehicle\": "
                            "{\"x\": 200, \"y\": 0, \"dir\": 180}}], \"size\": 500}");
  ASSERT_CONTAINS(runs_of("--lockstep --think-time 0.001 --cpu-limit 0.01 --start-time 0.001 "
                          "--stdio plain --bot a=slow.deja",
                          "near.json"),
                  "\"outcome\":\"home\"");
}

/* At this speed a reply takes as long as dozens of steps. */
TEST_LOOP(a_script_scores_in_real_time_as_it_does_in_lockstep, 4) {
  const char *const maps[] = {"--run 1 rover:forest:1",
                              "--run 1 --rules 2008 --latency 30 rover:open:2",
                              "--bot b=a.deja rally:open:1", "rover:open:1"};
  const char *kit =
      contents_of(_i == 2 ? "client/kits/deja/rally.deja" : "client/kits/deja/rover.deja");
  const char *mishap = _i == 3 ? " if = \"E\" words! 0:\n  oops\n" : "";
  scratch_file("a.deja", formatted("%s\nlocal :kit @on-message\non-message words:\n"
                                   " repeat random-range 0 50000:\n  pass\n%s kit words\n",
                                   kit, mishap));
  ck_assert_str_eq(runs_of("--speed 1000 --bot a=a.deja", maps[_i]),
                   runs_of("--lockstep --bot a=a.deja", maps[_i]));
}

static const char *first_random_numbers(int seed) {
  scratch_file("dice.deja", "!print random-int\n" ON_T FIRST_FREE_CELL);
  return shell_run("cd %s && rm -rf logs && syrtis match --seed %d --logs logs --bot a=dice.deja "
                   "--bot b=dice.deja tictactoe/standard >&2 && cat logs/* | sort -u",
                   scratch_path(""), seed)
      .out;
}

TEST(random_numbers_follow_from_the_trials_seed_and_the_seat) {
  ck_assert_str_eq(first_random_numbers(1), "3189488606\n4239510114\n");
  ck_assert_str_ne(first_random_numbers(2), first_random_numbers(1));
}

TEST(a_replay_gives_a_script_the_random_numbers_that_it_had) {
  scratch_file("dice.deja", "!print random-int\n" ON_T FIRST_FREE_CELL);
  Finished replay =
      shell_run("cd %s && syrtis match --record tapes/ --bot a=dice.deja --bot b=dice.deja "
                "tictactoe/standard >&2 && for seat in 0 1; do "
                "syrtis replay --seat $seat --bot dice.deja $(ls tapes/* | head -1); done 2>&1",
                scratch_path(""));
  ASSERT_CONTAINS(replay.out, "3189488606\n");
  ASSERT_CONTAINS(replay.out, "4239510114\n");
}

static const char *const endings[][3] = {
    {ON_T "rep 2000000 0", "limit",
     "stopped at bad.deja:3: \"rep\": over the limit of 1000000 values on the stack"},
    {ON_T "!print\\ \"no line end\"\n  oops", "disconnected",
     "stopped at bad.deja:4: \"oops\": nothing has that name"},
    {"if:", "no_start", "stopped at bad.deja:1: \"if\": an indented block must follow"},
};

static const char *unescaped(const char *report) {
  Text plain = {0};
  for (Span rest = span_of(report), word; (word = span_word(&rest)).length; text_add(&plain, " "))
    for (size_t i = 0; i < word.length; i++)
      if (word.data[i] != '\\')
        text_add_char(&plain, word.data[i]);
  return plain.data ? keep(plain.data) : "";
}

TEST_LOOP(each_command_gives_the_reason_for_a_scripts_end, COUNT_OF(endings)) {
  scratch_file("entries/bad.deja", endings[_i][0]);
  scratch_file("entries/good/my bot.deja", ON_T FIRST_FREE_CELL);
  const char *const commands[] = {
      "match --bot entries/bad.deja --bot champion tictactoe/standard",
      "check-bot --game tictactoe entries/bad.deja",
      "tournament --store t.db --entries entries tictactoe/standard && syrtis standings t.db"};
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    ASSERT_CONTAINS(
        unescaped(shell_run("cd %s && syrtis %s 2>&1", scratch_path(""), commands[i]).out),
        endings[_i][2]);
  ASSERT_CONTAINS(runs_of("--bot a=entries/bad.deja --bot champion", "tictactoe/standard"),
                  formatted("\"outcome\":\"%s\"", endings[_i][1]));
}
