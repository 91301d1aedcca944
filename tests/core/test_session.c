/* Sessions on a clock that the test sets, with a game in which two seats move at once. */
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/net/session.h"
#include "tests/support/test.h"

#include <sys/socket.h>
#include <unistd.h>

enum { TICK_MS = 100, TICKS = 5, WORST = 9 };

/* Each seat says a number, and each `T` tells the last of both. A seat's score is its last. */
typedef struct Duel {
  Table *table;
  int64_t said[SEAT_LIMIT];
} Duel;

static void *open_duel(const void *map, const Rules *rules, uint64_t seed, Table *table) {
  (void)map, (void)rules, (void)seed;
  Duel *duel = NEW(Duel, 1);
  duel->table = table;
  return duel;
}

static void start_run(void *duel, int run) {
  (void)duel, (void)run;
}

static int64_t step(void *context) {
  Duel *duel = context;
  int64_t now = table_now(duel->table);
  bool legal = true;
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    for (Span command; table_next_command(duel->table, seat, &command);) {
      if (!span_integer(&(Span){command.data, command.length}, &duel->said[seat])) {
        table_reject(duel->table, seat, command, NULL);
        legal = false;
      }
    }
  }
  if (legal && now == TICKS * TICK_MS)
    table_end_run(duel->table, (RunResult[]){{.outcome = "done", .score = (double)duel->said[0]},
                                             {.outcome = "done", .score = (double)duel->said[1]}});
  for (int seat = 0; legal && now < TICKS * TICK_MS && seat < SEAT_LIMIT; seat++) {
    text_format(table_message(duel->table, seat), "T %d %d %d ", (int)now, (int)duel->said[0],
                (int)duel->said[1]);
    table_prompt(duel->table, seat);
  }
  return now + TICK_MS;
}

static const Game duel_game = {
    .name = "duel", .open = open_duel, .close = free, .start_run = start_run, .step = step};
static const Map duel_map = {.game = &duel_game,
                             .facts = {.runs = 1, .seats = 2, .worst_score = WORST}};

typedef struct Rig {
  EventLoop *loop;
  Trial *trial;
  Session *session; /* NULL once it has ended */
  int bots[SEAT_LIMIT];
  Activity activity[SEAT_LIMIT];
  Text events;
} Rig;

static void on_end(void *context, Trial *trial, Connection **connections, int64_t worst_delay_ms) {
  (void)trial, (void)connections, (void)worst_delay_ms;
  ((Rig *)context)->session = NULL;
}

static void note_event(void *context, const Trial *trial, const TrialEvent *event) {
  (void)trial;
  text_format(context, "%d %d %.*s\n", event->kind, event->seat, (int)event->text.length,
              event->text.length ? event->text.data : "");
}

static void settle(const Rig *rig) {
  for (int pass = 0; pass < 6; pass++)
    uv_run(event_loop_uv(rig->loop), UV_RUN_NOWAIT);
}

/* Times are in hours, so that the real time which a test takes makes no difference. */
static const double hour_s = 3600;

static void wait_hours(const Rig *rig, double hours) {
  event_loop_skip(rig->loop, hours * hour_s);
  settle(rig);
}

/* A reply may take an hour, and so does a tick in real time. */
static Rig *start_with_allowance(bool lockstep, double start_hours) {
  Rig *rig = keep(NEW(Rig, 1));
  rig->loop = event_loop_create();
  rig->trial = trial_create(
      &(TrialSetup){.map = &duel_map, .rules = keep(NEW(Rules, 1)), .lockstep = lockstep});
  trial_observe(rig->trial, note_event, &rig->events);
  Connection *connections[SEAT_LIMIT];
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    int ends[2];
    ck_assert(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    connections[seat] = connection_adopt(rig->loop, ends[0]);
    rig->bots[seat] = ends[1];
  }
  connection_allow_start(connections[1], start_hours * hour_s);
  Pace pace = {.speed = TICK_MS / 1000.0 / hour_s, .think_s = hour_s};
  rig->session = session_start(rig->loop, rig->trial, connections, pace, on_end, rig);
  settle(rig);
  return rig;
}

static Rig *start(bool lockstep) {
  return start_with_allowance(lockstep, 0);
}

