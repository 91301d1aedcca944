#include "common/base/alloc.h"
#include "tests/library/support.h"

enum { HORIZON = 10, COLUMN_ROOM = 40 };

typedef struct Forecast {
  const char *map, *x, *y;
  int warm_up;      /* steps of varied actions, from which the model learns */
  double tolerance; /* in the game's unit of length */
} Forecast;

static const Forecast forecasts[] = {
    {"lander:plains:2", "x", "y", 40, 0.05},     {"lander:orbit:1", "x", "y", 40, 0.05},
    {"rover:open:2", "x", "y", 60, 0.1},         {"rally:open:1", "x0", "y0", 80, 0.1},
    {"platformer:tower:1", "x", "y", 150, 1e-9},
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

static void use(SyrtisModel *model) {
  float observation[OBSERVATION_ROOM];
  double row[COLUMN_ROOM], plan[3 * SYRTIS_ACTION_LIMIT];
  for (size_t i = 0; i < COUNT_OF(plan); i++)
    plan[i] = 1;
  syrtis_model_observe(model, observation, NULL);
  syrtis_model_constants(model, row, NULL);
  syrtis_model_ground(model, &(size_t){0}, NULL);
  syrtis_model_roll_out(model, plan, 1, 3, false, row, NULL);
  syrtis_model_reply(model, plan, NULL);
}

/* Each try replaces a few words of a real trial's start, mostly near the front of a message. */
TEST_LOOP(no_message_can_crash_a_model, COUNT_OF(forecasts)) {
  static const char *const words[] = {"0",    "1", "-1", "1e-12", "999999999",
                                      "1e12", "",  "T",  ";",     ";E 1 1 ;"};
  Trial *trial = play_start(play_map(forecasts[_i].map), NULL, 1);
  for (int seat = 0; seat < trial_setup(trial)->map->facts.seats; seat++)
    play_send(trial, seat, "ok;ok;ok;");
  const char *sound = formatted("%s", play_read(trial, 0));
  Random random = random_seeded(1, 0);
  int refused = 0, tries = 400;
  for (int try = 0; try < tries; try++) {
    Text text = {0};
    Span rest = span_of(sound);
    int place = 0;
    for (Span word; (word = span_word(&rest)).length; text_add_char(&text, ' ')) {
      place = *word.data == ';' ? 0 : place + 1;
      bool kept = random_between(&random, 0, place < 30 ? 40 : 400);
      text_add_span(&text,
                    kept ? word : span_of(words[random_between(&random, 0, COUNT_OF(words) - 1)]));
    }
    SyrtisModel *model = syrtis_model_new(NULL);
    SyrtisCue cue = SYRTIS_NOTED;
    rest = text_span(&text);
    for (Span message; wire_next(&rest, &message); use(model))
      cue = syrtis_model_feed(model, message.data, message.length, NULL);
    refused += cue == SYRTIS_FAILED;
    syrtis_model_free(model);
    text_free(&text);
  }
  ck_assert_msg(refused > 0 && refused < tries, "%d were refused", refused);
}
