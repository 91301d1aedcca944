#include "common/base/alloc.h"
#include "tests/lander/cases.h"
#include "tests/support/test.h"

static const char *const FLIGHTS[] = {"ep2-1", "ep2-2", "ep2-3", "ep2-4", "ep2-5"};
static const int FUEL_LEFT[] = {145, 268, 461, 492, 657};

static Trial *start_case(const char *name) {
  const char *path = paths_matching(formatted(CODINGAME "%s-*.txt", name))[0];
  Trial *trial = play_start(imported_map(contents_of(path)), NULL, 1);
  play_read(trial, 0);
  return trial;
}

static void read_integers(Span line, int64_t *numbers, size_t count) {
  for (size_t i = 0; i < count; i++)
    ck_assert(span_integer(&line, &numbers[i]));
}

/* Gives x, y, the speeds, fuel, tilt and power after the turn. */
static void play_turn(Trial *trial, int64_t tilt, int64_t power, int64_t *state) {
  play_send(trial, 0, formatted("set %d %d;ok;", (int)tilt, (int)power));
  Span message = span_of(play_read(trial, 0));
  span_word(&message);
  span_word(&message);
  read_integers(message, state, 7);
}

static int repeat_flight(int flight) {
  Trial *trial = start_case(FLIGHTS[flight]);
  Span trace = span_of(contents_of(formatted(CODINGAME "traces/%s.trace", FLIGHTS[flight])));
  int in_flight = 0;
  for (Span line; span_line(&trace, &line);) {
    int64_t row[9], state[7];
    if (!line.length || line.data[0] == '#')
      continue;
    read_integers(line, row, COUNT_OF(row));
    play_turn(trial, row[1], row[2], state);
    /* The touchdown's x was cut short, not rounded. */
    ck_assert_int_le(llabs(state[0] - row[3]), trial_ended(trial));
    const int64_t recorded[] = {state[0], row[4], row[5], row[6], state[4], row[7], row[8]};
    ck_assert_msg(!memcmp(state, recorded, sizeof state), "turn %d differs", (int)row[0]);
    in_flight += !trial_ended(trial);
  }
  ck_assert_str_eq(only_run(trial)->outcome, "landed");
  ck_assert_double_eq(run_detail(only_run(trial), "fuel_left"), FUEL_LEFT[flight]);
  return in_flight;
}

static int repeat_samples(void) {
  Trial *trial = start_case("ep2-1");
  Span samples = span_of(contents_of(CODINGAME "traces/ep2-1-probe.samples"));
  int turn = 0, matched = 0;
  for (Span line; span_line(&samples, &line);) {
    int64_t row[8], state[7] = {0};
    if (!line.length || line.data[0] == '#')
      continue;
    read_integers(line, row, COUNT_OF(row));
    for (; turn < row[0]; turn++)
      play_turn(trial, turn < 5 ? -30 : turn < 10 ? 45 : 0, turn >= 5 && turn < 10 ? 2 : 4, state);
    ck_assert_msg(!memcmp(state, row + 1, sizeof state), "turn %d differs", turn);
    matched++;
  }
  return matched;
}

TEST_NEEDING(every_recorded_state_repeats, 1, SHARED) {
  int states = repeat_samples();
  for (int flight = 0; flight < (int)COUNT_OF(FLIGHTS); flight++)
    states += repeat_flight(flight);
  ck_assert_int_eq(states, 469);
}

static const char *outcome_of(const char *state, const char *commands) {
  Trial *trial = play_start(imported_map(formatted("2\n0 100\n6999 100\n%s\n", state)), NULL, 1);
  play_send(trial, 0, commands);
  return trial_ended(trial) ? only_run(trial)->outcome : "flying";
}

TEST(speeds_are_judged_rounded) {
  ck_assert_str_eq(outcome_of("3000 120 20 -40 50 0 3", "set 0 4;ok;"), "landed");
  /* The falls end at -40.42 and -40.71 m/s. */
  ck_assert_str_eq(outcome_of("3000 160 0 -39 50 0 3", "set 0 3;ok;ok;"), "landed");
  ck_assert_str_eq(outcome_of("3000 120 0 -40 50 0 3", "set 0 3;ok;"), "too_fast");
  /* These end at 20.49 and 20.56 m/s sideways. */
  ck_assert_str_eq(outcome_of("3000 140 20 -30 50 0 4", "set -7 4;ok;set 0 4;ok;"), "landed");
  ck_assert_str_eq(outcome_of("3000 140 20 -30 50 0 4", "set -8 4;ok;set 0 4;ok;"), "too_fast");
}

TEST(the_rest_of_the_landing_rule) {
  ck_assert_str_eq(outcome_of("3000 120 0 -30 50 0 4", "set 1 4;ok;"), "tilted");
  /* y = 99.64 is not yet ground; y = 99.14 is. */
  ck_assert_str_eq(outcome_of("3000 130 0 -30 50 0 3", "set 0 3;ok;"), "flying");
  ck_assert_str_eq(outcome_of("3000 130 0 -30 50 0 2", "set 0 2;ok;"), "landed");
  ck_assert_str_eq(outcome_of("3000 2990 0 20 50 0 0", "ok;"), "lost");
  ck_assert_str_eq(outcome_of("5 2000 -10 0 50 0 0", "ok;"), "lost");
  ck_assert_str_eq(outcome_of("3000 2000 0 0 50 0 0", "set 0 5;ok;"), FAULT_ILLEGAL);
  ck_assert_str_eq(outcome_of("3000 2000 0 0 50 0 0", "set 91 0;ok;"), FAULT_ILLEGAL);
  ck_assert_str_eq(outcome_of("3000 2000 0 0 50 0 0", "set 0.5 0;ok;"), FAULT_ILLEGAL);
}