static void write_bytes(const Rig *rig, int seat, const char *bytes) {
  ck_assert_int_eq(write(rig->bots[seat], bytes, strlen(bytes)), (ssize_t)strlen(bytes));
}

static void say(const Rig *rig, int seat, const char *bytes) {
  write_bytes(rig, seat, bytes);
  settle(rig);
}

static const char *hear(const Rig *rig, int seat) {
  char block[4096];
  ssize_t length = recv(rig->bots[seat], block, sizeof block, MSG_DONTWAIT);
  return formatted("%.*s", length > 0 ? (int)length : 0, block);
}

static const char *outcome(const Rig *rig, int seat) {
  return rig->session ? "playing" : trial_result(rig->trial, seat)->runs[0].outcome;
}

/* Gives all that happened. */
static const char *finish(Rig *rig) {
  if (rig->session)
    session_abort(rig->session);
  close(rig->bots[0]);
  close(rig->bots[1]);
  trial_free(rig->trial);
  event_loop_free(rig->loop);
  return keep(rig->events.data);
}

TEST_LOOP(neither_seat_hears_anything_until_both_have_replied, 2) {
  Rig *rig = start(true);
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    ck_assert_str_eq(hear(rig, seat), "G duel lockstep ;T 0 0 0 ;");
  say(rig, _i, _i ? "2;ok;" : "1;ok;");
  ck_assert_str_eq(formatted("%s%s", hear(rig, 0), hear(rig, 1)), "");
  say(rig, !_i, _i ? "1;ok;" : "2;ok;");
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    ck_assert_str_eq(hear(rig, seat), "T 100 1 2 ;");
  finish(rig);
}

static const char *events_when_cut(uint64_t seed) {
  Span replies[] = {span_of("1;ok;D x ;3;ok;ok;5;ok;7;ok;"), span_of("2;ok;ok;4;;6;ok;8;ok;ok;")};
  Random random = random_seeded(seed, 0);
  Rig *rig = start(true);
  while (replies[0].length || replies[1].length) {
    int seat = random_between(&random, 0, 1);
    int length = random_between(&random, 0, (int)replies[seat].length);
    if (length)
      say(rig, seat, formatted("%.*s", length, replies[seat].data));
    replies[seat] = (Span){replies[seat].data + length, replies[seat].length - (size_t)length};
  }
  ck_assert_str_eq(outcome(rig, 1), "done");
  return finish(rig);
}

TEST_LOOP(the_order_in_which_replies_arrive_makes_no_difference, 20) {
  const char *first = events_when_cut(100);
  ck_assert_str_eq(events_when_cut((uint64_t)_i), first);
}

TEST_LOOP(a_slow_seat_never_makes_the_other_too_slow, 2) {
  Rig *rig = start(true);
  say(rig, !_i, "1;ok;");
  wait_hours(rig, 0.9);
  ck_assert_str_eq(outcome(rig, _i), "playing");
  wait_hours(rig, 0.2);
  ck_assert_str_eq(outcome(rig, _i), FAULT_TOO_SLOW);
  ck_assert_str_eq(outcome(rig, !_i), OUTCOME_WALKOVER);
  finish(rig);
}

TEST_LOOP(where_both_are_at_fault_neither_wins, 2) {
  Rig *rig = start(true);
  for (int seat = 0; seat < SEAT_LIMIT; seat++)
    say(rig, seat, _i ? "x;ok;" : "1;");
  wait_hours(rig, 1.1);
  for (int seat = 0; seat < SEAT_LIMIT; seat++) {
    ck_assert_str_eq(outcome(rig, seat), _i ? FAULT_ILLEGAL : FAULT_TOO_SLOW);
    ck_assert_double_eq(trial_result(rig->trial, seat)->score, WORST);
  }
  finish(rig);
}

TEST_LOOP(a_seat_that_leaves_wins_nothing_by_the_other_leaving_first, 4) {
  Rig *rig = start(true);
  int first = _i % 2;
  shutdown(rig->bots[first], SHUT_WR);
  settle(rig);
  ck_assert_str_eq(outcome(rig, first), "playing");
  if (_i < 2)
    shutdown(rig->bots[!first], SHUT_WR);
  else
    write_bytes(rig, !first, "1;ok;");
  settle(rig);
  ck_assert_str_eq(outcome(rig, first), FAULT_DISCONNECTED);
  ck_assert_str_eq(outcome(rig, !first), _i < 2 ? FAULT_DISCONNECTED : OUTCOME_WALKOVER);
  finish(rig);
}

