/* The `champion` strategy, as a whole. */
#include "client/runtime/player.h"
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/rover/path.h"
#include "tests/rover_bots/ride.h"
#include "tests/support/shell.h"

static const char *rules_of(int index) {
  return index % 2 ? "2008" : "task";
}

static const RunResult *first_run(const Map *map, const char *rules) {
  return trial_result(play_strategy(map, "champion", rules, 1), 0)->runs;
}

TEST_LOOP(it_gets_home_close_to_the_path_time_in_every_style, 7) {
  const char *maps[] = {"open:3", "craters:4",   "forest:4", "spiral:5",
                        "maze:5", "dead-ends:3", "swarm:5"};
  const Map *map = play_map(formatted("rover:%s", maps[_i]));
  Trial *trial = play_strategy(map, "champion", rules_of(_i), 1);
  ck_assert_int_ge(ride_runs_home(trial), 4);
  ck_assert_double_le(trial_result(trial, 0)->score, 1.29 * rover_path_score(map->data));
}

TEST(it_takes_a_racing_line_through_a_lattice) {
  const Map *map = play_map("rover:hex-lattice:2");
  Trial *trial = play_strategy(map, "champion", "task", 1);
  ck_assert_int_eq(ride_runs_home(trial), 5);
  ck_assert_double_le(trial_result(trial, 0)->score, 1.7 * rover_path_score(map->data));
}

/* At speed, a turn rate that is rounded the wrong way ends in a crater a second later. */
TEST_LOOP(it_survives_driving_at_its_limit, 2) {
  const Map *map = play_map(_i ? "rover:square-lattice:3" : "rover:square-lattice:6");
  ck_assert_int_eq(ride_runs_home(play_strategy(map, "champion", "task", 1)), 5);
}

TEST_NEEDING(it_matches_the_best_2008_entry_on_the_first_official_map, 1, SHARED) {
  const Map *map = play_map(SHARED "rover/maps/official/tr01.wrld");
  ck_assert_double_le(trial_result(play_strategy(map, "champion", "2008", 1), 0)->score,
                      22550 * 1.001);
}

TEST_LOOP(a_straight_run_loses_only_the_first_command_s_delay, 2) {
  const Map *map = ride_map("'runs': [{'vehicle': {'x': 70, 'y': 31}}]");
  ck_assert_double_le(first_run(map, rules_of(_i))->score,
                      rover_path_score(map->data) + (_i ? 60 : 20));
}

TEST(it_brakes_rather_than_orbit_home) {
  const Map *map =
      ride_map("'size': 400, 'vehicleParams': {'accel': 20, 'brake': 10, 'turn': 10,"
               " 'hardTurn': 30}, 'runs': [{'vehicle': {'x': 25, 'y': 0, 'dir': 90}}]");
  ck_assert_double_lt(first_run(map, "task")->score, 5000);
}

TEST_LOOP(it_survives_a_wall_that_it_sees_late, 4) {
  Text wall = {0};
  for (int y = -40; y <= 40; y += 5)
    text_format(&wall, "%s{'x': 40, 'y': %d, 'r': 4}", wall.length ? "," : "", y);
  const Map *map =
      ride_map("'size': 400, 'vehicleParams': {'maxSpeed': 30, 'accel': 4, 'frontView': 18},"
               " 'craters': [%s], 'runs': [{'vehicle': {'x': %d, 'y': 0}}]",
               wall.data, _i / 2 ? 131 : 170);
  text_free(&wall);
  ck_assert_str_eq(first_run(map, rules_of(_i))->outcome, "home");
}

TEST_LOOP(it_dodges_a_martian_that_comes_head_on, 4) {
  const Map *map = ride_map("'runs': [{'vehicle': {'x': 90, 'y': 0}, 'enemies':"
                            " [{'x': 20, 'y': 0, 'dir': 0, 'view': 100, 'ai': '%s'}]}]",
                            _i / 2 ? "pursue" : "seek");
  ck_assert_double_le(first_run(map, rules_of(_i))->score, rover_path_score(map->data) + 1000);
}

TEST_LOOP(it_gets_away_from_a_start_in_a_boulder_or_beyond_the_edge, 4) {
  const Map *map = ride_map("'boulders': [{'x': 50, 'y': 0, 'r': 5}], 'runs': [{'vehicle': %s}]",
                            _i / 2 ? "{'x': 46, 'y': 0}" : "{'x': -99.8, 'y': 0}");
  ck_assert_str_eq(first_run(map, rules_of(_i))->outcome, "home");
}

TEST(shut_in_by_craters_it_waits_for_the_time_limit) {
  Text ring = {0};
  for (int angle = 0; angle < 360; angle += 15)
    text_format(&ring, "%s{'x': %f, 'y': %f, 'r': 4}", angle ? "," : "",
                60 + 20 * vec_from_degrees(angle).x, 20 * vec_from_degrees(angle).y);
  const Map *map = ride_map(
      "'timeLimit': 15000, 'craters': [%s], 'runs': [{'vehicle': {'x': 60, 'y': 0}}]", ring.data);
  text_free(&ring);
  ck_assert_str_eq(first_run(map, "task")->outcome, "timeout");
}

TEST_LOOP(it_threads_craters_over_a_slow_link_that_is_often_late, 2) {
  Ride ride = {play_map("rover:craters:3"), rules_of(_i), 1, .latency_ms = 50, .late_percent = 15};
  ck_assert_int_ge(ride_champion(&ride), 4);
}