TEST(the_last_litre_gives_full_power) {
  Trial *trial = play_start(imported_map("2\n0 100\n6999 100\n3000 2000 0 0 1 0 4\n"), NULL, 1);
  play_read(trial, 0);
  play_send(trial, 0, "set 0 4;ok;ok;");
  ck_assert_str_eq(play_read(trial, 0),
                   "T 1000 3000 2000 0 0 0 0 4 0 4 0 ;T 2000 3000 1999 0 -3 0 0 0 0 4 0 ;");
}

static const char *import_error(const char *text) {
  Error error = {""};
  Text source = {0};
  map_import(game_importer("codingame", &error), (ImportSource){.text = span_of(text)}, NULL,
             &source, &error);
  text_free(&source);
  return formatted("%s", error.message);
}

TEST(imports_name_the_wrong_line) {
  ASSERT_CONTAINS(import_error(""), "before the number of ground points");
  ASSERT_CONTAINS(import_error("1\n"), "line 1: the number of ground points");
  ASSERT_CONTAINS(import_error("2001\n"), "from 2 to 2000");
  ASSERT_CONTAINS(import_error("2\n0 1\n5 x\n"), "line 3: expected a ground point");
  ASSERT_CONTAINS(import_error("2\n0 1\n5 1\n"), "before the first state");
  ASSERT_CONTAINS(import_error("2\n0 1\n5 1\n1 2 3\n"), "ends within the first state");
  ASSERT_CONTAINS(import_error(OWN_CASE "7\n"), "line 9");
}

TEST_LOOP(a_test_case_is_a_stream_of_numbers, 5) {
  static const char *const cases[] = {
      "# mine\r\n 2\r\n\r\n0\t100.0\r\n6999 100 \r\n30 900 0 0 5 0 0",
      "2 0 100 6999 100 30 900 0 0 5 0 0", "2\n0\n100\n6999\n100\n30\n900\n0\n0\n5\n0\n0\n",
      "2 # points\n0 100 6999\n100 30 900 0 0 5 0 0 # the state",
      "7000 3000 3.711 1.0 1.0 1 0 4 -90 90\n2\n0 100\n6999 100\n30 900 0 0 5 0 0\n"};
  const Map *loose = imported_map(cases[_i]);
  const Map *clean = imported_map("2\n0 100\n6999 100\n30 900 0 0 5 0 0\n");
  ck_assert_str_eq(text_string(&loose->source), text_string(&clean->source));
}

typedef struct Relay {
  const Dialect *dialect;
  void *state;
  Trial *trial;
  Text lines, commands;
  Error error;
} Relay;

static Relay relay_open(const Map *map) {
  Relay relay = {.trial = play_start(map, NULL, 1)};
  relay.dialect = game_dialect("codingame", &relay.error);
  relay.state = keep(alloc_zeroed(1, relay.dialect->state_size));
  return relay;
}

static bool relay_message(Relay *relay, Span *messages) {
  Span message;
  ck_assert(span_cut(messages, ';', &message));
  return relay->dialect->to_bot(relay->state, message, &relay->lines, &relay->commands,
                                &relay->error);
}

static bool relay_line(Relay *relay, const char *line) {
  return relay->dialect->from_bot(relay->state, span_of(line), &relay->commands, &relay->error);
}

TEST(the_dialect_speaks_as_the_puzzle_does) {
  Relay relay = relay_open(imported_map(OWN_CASE));
  Span messages = span_of(play_read(relay.trial, 0));
  ck_assert(relay_message(&relay, &messages) && relay_message(&relay, &messages));
  ck_assert_str_eq(text_string(&relay.lines), OWN_CASE);
  ck_assert(relay_message(&relay, &messages) && relay_line(&relay, "-20 3"));
  ck_assert_str_eq(text_string(&relay.commands), "set -20 3;ok;");

  play_send(relay.trial, 0, text_string(&relay.commands));
  messages = span_of(play_read(relay.trial, 0));
  ck_assert(relay_message(&relay, &messages));
  ck_assert_str_eq(text_string(&relay.lines), OWN_CASE "5570 2599 -30 -3 899 -15 1\n");
  ck_assert(!relay_line(&relay, "thinking..."));
  ASSERT_CONTAINS(relay.error.message, "rotate power");
  text_free(&relay.lines);
  text_free(&relay.commands);
}

TEST(the_dialect_refuses_other_maps) {
  Relay relay = relay_open(play_map("lander:plains:1"));
  Span messages = span_of(play_read(relay.trial, 0));
  ck_assert(relay_message(&relay, &messages) && !relay_message(&relay, &messages));
  ASSERT_CONTAINS(relay.error.message, "map import --from codingame");
}
