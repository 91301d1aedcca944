#include "client/bots/lander/executor.h"
#include "client/runtime/player.h"
#include "common/base/alloc.h"
#include "common/base/random.h"
#include "server/games/lander/map.h"
#include "tests/lander/hard_cases.h"
#include "tests/support/test.h"

static const RunResult *fly(const Map *map, const char *strategy, uint64_t seed) {
  return only_run(play_strategy(map, strategy, NULL, seed));
}

TEST_NEEDING(the_champion_beats_the_best_published_fuel, 1, SHARED) {
  const char *const *paths = paths_matching(CODINGAME "ep*.txt");
  double episode_two = 0;
  for (; *paths; paths++) {
    const RunResult *run = fly(imported_map(contents_of(*paths)), "champion", 1);
    ck_assert_msg(run->success, "%s: %s", *paths, run->outcome);
    if (strstr(*paths, "ep1-"))
      ck_assert_double_ge(run_detail(run, "fuel_left"), 325);
    episode_two += strstr(*paths, "ep2-") ? run_detail(run, "fuel_left") : 0;
  }
  ck_assert_double_ge(episode_two, 2503);
}

TEST(the_powered_descent_is_within_a_hundredth_of_its_optimum) {
  const RunResult *run = fly(play_map("maps/lander/powered-descent.json"), "champion", 1);
  ck_assert(run->success);
  ck_assert_double_eq_tol(run->score, 390.4, 3.9);
}

TEST(the_champion_lands_every_shipped_map) {
  for (const char *const *path = paths_matching("maps/lander/*.json"); *path; path++)
    ck_assert_msg(fly(play_map(*path), "champion", 2)->success, "%s", *path);
}

TEST_LOOP(the_champion_lands_generated_maps, 10) {
  const Map *map = play_map(formatted("lander:%s:%d", lander_styles[_i % 5].name, 900 + _i));
  ck_assert_str_eq(fly(map, "champion", _i)->outcome, "landed");
}

TEST(a_lockstep_flight_repeats) {
  const Map *map = play_map("lander:mountains:7");
  double score = fly(map, "champion", 3)->score;
  ck_assert(score == fly(map, "champion", 3)->score && score != fly(map, "champion", 4)->score);
}

TEST_LOOP(soonest_keeps_to_the_closed_form, COUNT_OF(FLAT_CASES)) {
  double share = share_of_closed_form(&FLAT_CASES[_i], "soonest");
  ck_assert_double_eq_tol(share, 1, 0.03);
  ck_assert_double_le(share_of_closed_form(&FLAT_CASES[_i], "champion"), share);
}

TEST(soonest_allows_for_slow_turns_wind_and_a_round_planet) {
  for (int seed = 1; seed <= 30; seed++)
    ck_assert(fly(play_map(formatted("lander:flats:%d", seed)), "soonest", seed)->success);
  ck_assert(fly(play_map("maps/lander/marble.json"), "soonest", 1)->success);
}

TEST_LOOP(late_replies_do_not_spoil_a_landing, 3) {
  const Map *maps[] = {imported_map(OWN_CASE), play_map("lander:plains:2"),
                       play_map("lander:flats:2")};
  Bout bout = {.setup = {.map = maps[_i],
                         .seed = 1,
                         .lockstep = true,
                         .latency_ms = _i ? 160 : 1100,
                         .labels = {_i == 2 ? "soonest" : "champion"}},
               .drawing = true};
  ck_assert_str_eq(only_run(play_bout(&bout))->outcome, "landed");
}

static const char *outcome_at_latency(const Map *map, int64_t latency_ms) {
  Bout bout = {.setup = {.map = map,
                         .seed = 1,
                         .lockstep = true,
                         .latency_ms = latency_ms,
                         .labels = {"champion"}}};
  return only_run(play_bout(&bout))->outcome;
}

TEST_LOOP(replies_may_come_later_than_a_plan_is_long, 6) {
  const char *name =
      _i < 5 ? formatted("lander:%s:3", lander_styles[_i].name) : "lander/first-landing";
  ck_assert_str_eq(outcome_at_latency(play_map(name), 2000), "landed");
}

