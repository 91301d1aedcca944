#include "client/runtime/player.h"
#include "common/base/random.h"
#include "common/models/rally/tracker.h"
#include "tests/rally_bots/cheap.h"
#include "tests/rally_bots/race.h"
#include "tests/support/shell.h"
#include "tests/support/test.h"

static const char *const STYLES[] = {"open", "craters", "gates", "crossing"};
static const Entrant CHAMPION = {"champion", 1.0 / 16, NULL};
static const Entrant RACER = {"racer", 0.25, NULL};

static Bout bout_on(int style, int64_t latency_ms) {
  const Map *map = play_map(formatted("rally:%s:3", STYLES[style % COUNT_OF(STYLES)]));
  return (Bout){.setup = {.map = map, .seed = 1, .latency_ms = latency_ms}};
}

static void assert_wins(Finish finish) {
  ck_assert_msg(finish.verdict == RALLY_WIN && !finish.timed_out, "lead %.0f m", finish.lead_m);
}

TEST_LOOP(each_rung_beats_the_one_below, COUNT_OF(STYLES)) {
  assert_wins(race_between(bout_on(_i, 0), RACER, (Entrant){"novice", 1, NULL}, _i % 2));
  assert_wins(race_between(bout_on(_i, 0), CHAMPION, RACER, _i % 2));
}

TEST_LOOP(champion_wins_with_a_latency_that_it_is_not_told, 2) {
  assert_wins(race_between(bout_on(0, _i ? 200 : 50), CHAMPION, RACER, 0));
}

TEST_LOOP(champion_beats_the_cheap_strategies, COUNT_OF(CHEAP_STRATEGIES)) {
  const Strategy *cheap = &CHEAP_STRATEGIES[_i];
  /* The last is `champion` itself until it leads. */
  Entrant champion = {"champion", _i + 1 == COUNT_OF(CHEAP_STRATEGIES) ? 0.25 : CHAMPION.effort,
                      NULL};
  assert_wins(race_between(bout_on(0, 0), champion, (Entrant){cheap->name, 0.01, cheap}, 0));
}

TEST(a_race_repeats_and_effort_changes_it) {
  double lead_m = race_between(bout_on(0, 0), CHAMPION, RACER, 0).lead_m;
  ck_assert_double_eq(race_between(bout_on(0, 0), CHAMPION, RACER, 0).lead_m, lead_m);
  ck_assert_double_ne(
      race_between(bout_on(0, 0), (Entrant){"champion", 0.03, NULL}, RACER, 0).lead_m, lead_m);
}

typedef struct Watcher {
  RallyMessage message;
  RallyTracker tracker;
} Watcher;

static void watch(void *context, const Trial *trial, const TrialEvent *event) {
  (void)trial;
  Watcher *watcher = context;
  if (event->seat || (event->kind != TRIAL_SENT && event->kind != TRIAL_RECEIVED))
    return;
  Span text = {event->text.data, event->text.length - 1};
  Error error;
  RoverControls controls[RALLY_TEAM_SIZE];
  if (event->kind == TRIAL_SENT && rally_message_parse(&watcher->message, text, &error)) {
    rally_tracker_receive(&watcher->tracker, &watcher->message);
  } else if (event->kind == TRIAL_RECEIVED && rally_parse_drive(text, controls)) {
    RallyRace outlook = rally_tracker_outlook(&watcher->tracker);
    Text reply = {0};
    rally_tracker_drive(&watcher->tracker, &outlook, controls, &reply);
    text_free(&reply);
  }
}

TEST_LOOP(the_tracker_finds_the_vehicle_and_the_latency, 4) {
  const int latencies_ms[] = {0, 20, 50, 100};
  Watcher *watcher = keep(NEW(Watcher, 1));
  Bout bout = bout_on(_i, latencies_ms[_i]);
  bout.observer = watch;
  bout.context = watcher;
  race_between(bout, CHAMPION, RACER, 0);
  const RoverVehicle *truth = &((const RallyMap *)bout.setup.map->data)->course.vehicle;
  const RoverVehicle *found = &watcher->tracker.course.vehicle;
  ck_assert_double_eq_tol(found->accel / truth->accel, 1, 0.01);
  ck_assert_double_eq_tol(found->brake / truth->brake, 1, 0.01);
  ck_assert_double_eq_tol(found->rot_accel / truth->rot_accel, 1, 0.02);
  ck_assert_int_eq(rally_tracker_outlook(&watcher->tracker).time_ms - watcher->tracker.race.time_ms,
                   2 * latencies_ms[_i] + ROVER_STEP_MS);
}

static double absurd(Random *random) {
  const double values[] = {0, 0, 0.001, 1, 3, 20, 20, 60, 200, 5000, 1e6, 1e9};
  return values[random_between(random, 0, COUNT_OF(values) - 1)];
}

static void add_absurd(Text *text, Random *random, const char *kinds) {
  for (; *kinds; kinds++)
    text_format(text, *kinds == 'i' ? " %.0f" : " %f",
                absurd(random) * (*kinds == 's' && random_next(random) % 2 ? -1 : 1));
}

TEST_LOOP(absurd_telemetry_gets_legal_commands, 30) {
  const char *const names[] = {"champion", "racer", "novice"};
  enum { PROMPTS = 20 };
  Random random = random_seeded((uint64_t)_i, 0);
  Text text = {0};
  text_add(&text, "G rally lockstep ; I");
  add_absurd(&text, &random, "fiifffff");
  for (int i = 0; i < 2 + _i; i++) {
    text_add(&text, i < 2 ? " p" : i % 2 ? " b" : " c");
    add_absurd(&text, &random, i < 2 ? "ss" : "ssf");
  }
  for (int i = 0; i < PROMPTS; i++) {
    text_format(&text, " ; T %.0f", i % 7 == 6 ? absurd(&random) : 100.0 * i);
    for (int rover = 0; rover < RALLY_ROVERS; rover++) {
      text_format(&text, " r %c%c", "ab-"[random_between(&random, 0, 2)],
                  "Ll-rR"[random_between(&random, 0, 4)]);
      add_absurd(&text, &random, "ss");
      text_format(&text, " %d", random_between(&random, -180, 180));
      add_absurd(&text, &random, "f");
      text_format(&text, " %d", random_between(&random, 0, 1));
      add_absurd(&text, &random, "ii");
    }
  }
  text_add(&text, " ;");
  Player player = {.strategy_name = names[_i % 3], .link = {.effort = 0.05}};
  Error error;
  ck_assert_msg(player_receive(&player, text_span(&text), &error), "%s", error.message);
  int replies = 0;
  RoverControls controls[RALLY_TEAM_SIZE];
  Span rest = text_span(&player.link.out);
  for (Span command; span_cut(&rest, ';', &command);)
    replies += rally_parse_drive(command, controls);
  ck_assert_int_eq(replies, PROMPTS);
  player_free(&player);
  text_free(&text);
}

TEST(effort_is_an_option) {
  Finished match = shell_run(
      "syrtis match --lockstep --bot 'light=syrtis-bot --effort 0.02' --bot novice rally:open:3");
  ck_assert_int_eq(match.status, 0);
  ASSERT_CONTAINS(match.out, "win against novice");
  Finished refused = shell_run("syrtis-bot --effort 0 localhost 1");
  ck_assert_int_eq(refused.status, 2);
  ASSERT_CONTAINS(refused.err, "--effort");
}
