/* CodinGame solutions as people publish them: none flushes, and none knows of Syrtis. */
#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/net/event_loop.h"
#include "server/net/turn_clock.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

static const struct {
  const char *file, *interpreter, *source;
} solutions[] = {
    {"a.c", "",
     "#include <stdio.h>\n"
     "int main(void) {\n"
     "  int n, v;\n"
     "  for (scanf(\"%d\", &n); n--;) scanf(\"%*d%*d\");\n"
     "  while (scanf(\"%*d%*d%*d%d%*d%*d%*d\", &v) == 1) printf(\"0 %d\\n\", v < -30 ? 4 : 0);\n"
     "}\n"},
    {"b.pl", "perl ",
     "<STDIN> for 1 .. <STDIN>;\n"
     "while (<STDIN>) { print((split)[3] < -30 ? \"0 4\\n\" : \"0 0\\n\") }\n"},
    {"c.py", "",
     "import sys\n"
     "for _ in range(int(sys.stdin.readline())): sys.stdin.readline()\n"
     "for line in sys.stdin: print(0, 4 * (int(line.split()[3]) < -30))\n"},
    {"d.js", "",
     "for (left = readline(); left--;) printErr(readline());\n"
     "while (true) print(0, readline().split(' ')[3] < -30 ? 4 : 0);\n"},
    {"e.js", "node ",
     "for (let left = parseInt(readline()); left--;) readline();\n"
     "while (true) console.log(0, readline().split(' ')[3] < -30 ? 4 : 0);\n"},
    {"f.sh", "sh ",
     "read n; for _ in $(seq $n); do read x y; done\n"
     "while read x y h v rest; do echo 0 $((v < -30 ? 4 : 0)) > /dev/stdout; done\n"},
};

static const char *write_map(void) {
  const char *text = scratch_file("case.txt", "2\n0 100\n6999 100\n2500 1500 0 0 500 0 0\n");
  return scratch_file("case.json", shell_run("syrtis map import --from codingame %s", text).out);
}

/* Gives the options that play it. */
static const char *write_solution(int index) {
  return formatted("--stdio codingame --bot '%s%s'", solutions[index].interpreter,
                   scratch_file(solutions[index].file, solutions[index].source));
}

TEST_LOOP(a_solution_lands_unchanged_in_a_match, COUNT_OF(solutions)) {
  Finished match = shell_run("FORCE_COLOR=1 syrtis match --lockstep --json %s %s",
                             write_solution(_i), write_map());
  ASSERT_CONTAINS(match.out, "\"outcome\":\"landed\"");
}

TEST_LOOP(a_solution_lands_unchanged_in_a_sandbox, COUNT_OF(solutions)) {
  Finished played = shell_run("syrtis tournament --lockstep --json --store %s %s %s",
                              scratch_path("s.db"), write_solution(_i), write_map());
  ASSERT_CONTAINS(played.out, "\"successes\":1");
}

static Finished play_through_connect(const char *server_options, const char *bot_options,
                                     Finished *relay) {
  Started server =
      shell_start("syrtis serve -p 0 --once --lockstep %s %s", server_options, write_map());
  *relay = shell_run("syrtis connect --start-time 0 %s 127.0.0.1 %d", bot_options,
                     shell_await_port(server));
  return shell_wait(server);
}

TEST_LOOP(a_solution_lands_unchanged_through_connect, COUNT_OF(solutions)) {
  Finished relay;
  ASSERT_CONTAINS(play_through_connect("", write_solution(_i), &relay).out, "(landed)");
  ck_assert_int_eq(relay.status, 0);
}

#define SLOW_SECOND_TURN                                                                           \
  "--stdio codingame --bot 'head -n 4 >/dev/null; echo 0 0; read a; sleep 0.11; echo 0 0; while "  \
  "read a; do echo 0 0; done'"
#define LATE_NOTE "on codingame it would have run out of time: "

TEST(a_turn_past_the_sites_limit_is_reported_and_the_flight_goes_on) {
  Finished match = shell_run("syrtis match --lockstep --json " SLOW_SECOND_TURN " %s", write_map());
  ASSERT_CONTAINS(match.out, "\"outcome\":\"too_fast\"");
  ASSERT_CONTAINS(match.out, "\"note\":\"" LATE_NOTE);
  ASSERT_CONTAINS(match.err, "of its later turns took more than 100 ms");
  Finished relay;
  play_through_connect("", SLOW_SECOND_TURN, &relay);
  ASSERT_CONTAINS(relay.err, LATE_NOTE);
}

#define SILENT "--stdio codingame --bot 'printf \"0 4\"; while :; do :; done'"

TEST(a_solution_whose_line_never_arrives_is_told_so) {
  Finished match =
      shell_run("syrtis match --lockstep --think-time 0.05 " SILENT " %s", write_map());
  ASSERT_CONTAINS(match.err,
                  "`rotate power` on stdout; flush a buffer of your own, or raise --think-time");
  ck_assert_ptr_null(strstr(match.err, "ok;"));
  Finished relay;
  play_through_connect("--think-time 0.05", SILENT, &relay);
  ASSERT_CONTAINS(relay.err, "it wrote no whole line on stdout");
}

/* `events` has "t" for a turn, "r" for a reply or "s" for the trial's end, each with its time in
 * ms. */
static const char *remark_on(const char *events) {
  Error error;
  TurnClock clock = {.dialect = game_dialect("codingame", &error)};
  Span rest = span_of(events);
  int64_t ms = 0;
  for (Span kind; (kind = span_word(&rest)).length && span_integer(&rest, &ms);) {
    if (span_is(kind, "s"))
      turn_clock_stop(&clock, (uint64_t)ms * NS_PER_MS);
    else
      turn_clock_update(&clock, clock.turns + span_is(kind, "t"),
                        clock.replies + span_is(kind, "r"), (uint64_t)ms * NS_PER_MS);
  }
  char remark[TURN_REMARK_SIZE];
  turn_clock_report(&clock, remark);
  return formatted("%s", remark);
}

TEST(turns_are_held_to_1000_and_100_ms) {
  ck_assert_str_eq(remark_on("t 50 r 1050 t 5000 r 5100 t 5100 s 5101"), "");
  ck_assert_str_eq(remark_on("t 50 r 1051"),
                   LATE_NOTE "its first turn took 1001 ms, with a limit of 1000 ms");
  ck_assert_str_eq(remark_on("t 0 r 1 t 10 r 111 t 200 s 500"),
                   LATE_NOTE "2 of its later turns took more than 100 ms, and the slowest 300 ms");
  /* On the clock, turns queue up behind a slow one; and a solution may write ahead. */
  ck_assert_str_eq(remark_on("t 0 t 100 t 200 r 900 r 990 r 1080"), "");
  ck_assert_str_eq(remark_on("r 0 r 0 t 2000 t 4000 s 6000"), "");
}