TEST_LOOP(an_engine_of_hundreds_of_times_the_weight_lands, 5) {
  const Map *usual = play_map(formatted("lander:%s:4", lander_styles[_i].name));
  const Map *map = with_strong_engine(usual, 300 + 50 * _i, 3L * _i);
  ck_assert_str_eq(outcome_at_latency(map, _i == 1 ? 150 : 0), "landed");
}

/* On this flight the plan looks broken a metre above the pad. */
TEST(the_champion_does_not_hop_over_the_pad) {
  ck_assert_int_lt(fly(play_map("lander:plains:7003"), "champion", 7003)->time_ms, 35000);
}

static void listen_in(void *executor, const Trial *trial, const TrialEvent *event) {
  (void)trial;
  Link link = {.behind = true};
  Error error;
  if (event->kind == TRIAL_SENT)
    ck_assert(lander_executor_receive(executor, (Span){event->text.data, event->text.length - 1},
                                      &link, &error));
}

TEST(the_hidden_physics_is_found) {
  const Map *map = play_map_json(
      "{'game': 'lander', 'gravity': 3, 'ground': [[0, 0], [3000, 0]], 'wind': {'speed': -9},"
      "'rocket': {'dry_mass': 700, 'fuel': 300, 'fuel_mass': 1, 'thrust': 6000, 'fuel_flow': 5,"
      "'turn_rate': 33, 'turn_lag': 0.2, 'power_rate': 2, 'drag': 0.4},"
      "'start': {'x': 500, 'y': 800, 'vx': 40}}");
  LanderExecutor executor = {0};
  play_bout(&(Bout){.setup = {.map = map, .lockstep = true, .labels = {"champion"}},
                    .observer = listen_in,
                    .context = &executor});
  const LanderPhysics *found = &executor.estimator.physics;
  ck_assert_double_eq_tol(lander_full_push(found, 300), 6, 0.005);
  ck_assert_double_eq_tol(lander_full_push(found, 0), 6000 / 700.0, 0.02);
  ck_assert_double_eq_tol(found->fuel_flow, 5, 0.001);
  ck_assert_double_eq_tol(found->turn_rate, 33, 0.01);
  ck_assert_double_eq_tol(found->turn_lag, 0.2, 0.005);
  ck_assert_double_eq_tol(found->power_rate, 2, 0.01);
  ck_assert_double_eq_tol(found->drag, 4e-4, 2e-6);
  ck_assert_double_eq_tol(found->wind, -9, 0.2);
  lander_executor_free(&executor);
}

/* Replaces about `count` of the tokens with extreme ones. */
static void garble(const char *clean, int count, Random *random, Text *out) {
  static const char *const EXTREMES[] = {"0",    "-1",  "1",   "1e12", "-1e12", "1e-12",
                                         "2000", "180", "nan", "1e6",  "0.01",  ""};
  Span rest = span_of(clean);
  for (Span word; (word = span_word(&rest)).length; text_add_char(out, ' ')) {
    bool replaced =
        random_between(random, 0, (int)strlen(clean) / 4) < count && word.data[0] != ';';
    text_add_span(out, replaced
                           ? span_of(EXTREMES[random_between(random, 0, COUNT_OF(EXTREMES) - 1)])
                           : word);
  }
}

TEST_LOOP(bots_survive_nonsense, 6) {
  static const char *const MAPS[] = {"first-landing", "marble", "whole-numbers"};
  Trial *trial = play_start(play_map(formatted("maps/lander/%s.json", MAPS[_i % 3])), NULL, 1);
  play_send(trial, 0, "set 20 1;ok;ok;ok;ok;ok;");
  const char *clean = formatted("%s", play_read(trial, 0));
  Random random = random_seeded(_i, 0);
  int refusals = 0, rounds = _i < 3 ? 12 : 200;
  for (int round = 0; round < rounds; round++) {
    Text bytes = {0};
    garble(clean, round % 4, &random, &bytes);
    Player player = {.strategy_name = _i < 3 ? "champion" : "soonest", .link.drawing = true};
    Error error = {""};
    bool accepted = player_receive(&player, text_span(&bytes), &error);
    ck_assert(accepted || (error.message[0] && round % 4));
    ck_assert(!strstr(text_string(&player.link.out), "nan"));
    refusals += !accepted;
    player_free(&player);
    text_free(&bytes);
  }
  ck_assert_int_gt(refusals, 0);
}
