/* The `field` strategy. */
#include "common/base/alloc.h"
#include "common/models/rover/estimator.h"
#include "server/games/games.h"
#include "server/games/rover/map.h"
#include "tests/rover/drive.h"
#include "tests/support/shell.h"

/* Follows a trial with an estimator of its own, which hears just what the bot's does. */
typedef struct Auditor {
  RoverMessage message;
  RoverEstimator estimator;
  int accelerating_ms, braking_ms, steering_ms;
  int checks;
} Auditor;

static void check_estimate(Auditor *auditor, const Trial *trial, int used_ms, const char *name,
                           double estimate, double truth) {
  if (used_ms < 1000)
    return;
  auditor->checks++;
  if (!(fabs(estimate / truth - 1) <= 0.02))
    ck_abort_msg("%s, run %d at %ld ms: %s is %g, not %g", trial_setup(trial)->map->name,
                 trial_now(trial).run + 1, trial_now(trial).time_ms, name, estimate, truth);
}

static void audit(void *context, const Trial *trial, const TrialEvent *event) {
  Auditor *auditor = context;
  Error error;
  if (event->kind == TRIAL_RECEIVED)
    rover_estimator_sent(&auditor->estimator, event->text);
  if (event->kind != TRIAL_SENT ||
      !rover_message_parse(&auditor->message, (Span){event->text.data, event->text.length - 1},
                           &error))
    return;
  rover_estimator_receive(&auditor->estimator, &auditor->message);
  if (!event->prompt)
    return;
  const RoverVehicle *truth = &((const RoverMap *)trial_setup(trial)->map->data)->rover;
  const RoverVehicle *guess = &auditor->estimator.vehicle;
  check_estimate(auditor, trial, auditor->accelerating_ms, "accel", guess->accel, truth->accel);
  check_estimate(auditor, trial, auditor->accelerating_ms, "drag", guess->drag, truth->drag);
  check_estimate(auditor, trial, auditor->braking_ms, "brake", guess->brake, truth->brake);
  check_estimate(auditor, trial, auditor->steering_ms, "rotAccel", guess->rot_accel,
                 truth->rot_accel);
  RoverControls controls = auditor->message.controls;
  bool moving = auditor->message.body.speed > 0;
  auditor->accelerating_ms += ROVER_TELEMETRY_MS * (controls.pedal == PEDAL_ACCELERATE);
  auditor->braking_ms += ROVER_TELEMETRY_MS * (controls.pedal == PEDAL_BRAKE && moving);
  auditor->steering_ms += ROVER_TELEMETRY_MS * (controls.steer != STEER_STRAIGHT);
}

static void assert_mostly_gets_home(const char *const *maps, const char *rules) {
  int runs = 0;
  int home = 0;
  Error error;
  for (; *maps; maps++) {
    const Map *map = play_map(*maps);
    Auditor *auditor = keep(NEW(Auditor, 1));
    Trial *trial = play_bout(&(Bout){
        .setup = {map, game_rules(map->game, rules, &error), .seed = 1, .labels = {"field"}},
        .observer = audit,
        .context = auditor});
    for (int i = 0; i < map->facts.runs; i++, runs++)
      home += trial_result(trial, 0)->runs[i].success;
    ck_assert_int_gt(auditor->checks, 100);
    rover_message_free(&auditor->message);
  }
  ck_assert_int_gt(runs, 0);
  ck_assert_int_ge(100 * home, 80 * runs);
}

TEST_NEEDING(it_learns_its_vehicle_and_gets_home_on_the_official_maps, 2, SHARED) {
  assert_mostly_gets_home(paths_matching(SHARED "rover/maps/official/*.wrld"),
                          _i ? "2008" : "task");
}

TEST(it_learns_its_vehicle_and_gets_home_on_open_ground) {
  assert_mostly_gets_home((const char *[]){"rover:open:21", "rover:open:22", "rover:open:23", NULL},
                          "task");
}

TEST(it_brakes_rather_than_orbit_home) {
  const Map *map =
      drive_map("'size': 400, 'vehicleParams': {'accel': 20, 'brake': 10, 'turn': 10,"
                " 'hardTurn': 30}, 'runs': [{'vehicle': {'x': 25, 'y': 0, 'dir': 90}}]");
  ck_assert(trial_result(play_strategy(map, "field", NULL, 1), 0)->runs->success);
}

static void log_replies(void *context, const Trial *trial, const TrialEvent *event) {
  (void)trial;
  if (event->kind == TRIAL_RECEIVED)
    text_add_span(context, event->text);
}

TEST(it_draws_its_field_and_its_path_when_asked) {
  const Map *map = drive_map("'timeLimit': 500, 'runs': [{'vehicle': {'x': 50, 'y': 0}}]");
  for (int drawing = 0; drawing < 2; drawing++) {
    Text replies = {0};
    play_free(play_bout(&(Bout){.setup = {map, .labels = {"field"}},
                                .drawing = drawing,
                                .observer = log_replies,
                                .context = &replies}));
    ck_assert_int_eq(strstr(replies.data, "D heat ") != NULL, drawing);
    ck_assert_int_eq(strstr(replies.data, "D line ") != NULL, drawing);
    text_free(&replies);
  }
}

TEST(a_match_gives_the_same_results_whatever_the_jobs) {
  const char *command = "syrtis match --lockstep --json --seeds 2 --bot field rover:open:3"
                        " rover:open:4 --jobs %d | sed 's/\"bot_cpu_s\":[^,]*,//' | sort";
  const char *alone = shell_run(command, 1).out;
  ASSERT_CONTAINS(alone, "\"outcome\":\"home\"");
  ck_assert_str_eq(alone, shell_run(command, 4).out);
}