typedef struct Replies {
  Text all;
  int empties, most_empties; /* in one reply */
  int last_empties;          /* in the last replies of runs */
} Replies;

static void log_reply(void *context, const Trial *trial, const TrialEvent *event) {
  Replies *replies = context;
  (void)trial;
  if (event->prompt)
    replies->empties = 0;
  if (event->kind == TRIAL_RUN_ENDED)
    replies->last_empties += replies->empties;
  if (event->kind != TRIAL_RECEIVED)
    return;
  text_add_span(&replies->all, event->text);
  replies->empties += span_is(event->text, ";");
  replies->most_empties = (int)greater(replies->most_empties, replies->empties);
}

static Replies replies_on(const Map *map, const char *rules, bool drawing) {
  Replies replies = {0};
  play_free(
      play_bout(&(Bout){.setup = {map, ride_rules(map, rules), .seed = 1, .labels = {"champion"}},
                        .drawing = drawing,
                        .observer = log_reply,
                        .context = &replies}));
  keep(replies.all.data);
  return replies;
}

TEST_LOOP(empty_commands_last_half_a_step_and_never_outlive_a_run, 2) {
  Replies replies = replies_on(play_map("rover/first-steps"), rules_of(_i), false);
  ck_assert_int_eq(replies.most_empties, _i ? 1 : 5);
  ck_assert_int_eq(replies.last_empties, 0);
}

TEST(it_repeats_itself_and_draws_only_when_asked) {
  const Map *map =
      ride_map("'runs': [{'vehicle': {'x': 60, 'y': 0}, 'enemies': [{'x': 20, 'y': 9}]}]");
  const char *plain = replies_on(map, "task", false).all.data;
  ck_assert_str_eq(plain, replies_on(map, "task", false).all.data);
  ck_assert(!strchr(plain, 'D'));
  const char *drawn = replies_on(map, "task", true).all.data;
  ASSERT_CONTAINS(drawn, "D heat ");
  ASSERT_CONTAINS(drawn, "D line ");
  ASSERT_CONTAINS(drawn, "D circle ");
}

static void tell(Player *player, const char *messages) {
  Error error;
  if (!player_receive(player, span_of(messages), &error))
    ck_abort_msg("%s", error.message);
}

TEST(when_behind_it_answers_only_the_newest_telemetry) {
  Player player = {.strategy_name = "champion"};
  tell(&player, "I 200 200 30000 30 60 20 20 60 ;T 0 -- 50 0 180 0 ;T 100 -- 50 0 180 0 ;"
                "T 200 -- 50 0 90 0 ;");
  ck_assert_int_eq(strchr(player.link.out.data, 'a') - strrchr(player.link.out.data, 'a'), 0);
  ASSERT_CONTAINS(player.link.out.data, "al;");
  player_free(&player);
}

static double absurd(Random *random) {
  const double values[] = {0, 0, 0.001, 0.5, 3, 20, 20, 60, 200, 200, 5000, 1e6, 1e9};
  return values[random_between(random, 0, COUNT_OF(values) - 1)];
}

static const char *absurd_telemetry(Random *random, int64_t time_ms) {
  Text text = {0};
  text_format(&text, "T %ld %c%c", time_ms, "ab-"[random_between(random, 0, 2)],
              "Ll-rR"[random_between(random, 0, 4)]);
  for (int i = 0, objects = random_between(random, 0, 4); i <= objects; i++) {
    int kind = i ? "bcm"[random_between(random, 0, 2)] : ' ';
    double x = absurd(random);
    text_format(&text, " %c %f %f", kind, x, -absurd(random));
    if (kind != 'b' && kind != 'c')
      text_format(&text, " %d", random_between(random, -180, 180));
    text_format(&text, " %f", absurd(random));
  }
  text_add(&text, " ;");
  return keep(text.data);
}

TEST_LOOP(absurd_telemetry_gets_legal_commands, 24) {
  Random random = random_seeded((uint64_t)_i, 0);
  Player player = {.strategy_name = "champion", .link = {.drawing = _i % 2}};
  tell(&player, "I");
  for (int i = 0; i < 8; i++)
    tell(&player, i == 2 ? " 30000" : formatted(" %f", absurd(&random)));
  tell(&player, " ;");
  int64_t time_ms = 0;
  for (int i = 0; i < 16; i++) {
    const char *events[] = {"B 0 ;", "E 0 7 ;", "K 0 ;"};
    int event = random_between(&random, 0, 15);
    tell(&player, event < (int)COUNT_OF(events) ? events[event] : "");
    time_ms = random_between(&random, 0, 7) ? time_ms % 1000000 + 100 : (int64_t)absurd(&random);
    tell(&player, absurd_telemetry(&random, time_ms));
  }
  Span rest = text_span(&player.link.out);
  for (Span command; span_cut(&rest, ';', &command);)
    ck_assert(rover_controls_apply(&(RoverControls){0}, command) || *command.data == 'D');
  ck_assert_uint_eq(rest.length, 0);
  player_free(&player);
}

TEST(it_plays_over_a_socket) {
  Finished match = shell_run("syrtis match --lockstep --json --bot champion rover/first-steps");
  ck_assert_int_eq(match.status, 0);
  ASSERT_CONTAINS(match.out, "\"success\":true");
  ck_assert(!strstr(match.out, "\"success\":false"));
}
