#include "tests/fuzz/model_targets.h"

#include "common/base/alloc.h"
#include "server/library/syrtis.h"
#include "tests/support/play.h"

enum { PLAN_STEPS = 3, NUMBER_ROOM = 512 };

static void use(SyrtisModel *model, size_t turn) {
  float observation[NUMBER_ROOM] = {0};
  double row[NUMBER_ROOM], plan[PLAN_STEPS * SYRTIS_ACTION_LIMIT];
  for (size_t i = 0; i < COUNT_OF(plan); i++)
    plan[i] = (double)(turn >> i % SYRTIS_ACTION_LIMIT & 1);
  syrtis_model_observe(model, observation, NULL);
  for (size_t i = 0; i < COUNT_OF(observation); i++)
    if (!(fabsf(observation[i]) <= SYRTIS_OBSERVATION_BOUND))
      abort();
  syrtis_model_constants(model, row, NULL);
  syrtis_model_ground(model, &(size_t){0}, NULL);
  syrtis_model_roll_out(model, plan, 1, PLAN_STEPS, true, row, NULL);
  syrtis_model_reply(model, plan, NULL);
}

bool run_model(Span input, Error *error) {
  SyrtisModel *model = syrtis_model_new(NULL);
  SyrtisError cause;
  bool accepted = true;
  size_t turn = 0;
  for (Span message; accepted && wire_next(&input, &message); use(model, turn++))
    accepted = syrtis_model_feed(model, message.data, message.length, &cause) != SYRTIS_FAILED;
  syrtis_model_free(model);
  return accepted || FAIL(error, "%s", cause.message);
}

void sample_trials(SampleSink *sink, void *context) {
  static const char *const trials[][2] = {{"rover/sentinels", "al;"},
                                          {"rally:open:1", "drive al a-;"},
                                          {"lander:orbit:1", "set 20 1;"},
                                          {"lander/first-landing", "set 20 1;"},
                                          {"lander/whole-numbers", "set 15 4;"},
                                          {"platformer/patrol", "=rj;"},
                                          {"platformer/tag", "=rj;"}};
  for (size_t i = 0; i < COUNT_OF(trials); i++) {
    const Map *map = play_map(trials[i][0]);
    Trial *trial = play_start(map, NULL, 1);
    for (int seat = 0; seat < map->facts.seats; seat++)
      play_send(trial, seat, formatted("ok;%sok;ok;ok;ok;", trials[i][1]));
    sink(context, span_of(play_read(trial, 0)));
  }
}
