#include "common/base/alloc.h"
#include "common/base/random.h"
#include "common/wire/limits.h"
#include "server/games/games.h"
#include "tests/support/play.h"
#include "tests/support/test.h"

#define START "{'vehicle': {'x': 50, 'y': 0, 'dir': 0}}"
#define WORST_SCORE (2 * 300 + 1000)

static const Map *two_short_runs(void) {
  return play_map_json("{'game': 'rover', 'timeLimit': 300, 'runs': [" START "," START "]}");
}

static Trial *start_with(bool lockstep, int64_t latency_ms) {
  const Map *map = two_short_runs();
  Trial *trial = trial_create(&(TrialSetup){
      .map = map, .rules = map->game->rules, .lockstep = lockstep, .latency_ms = latency_ms});
  trial_start(trial);
  return trial;
}

static const char *fault_of(const Trial *trial) {
  const RunResult *fault = trial_result(trial, 0)->fault;
  return fault ? fault->outcome : "none";
}

TEST(the_clock_stands_still_until_ok) {
  Trial *trial = play_start(two_short_runs(), NULL, 1);
  ASSERT_CONTAINS(play_read(trial, 0), "G rover lockstep ;I 200.000 ");
  play_send(trial, 0, "a;");
  ck_assert_str_eq(play_read(trial, 0), "");
  play_send(trial, 0, "ok;");
  ck_assert_str_eq(play_read(trial, 0), "T 100 a- 50.008 0.000 0.0 0.180 ;");
}

TEST(a_bare_semicolon_ends_a_poll) {
  Trial *trial = play_start(two_short_runs(), NULL, 1);
  play_send(trial, 0, ";;;a;ok;");
  ASSERT_CONTAINS(play_read(trial, 0), " 0.120 ;");
}

TEST(latency_delays_a_reply_by_twice_its_value) {
  Trial *trial = start_with(true, 25);
  play_send(trial, 0, "a;ok;");
  ASSERT_CONTAINS(play_read(trial, 0), " 0.080 ;");
  trial_free(trial);
}

TEST_LOOP(a_drawing_never_reaches_a_poll, 2) {
  const char *rules = _i ? "2008" : "task";
  Trial *plain = play_start(two_short_runs(), rules, 1);
  Trial *drawing = play_start(two_short_runs(), rules, 1);
  play_send(plain, 0, "a;ok;");
  play_send(drawing, 0, "D label ff0000 1 2 hi ;a;D nonsense ;ok;");
  const char *expected = formatted("%s", play_read(plain, 0));
  ck_assert_str_eq(play_read(drawing, 0), expected);
}

TEST_LOOP(how_the_bytes_are_cut_makes_no_difference, 20) {
  static const char *const pieces[] = {"a;", "b;", "l;", "ar;", ";", "ok;", "D x ;"};
  Random random = random_seeded((uint64_t)_i, 0);
  Text script = {0};
  for (int i = 0; i < 200; i++)
    text_add(&script, pieces[random_between(&random, 0, COUNT_OF(pieces) - 1)]);
  Trial *whole = play_start(two_short_runs(), _i % 2 ? "2008" : "task", 1);
  Trial *cut = play_start(two_short_runs(), _i % 2 ? "2008" : "task", 1);
  play_send(whole, 0, script.data);
  for (size_t at = 0, length; at < script.length; at += length) {
    length = (size_t)random_between(&random, 1, 5);
    trial_receive(cut, 0, (Span){script.data + at, strnlen(script.data + at, length)});
  }
  const char *expected = formatted("%s", play_read(whole, 0));
  ck_assert_str_eq(play_read(cut, 0), expected);
  ck_assert(trial_ended(cut));
  text_free(&script);
}

TEST(real_time_has_no_greeting_a_pause_before_each_run_and_ignores_ok) {
  Trial *trial = start_with(false, 0);
  trial_advance(trial, 999);
  play_send(trial, 0, "a;");
  ck_assert_str_eq(play_read(trial, 0), "I 200.000 200.000 300 30.000 60.000 20.000 20.0 60.0 ;");
  trial_advance(trial, 1045);
  play_send(trial, 0, "ok;a;ok;");
  trial_advance(trial, 1100);
  ASSERT_CONTAINS(play_read(trial, 0), "T 100 a- 50.002 0.000 0.0 0.100 ;");
  trial_advance(trial, 2299);
  ASSERT_CONTAINS(play_read(trial, 0), "E 300 400 ;");
  ck_assert_int_eq(trial_next_step_ms(trial), 2300);
  trial_free(trial);
}