TEST(a_reply_that_came_while_the_server_was_stalled_is_in_time) {
  Rig *rig = start(true);
  write_bytes(rig, 0, "ok;");
  write_bytes(rig, 1, "ok;");
  wait_hours(rig, 50);
  ck_assert_str_eq(outcome(rig, 0), "playing");
  ASSERT_CONTAINS(hear(rig, 1), "T 100 ");
  finish(rig);
}

TEST_LOOP(in_real_time_a_silent_seat_holds_nobody_up, 2) {
  Rig *rig = start(false);
  hear(rig, _i);
  say(rig, _i, "7;");
  ck_assert_str_eq(hear(rig, _i), "");
  wait_hours(rig, 1);
  ck_assert_str_eq(hear(rig, _i), _i ? "T 100 0 7 ;" : "T 100 7 0 ;");
  for (int tick = 1; tick < TICKS; tick++)
    wait_hours(rig, 1);
  ck_assert_str_eq(outcome(rig, !_i), "done");
  finish(rig);
}

/* Were the server to catch up in a burst, the run would be over before any reply could count. */
TEST(a_stalled_server_does_not_rush_the_trial_afterwards) {
  Rig *rig = start(false);
  hear(rig, 0);
  wait_hours(rig, 50);
  ck_assert_str_eq(hear(rig, 0), "T 100 0 0 ;");
  say(rig, 0, "3;");
  wait_hours(rig, 1);
  ck_assert_str_eq(hear(rig, 0), "T 200 3 0 ;");
  finish(rig);
}

TEST(only_the_first_reply_gets_the_allowance_for_starting) {
  Rig *rig = start_with_allowance(true, 5);
  say(rig, 0, "ok;ok;");
  wait_hours(rig, 5.9);
  say(rig, 1, "ok;");
  ck_assert_str_eq(outcome(rig, 1), "playing");
  wait_hours(rig, 1.1);
  ck_assert_str_eq(outcome(rig, 1), FAULT_TOO_SLOW);
  finish(rig);
}

TEST_LOOP(in_real_time_the_clock_waits_for_a_bot_that_is_starting, 2) {
  Rig *rig = start_with_allowance(false, 5);
  hear(rig, 0);
  wait_hours(rig, 4);
  if (_i)
    say(rig, 1, "2;");
  else
    wait_hours(rig, 1.1);
  ck_assert_str_eq(hear(rig, 0), "");
  wait_hours(rig, 1);
  ck_assert_str_eq(hear(rig, 0), _i ? "T 100 0 2 ;" : "T 100 0 0 ;");
  finish(rig);
}

static Activity meter(void *context, int seat) {
  return ((const Rig *)context)->activity[seat];
}

static Rig *start_metered(void) {
  Rig *rig = start(true);
  session_meter_bots(rig->session, meter);
  say(rig, 0, "ok;ok;");
  say(rig, 1, "ok;");
  return rig;
}

TEST(a_metered_bot_is_held_to_its_cpu_time_however_long_it_waits_for_a_core) {
  Rig *rig = start_metered();
  rig->activity[1] = (Activity){.cpu_s = 5 * hour_s, .busy = true};
  for (int look = 0; look < 10; look++, rig->activity[1].cpu_s += 0.1 * hour_s)
    wait_hours(rig, 50);
  ck_assert_str_eq(outcome(rig, 1), "playing");
  rig->activity[1].cpu_s += 0.1 * hour_s;
  wait_hours(rig, 1);
  ck_assert_str_eq(outcome(rig, 1), FAULT_TOO_SLOW);
  ASSERT_CONTAINS(hear(rig, 1), "of CPU time");
  finish(rig);
}

TEST(a_metered_bot_that_only_sleeps_meets_the_backstop) {
  Rig *rig = start_metered();
  double period_s = allowance_begin(hour_s, 0).period_s;
  int looks = 0;
  for (; rig->session; looks++)
    wait_hours(rig, 1);
  ck_assert_double_eq_tol(looks * period_s, 2 * hour_s + 5, 1);
  ASSERT_CONTAINS(hear(rig, 1), "s of waiting");
  finish(rig);
}
