#include "common/base/alloc.h"
#include "server/games/games.h"
#include "server/library/reply_delay.h"
#include "tests/library/support.h"

enum { HORIZON = 10, COLUMN_ROOM = 40 };

typedef struct Forecast {
  const char *map, *x, *y;
  int poll_ms;
  int warm_up;      /* steps of varied actions, from which the model learns */
  double tolerance; /* in the game's unit of length */
} Forecast;

static const Forecast forecasts[] = {
    {"lander:plains:2", "x", "y", 100, 40, 0.05},    {"lander:orbit:1", "x", "y", 100, 40, 0.05},
    {"rover:open:2", "x", "y", 10, 60, 0.1},         {"rally:open:1", "x0", "y0", 10, 80, 0.1},
    {"platformer:tower:1", "x", "y", 40, 150, 1e-9},
};

TEST_LOOP(a_plan_ends_where_it_was_predicted_to, COUNT_OF(forecasts)) {
  const Forecast *forecast = &forecasts[_i];
  Twins twins;
  twins_start(&twins, forecast->map, NULL, 1);
  const SyrtisGame *game = twins.game;
  Random random = random_seeded(1, 0);
  double actions[ACTION_ROOM] = {0}, plan[(HORIZON + 1) * SYRTIS_ACTION_LIMIT];
  for (int step = 0; step < forecast->warm_up; step++) {
    vary_actions(game, &random, actions, 1);
    ck_assert(twins_step(&twins, actions));
  }
  size_t size = (size_t)game->action_size;
  for (size_t step = 0; step < HORIZON; step++) {
    vary_actions(game, &random, actions, 1);
    memcpy(plan + step * size, actions, size * sizeof *actions);
  }
  double start[COLUMN_ROOM], predicted[COLUMN_ROOM], reached[COLUMN_ROOM];
  ck_assert(syrtis_model_roll_out(twins.models[0], plan, 1, 0, false, start, NULL));
  ck_assert(syrtis_model_roll_out(twins.models[0], plan, 1, HORIZON, false, predicted, NULL));
  for (size_t step = 0; step < HORIZON; step++) {
    memcpy(actions, plan + step * size, size * sizeof *actions);
    ck_assert(twins_step(&twins, actions));
  }
  ck_assert(syrtis_model_roll_out(twins.models[0], plan, 1, 0, false, reached, NULL));
  size_t x = name_index(game->columns, forecast->x), y = name_index(game->columns, forecast->y);
  ck_assert_double_eq(predicted[1], reached[1]);
  ck_assert_double_eq_tol(predicted[x], reached[x], forecast->tolerance);
  ck_assert_double_eq_tol(predicted[y], reached[y], forecast->tolerance);
  ck_assert_double_gt(fabs(start[x] - reached[x]) + fabs(start[y] - reached[y]), 0.5);
  twins_free(&twins);
}

static void answer_prompt(Trial *trial, SyrtisModel *model, const double *action) {
  play_send(trial, 0, syrtis_model_reply(model, action, NULL));
  if (syrtis_model_game(model)->seats > 1)
    play_send(trial, 1, "ok;");
  hear(trial, 0, model);
}

/* The actions vary from the very first, so several replies are on their way before any has acted.
 */
TEST_LOOP(plans_start_when_a_late_reply_will_act, 3 * COUNT_OF(forecasts)) {
  const Forecast *forecast = &forecasts[_i / 3];
  const Map *map = play_map(forecast->map);
  int64_t latency_ms = (int64_t[]){60, 150, 600}[_i % 3];
  Error error;
  TrialSetup setup = {map, game_rules(map->game, NULL, &error), 1, true, latency_ms, {"", ""}};
  Trial *trial = trial_create(&setup);
  trial_start(trial);
  SyrtisModel *model = syrtis_model_new(NULL);
  hear(trial, 0, model);
  const SyrtisGame *game = syrtis_model_game(model);
  Random random = random_seeded(1, 0);
  double actions[HORIZON * SYRTIS_ACTION_LIMIT] = {0};
  for (int step = 0; step < forecast->warm_up + 2 * latency_ms / 100; step++) {
    vary_actions(game, &random, actions, 1);
    answer_prompt(trial, model, actions);
  }
  double predicted[COLUMN_ROOM], reached[COLUMN_ROOM];
  vary_actions(game, &random, actions, HORIZON);
  ck_assert(syrtis_model_roll_out(model, actions, 1, HORIZON, false, predicted, NULL));
  for (int step = 0; step < HORIZON; step++)
    answer_prompt(trial, model, actions + step * game->action_size);
  ck_assert(syrtis_model_roll_out(model, actions, 1, 0, false, reached, NULL));
  /* A reply is read by the first poll after it arrives. A rover obeys it from then on, and the
   * others in the step that ends then. */
  int64_t now_ms = trial_now(trial).time_ms, poll_ms = forecast->poll_ms;
  int64_t read_ms = now_ms + (2 * latency_ms / poll_ms + 1) * poll_ms;
  ck_assert_double_eq(reached[1], (double)(read_ms - (poll_ms == 10 ? 0 : poll_ms)));
  size_t x = name_index(game->columns, forecast->x), y = name_index(game->columns, forecast->y);
  ck_assert_double_eq_tol(predicted[x], reached[x], 4 * forecast->tolerance);
  ck_assert_double_eq_tol(predicted[y], reached[y], 4 * forecast->tolerance);
  syrtis_model_free(model);
  trial_free(trial);
}

TEST(one_late_reply_leaves_the_delay_as_it_was_but_a_lasting_change_does_not) {
  ReplyDelay *delay = keep(NEW(ReplyDelay, 1));
  reply_delay_observe(delay, true, (Reply){{-1}});
  for (int step = 0; step < 3 * REPLY_DELAY_LIMIT; step++) {
    reply_delay_send(delay, (Reply){{step}});
    int late = step >= 1000 ? 1 : step == 700 ? 4 : 3;
    reply_delay_observe(delay, false, (Reply){{step < late ? -1 : step - late}});
    if (step >= 3 && (step < 1000 || step > 1010))
      ck_assert_int_eq(delay->steps, step < 1000 ? 3 : 1);
  }
}

TEST(a_report_fills_exactly_the_named_columns_and_constants) {
  for (size_t i = 0; i < COUNT_OF(forecasts); i++) {
    Twins twins;
    twins_start(&twins, forecasts[i].map, NULL, 1);
    double row[COLUMN_ROOM], constants[COLUMN_ROOM];
    for (size_t k = 0; k < COLUMN_ROOM; k++)
      row[k] = constants[k] = NAN;
    ck_assert(syrtis_model_roll_out(twins.models[0], row, 1, 0, false, row, NULL));
    ck_assert(syrtis_model_constants(twins.models[0], constants, NULL));
    for (size_t k = 0; k < COLUMN_ROOM; k++)
      ck_assert(!isnan(row[k]) == (k < twins.game->columns.count) &&
                !isnan(constants[k]) == (k < twins.game->constants.count));
    twins_free(&twins);
  }
}