TEST(an_illegal_command_costs_the_remaining_runs_only) {
  Trial *trial = play_start(two_short_runs(), NULL, 1);
  play_send(trial, 0, "ok;ok;ok;ok;x\001y;ok;");
  const SeatResult *result = trial_result(trial, 0);
  ck_assert_str_eq(result->runs[0].outcome, "timeout");
  ck_assert_str_eq(result->runs[1].outcome, FAULT_ILLEGAL);
  ASSERT_CONTAINS(result->runs[1].reason, "illegal command \"x\\x01y\"");
  ck_assert_double_eq(result->score, 400 + WORST_SCORE);
  ASSERT_CONTAINS(play_read(trial, 0), ";! illegal illegal command");
}

TEST(a_hang_up_counts_only_once_the_replies_are_used_up) {
  Trial *trial = play_start(two_short_runs(), NULL, 1);
  play_send(trial, 0, repeated("ok;", 7));
  trial_hang_up(trial, 0);
  ck_assert_str_eq(trial_result(trial, 0)->runs[0].outcome, "timeout");
  ck_assert_str_eq(fault_of(trial), FAULT_DISCONNECTED);
}

TEST(a_fault_hands_the_other_seat_a_win) {
  Trial *trial = play_start(play_map("tictactoe/standard"), NULL, 1);
  trial_hang_up(trial, 0);
  ck_assert_double_eq(trial_result(trial, 0)->score, 2);
  ck_assert_double_eq(trial_result(trial, 1)->score, 0);
  ck_assert_str_eq(trial_result(trial, 1)->runs[0].outcome, OUTCOME_WALKOVER);
  ASSERT_CONTAINS(play_read(trial, 1), "E 0 0 ;");
}

static const char *fault_after(const char *bytes) {
  Trial *trial = play_start(two_short_runs(), NULL, 1);
  play_send(trial, 0, bytes);
  return fault_of(trial);
}

/* Each pass is just within the limit, then just past it. */
TEST_LOOP(what_a_bot_may_send_has_limits, 2) {
  const char *expected = _i ? FAULT_FLOOD : "none";
  const char *largest = formatted("D %*s;", MESSAGE_SIZE_LIMIT - 3, "x");
  ck_assert_str_eq(fault_after(formatted("%*s", MESSAGE_SIZE_LIMIT + _i, "")), expected);
  ck_assert_str_eq(fault_after(formatted("D %*s;", MESSAGE_SIZE_LIMIT - 3 + _i, "x")), expected);
  ck_assert_str_eq(fault_after(repeated("a;", REPLY_MESSAGE_LIMIT + _i)), expected);
  ck_assert_str_eq(fault_after(formatted("%s%s", repeated(largest, 16), _i ? ";" : "")), expected);
  const char *half = repeated(";", REPLY_MESSAGE_LIMIT / 2 + (_i ? 20 : 0));
  ck_assert_str_eq(fault_after(formatted("%sok;%sok;", half, half)), expected);

  Trial *trial = play_start(play_map("tictactoe/standard"), NULL, 1);
  play_send(trial, 1, repeated(";", 2 * REPLY_SIZE_LIMIT + _i));
  ck_assert(!trial_has_room(trial, 1));
  ck_assert(trial_ended(trial) == _i);
}

TEST(every_game_repeats_itself_from_the_same_seed) {
  for (const Game *const *game = games; *game; game++) {
    const Map *map = play_map(formatted("%s:%s:1", (*game)->name, (*game)->styles[0].name));
    const char *seen[2];
    for (int i = 0; i < 2; i++) {
      Trial *trial = play_start(map, NULL, 7);
      play_send(trial, 0, repeated("ok;", 100));
      seen[i] = formatted("%s", play_read(trial, 0));
    }
    ASSERT_CONTAINS(seen[0], formatted("G %s lockstep ;I ", (*game)->name));
    ck_assert(!strcmp(seen[0], seen[1]));
  }
}
